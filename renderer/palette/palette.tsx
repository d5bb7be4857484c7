import './palette.css';
import { Command } from 'cmdk';
import { type ReactNode, useState } from 'react';
import { oneLine } from '../../shared/format.ts';
import { chooseCapture, isRunning, launchDemo, startServer } from '../actions.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { attempt, closeDialog, openDialog, select, setPlace, useStore } from '../store.ts';
import { Modal } from '../ui/dialog.tsx';
import { useQuery } from '../use-query.ts';

interface Choice {
  label: string;
  hint?: string;
  run(): void;
}

const SHOWN_IN_GROUP = 30;

function serverActions({ server }: Session): Choice[] {
  if (!server) return [];
  const { id, settings, state } = server;
  return [
    { label: `${state === 'stopped' ? 'Start' : 'Restart'} ${settings.name}`, run: () => startServer(server) },
    ...(isRunning(server) ? [{ label: `Stop ${settings.name}`, run: () => attempt(api.stopServer(id)) }] : []),
    { label: `Edit ${settings.name}`, run: () => openDialog({ kind: 'server', id }) },
  ];
}

export function Palette({ session }: { session?: Session }): ReactNode {
  const { servers, captures } = useStore((store) => store.app);
  const [search, setSearch] = useState('');
  const { value: tools = [] } = useQuery(() => session && api.catalog(session.path, 'tools'), [session?.path]);
  const groups: Record<string, Choice[]> = {
    Tools: tools.flatMap(({ name, hint }) =>
      name === undefined ? [] : { label: name, hint, run: () => setPlace({ tab: 'tools', tools: name }) },
    ),
    Servers: servers.map(({ id, settings, state }) => ({
      label: settings.name,
      hint: state,
      run: () => select({ kind: 'server', id }),
    })),
    Actions: [
      ...(session
        ? [
            ...serverActions(session),
            ...(['timeline', 'tools', 'resources', 'prompts', 'compose'] as const).map((tab) => ({
              label: `Go to ${tab}`,
              run: () => setPlace({ tab }),
            })),
          ]
        : []),
      { label: 'Add a server', run: () => select({ kind: 'welcome' }) },
      { label: 'Try the demo server', run: launchDemo },
      { label: 'Open a capture', run: chooseCapture },
      { label: 'Clean up captures', run: () => openDialog({ kind: 'cleanup' }) },
    ],
    Captures: captures.map(({ path, name, started }) => ({
      label: name,
      hint: new Date(started).toLocaleString(),
      run: () => select({ kind: 'capture', path }),
    })),
  };
  const words = search.toLowerCase().split(/\s+/);
  const choose = (choice: Choice): void => {
    closeDialog();
    choice.run();
  };
  return (
    <Modal label="Command palette" className="palette" closesOnOutsideClick onClose={closeDialog}>
      <Command shouldFilter={false} loop label="Search">
        <Command.Input
          value={search}
          onValueChange={setSearch}
          placeholder="Search tools, servers, captures and actions"
        />
        <Command.List>
          <Command.Empty>Nothing matches.</Command.Empty>
          {Object.entries(groups).map(([heading, choices]) => {
            const matches = choices
              .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
              .slice(0, SHOWN_IN_GROUP);
            return (
              matches.length > 0 && (
                <Command.Group key={heading} heading={<span className="heading">{heading}</span>}>
                  {matches.map((choice, index) => (
                    <Command.Item
                      key={index}
                      className="line"
                      value={`${heading} ${index} ${choice.label}`}
                      onSelect={() => choose(choice)}
                    >
                      <span className="grow clipped">{oneLine(choice.label, 200)}</span>
                      <small className="dim">{choice.hint}</small>
                    </Command.Item>
                  ))}
                </Command.Group>
              )
            );
          })}
        </Command.List>
      </Command>
    </Modal>
  );
}
