import './shortcuts.css';
import type { ReactNode } from 'react';
import { spellKeys } from '../../shared/keyboard.ts';
import { COMMAND_GROUPS, type CommandId, COMMANDS } from '../../shared/shortcuts.ts';
import { closeDialog, useStore } from '../store.ts';
import { KEYBOARD, keysFor, MODIFIER } from '../ui/keys.ts';
import { Sheet } from '../ui/sheet.tsx';

type Lines = [label: string, keys: string][];

/** The keys that a component handles itself. */
const LOCAL_KEYS: Record<string, Lines> = {
  'Lists and the timeline': [
    ['Move by a row', '↑ ↓'],
    ['Move by a page', 'PgUp PgDn'],
    ['First or last row', 'Home End'],
    ['Select several rows', spellKeys('Shift+↑+↓', KEYBOARD.isMac)],
    ['Keep one row selected', 'Esc'],
    ['Open the menu of a row', spellKeys('Shift+F10', KEYBOARD.isMac)],
    ['Delete from the sidebar', KEYBOARD.isMac ? '⌘ ⌫' : 'Delete'],
    ['Tick a step of a replay', 'Space'],
    ['Fold or unfold JSON', '← →'],
  ],
  'Forms and the filter': [
    ['Run, send, or save a note', `${MODIFIER} Enter`],
    ['Complete JSON', spellKeys('Ctrl+Space', KEYBOARD.isMac)],
    ['Suggest filter terms', '↓'],
    ['Clear the filter', 'Esc'],
  ],
};

export function ShortcutsDialog(): ReactNode {
  const groups = Object.entries(COMMAND_GROUPS).map(([heading, commands]): [string, Lines] => [
    heading,
    (Object.keys(commands) as CommandId[]).flatMap((id): Lines => {
      const keys = keysFor(id);
      return keys ? [[COMMANDS[id].label, keys]] : [];
    }),
  ]);
  return (
    <Sheet onClose={closeDialog} title="Keyboard shortcuts" className="shortcuts">
      <div className="shortcut-groups">
        {[...groups, ...Object.entries(LOCAL_KEYS)].map(([heading, lines]) => (
          <section key={heading}>
            <h3 className="heading">{heading}</h3>
            <dl>
              {lines.map(([label, keys]) => (
                <div key={label} className="line">
                  <dt className="grow">{label}</dt>
                  <dd>
                    <kbd className="keys">{keys}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Sheet>
  );
}

export function AboutDialog(): ReactNode {
  const version = useStore(({ app }) => app.version);
  return (
    <Sheet onClose={closeDialog} title="About Tapline" className="about">
      <div className="line">
        <img src="./icon.svg" alt="" width={48} height={48} />
        <div>
          <p>Version {version}</p>
          <p className="dim">A debugger for Model Context Protocol servers, under the MIT licence.</p>
        </div>
      </div>
    </Sheet>
  );
}
