/** Which keys run a command on each system, and how they are written. */
import { type CommandId, COMMANDS, DESKTOP_COMMANDS, idsOf } from './shortcuts.ts';

export interface Keyboard {
  isMac: boolean;
  isBrowser: boolean;
}

export interface KeyPress {
  key: string;
  code: string;
  ctrlKey: boolean;
  metaKey: boolean;
  altKey: boolean;
  shiftKey: boolean;
}

const MAC_SIGNS: Record<string, string> = { Cmd: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧' };

/** Option types characters on macOS, and Ctrl+Alt does elsewhere. */
const browserModifiers = (isMac: boolean): string => (isMac ? 'Ctrl+Shift' : 'Alt+Shift');

const partsOf = (keys: string, isMac: boolean): string[] =>
  keys.replace('CmdOrCtrl', isMac ? 'Cmd' : 'Ctrl').split('+');

export function keysOf(id: CommandId, { isMac, isBrowser }: Keyboard): string | undefined {
  const { keys, browserKey } = COMMANDS[id];
  if (isBrowser && id in DESKTOP_COMMANDS) return undefined;
  return isBrowser && browserKey ? `${browserModifiers(isMac)}+${browserKey}` : keys;
}

export const spellKeys = (keys: string, isMac: boolean): string =>
  partsOf(keys, isMac)
    .map((part) => (isMac && MAC_SIGNS[part]) || part)
    .join(' ');

export function commandOfPress(press: KeyPress, keyboard: Keyboard): CommandId | undefined {
  const find = (key: string | undefined): CommandId | undefined =>
    idsOf(COMMANDS).find((id) => {
      const parts = partsOf(keysOf(id, keyboard) ?? '', keyboard.isMac);
      // Many layouts need Shift for a sign.
      const isShiftRight = /^\W$/.test(parts.at(-1)!) || parts.includes('Shift') === press.shiftKey;
      return (
        parts.length > 1 &&
        parts.at(-1)!.toLowerCase() === key?.toLowerCase() &&
        parts.includes('Ctrl') === press.ctrlKey &&
        parts.includes('Cmd') === press.metaKey &&
        parts.includes('Alt') === press.altKey &&
        isShiftRight
      );
    });
  // The key's place counts for digits, and for the letters of another alphabet.
  const place = (/^[ -~]$/.test(press.key) ? /^Digit(\d)$/ : /^(?:Digit|Key)(\w)$/).exec(press.code)?.[1];
  return find(press.key === '+' ? '=' : press.key) ?? find(place);
}
