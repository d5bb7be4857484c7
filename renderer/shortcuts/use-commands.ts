/** Runs commands from keys and from the native menus, and tells those menus which can apply. */
import { useEffect, useEffectEvent } from 'react';
import { commandOfPress } from '../../shared/keyboard.ts';
import { type CommandId, DESKTOP_COMMANDS } from '../../shared/shortcuts.ts';
import { bridge } from '../api.ts';
import type { Selected, Session } from '../session/session.ts';
import { useStore } from '../store.ts';
import { isShortcut, KEYBOARD } from '../ui/keys.ts';
import { availableCommands } from './commands.ts';

/** A held key repeats only these. */
const REPEATING = new Set<CommandId>(['nextServer', 'previousServer', 'zoomIn', 'zoomOut']);

function commandOf(event: KeyboardEvent): CommandId | undefined {
  const isIn = (selector: string): boolean => event.target instanceof Element && !!event.target.closest(selector);
  if (isShortcut(event, 'z') && !event.shiftKey && !isIn('input, textarea, .monaco-editor')) return 'undo';
  const id = commandOfPress(event, KEYBOARD);
  // An editor has a search of its own.
  return id === 'filter' && isIn('.monaco-editor') ? undefined : id;
}

export function useCommands(selected: Selected | undefined, session: Session | undefined): void {
  const run = useEffectEvent((id: CommandId): void => {
    if (id in DESKTOP_COMMANDS || !document.querySelector('dialog:modal')) availableCommands(selected, session)[id]?.();
  });
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const id = commandOf(event);
      if (!id) return;
      // Left alone, the key would go on to the native menu.
      event.preventDefault();
      if (!event.repeat || REPEATING.has(id)) run(id);
    };
    addEventListener('keydown', onKeyDown, true);
    return () => removeEventListener('keydown', onKeyDown, true);
  }, []);
  useEffect(
    () =>
      useStore.subscribe(
        ({ menuChoice }, before) => menuChoice && menuChoice !== before.menuChoice && run(menuChoice.id),
      ),
    [],
  );

  const enabled = useStore(({ dialog }) => (dialog ? '' : Object.keys(availableCommands(selected, session)).join()));
  useEffect(() => bridge.desktop?.enable(enabled.split(',') as CommandId[]), [enabled]);
}
