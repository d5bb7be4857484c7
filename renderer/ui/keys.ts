import { type Keyboard, keysOf, spellKeys } from '../../shared/keyboard.ts';
import type { CommandId } from '../../shared/shortcuts.ts';

export const KEYBOARD: Keyboard = { isMac: navigator.userAgent.includes('Mac'), isBrowser: !globalThis.tapline };

export const MODIFIER = spellKeys('CmdOrCtrl', KEYBOARD.isMac);

export function isShortcut(event: { key: string; ctrlKey: boolean; metaKey: boolean }, key: string): boolean {
  return (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === key.toLowerCase();
}

/** A command's keys, as they are shown here. */
export function keysFor(id: CommandId): string | undefined {
  const keys = keysOf(id, KEYBOARD);
  return keys && spellKeys(keys, KEYBOARD.isMac);
}
