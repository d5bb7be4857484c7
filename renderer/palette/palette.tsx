import './palette.css';
import { Command } from 'cmdk';
import { type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { oneLine } from '../../shared/format.ts';
import type { Selected, Session } from '../session/session.ts';
import { closeDialog, useStore } from '../store.ts';
import { Modal } from '../ui/dialog.tsx';
import { useQuery } from '../use-query.ts';
import { appChoices, catalogChoices, type Choice } from './choices.ts';

const SHOWN_IN_GROUP = 30;
/** Before anything is typed, so that long lists do not bury the actions. */
const SHOWN_AT_FIRST = 5;

export function Palette({ selected, session }: { selected?: Selected; session?: Session }): ReactNode {
  const app = useStore((store) => store.app);
  const [search, setSearch] = useState('');
  const { value: listed } = useQuery(() => catalogChoices(app.servers, session), [session?.path]);
  const { Tools = [], ...otherLists } = listed ?? {};
  const { Servers = [], Actions = [], ...rest } = appChoices(app, selected, session);
  const groups = { Tools, Servers, Actions, ...otherLists, ...rest };
  const words = search.toLowerCase().split(/\s+/);
  const matches = Object.entries(groups)
    .map(([heading, choices]) => ({
      heading,
      choices: choices
        .filter(({ label, hint = '' }) => words.every((word) => `${label} ${hint}`.toLowerCase().includes(word)))
        .slice(0, heading === 'Actions' ? Infinity : search ? SHOWN_IN_GROUP : SHOWN_AT_FIRST),
    }))
    .filter(({ choices }) => choices.length > 0);
  // Catalogs arrive late, so the first match is chosen until the user moves.
  const [moved, setMoved] = useState<string>();
  const type = (text: string): void => {
    setSearch(text);
    setMoved(undefined);
  };
  const choose = (choice: Choice): void => {
    // The focus must be back in the window before a choice moves it.
    flushSync(closeDialog);
    choice.run();
  };
  const shown = matches.flatMap(({ choices }) => choices);
  return (
    <Modal label="Command palette" className="palette" closesOnOutsideClick onClose={closeDialog}>
      <Command
        // Left focusable, it would take the focus from its own input when the dialog opens.
        tabIndex={undefined}
        shouldFilter={false}
        loop
        label="Search"
        value={moved ?? '0'}
        onValueChange={(value) => setMoved(value || undefined)}
      >
        <Command.Input value={search} onValueChange={type} placeholder="Search tools, servers, captures and actions" />
        <Command.List>
          <Command.Empty>Nothing matches. Try fewer words.</Command.Empty>
          {matches.map(({ heading, choices }) => (
            <Command.Group key={heading} heading={<span className="heading">{heading}</span>}>
              {choices.map((choice, index) => (
                <Command.Item
                  key={index}
                  className="line"
                  value={String(shown.indexOf(choice))}
                  onSelect={() => choose(choice)}
                >
                  <span className="grow clipped">{oneLine(choice.label, 200)}</span>
                  <small className="dim">{choice.hint}</small>
                  {choice.keys && <kbd className="keys">{choice.keys}</kbd>}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
