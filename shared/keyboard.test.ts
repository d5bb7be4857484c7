import { expect, test } from 'vitest';
import { commandOfPress, keysOf, spellKeys } from './keyboard.ts';
import { COMMANDS, idsOf } from './shortcuts.ts';

const press = (keys: string, code = '') => {
  const parts = keys.split(' ');
  const [ctrlKey, metaKey, altKey, shiftKey] = ['Ctrl', 'Cmd', 'Alt', 'Shift'].map((name) => parts.includes(name));
  return { key: parts.at(-1)!, code, ctrlKey: ctrlKey!, metaKey: metaKey!, altKey: altKey!, shiftKey: shiftKey! };
};
const DESKTOP = { isMac: false, isBrowser: false };

test('every shortcut runs its own command, on each system and in a browser', () => {
  for (const isMac of [false, true])
    for (const isBrowser of [false, true])
      for (const id of idsOf(COMMANDS)) {
        const keys = keysOf(id, { isMac, isBrowser })?.replace('CmdOrCtrl', isMac ? 'Cmd' : 'Ctrl');
        if (keys) expect(commandOfPress(press(keys.replaceAll('+', ' ')), { isMac, isBrowser })).toBe(id);
      }
});

test.each([
  ['Ctrl &', 'Digit1', 'timeline'],
  ['Ctrl -', 'Digit6', 'zoomOut'],
  ['Ctrl Shift /', 'Digit7', 'shortcuts'],
  ['Ctrl Shift +', 'Equal', 'zoomIn'],
  ['Ctrl к', 'KeyR', 'start'],
  ['Ctrl p', 'KeyR', undefined],
  ['Ctrl Alt €', 'KeyE', undefined],
  ['r', 'KeyR', undefined],
])('%s on the key %s of another layout is %s', (keys, code, id) => {
  expect(commandOfPress(press(keys, code), DESKTOP)).toBe(id);
});

test('a browser keeps its own keys', () => {
  for (const key of ['r', 'n', 'f', 'o', 'u', '1', '0', '=', 'Tab'])
    expect(commandOfPress(press(`Ctrl ${key}`), { isMac: false, isBrowser: true })).toBeUndefined();
});

test('keys are written as each system writes them', () => {
  expect([false, true].map((isMac) => spellKeys('CmdOrCtrl+Shift+R', isMac))).toEqual(['Ctrl Shift R', '⌘ ⇧ R']);
});
