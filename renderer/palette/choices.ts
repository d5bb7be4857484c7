/** Everything that the palette can reach. */
import type { AppState, ServerEntry } from '../../shared/api.ts';
import { LISTS } from '../../shared/protocol/catalog.ts';
import { captureActions, chooseCapture, installCommand, launchDemo, serverActions } from '../actions.ts';
import { api } from '../api.ts';
import { openSavedCall } from '../loop/saved-calls.tsx';
import type { Session } from '../session/session.ts';
import { attempt, type CatalogTab, openDialog, select, setPlace } from '../store.ts';
import { offeredActions } from './offered.ts';

export interface Choice {
  label: string;
  hint?: string;
  run(): void;
}

export type Groups = Record<string, Choice[]>;

const CATALOG_GROUPS: [heading: string, tab: CatalogTab, list: keyof typeof LISTS][] = [
  ['Tools', 'tools', 'tools'],
  ['Resources', 'resources', 'resources'],
  ['Resources', 'resources', 'resourceTemplates'],
  ['Prompts', 'prompts', 'prompts'],
];

/** The open server or capture comes first. */
export async function catalogChoices(servers: ServerEntry[], session: Session | undefined): Promise<Groups> {
  const others = servers.filter(({ id }) => id !== session?.server?.id);
  const groups: Groups = { Tools: [], 'Saved calls': [], Resources: [], Prompts: [] };
  for (const { path, server } of [
    ...(session ? [session] : []),
    ...others.map((one) => ({ path: one.capture, server: one })),
  ]) {
    if (!path) continue;
    const choice = (label: string, go: () => void): Choice => ({
      label,
      hint: server?.settings.name,
      run: () => {
        if (server) select({ kind: 'server', id: server.id });
        go();
      },
    });
    // A capture that cannot be read must not hide the other servers.
    const lists = await Promise.all(CATALOG_GROUPS.map(([, , list]) => api.catalog(path, list).catch(() => [])));
    CATALOG_GROUPS.forEach(([heading, tab], index) => {
      for (const { name, hint } of lists[index]!)
        if (name !== undefined)
          groups[heading]!.push(choice(name, () => setPlace({ tab, [tab]: tab === 'resources' ? hint : name })));
    });
    for (const call of server ? (await api.savedCalls(server.id)).calls : [])
      groups['Saved calls']!.push(choice(call.name, () => attempt(openSavedCall({ server }, call))));
  }
  return groups;
}

export function appChoices({ servers, captures }: AppState, session: Session | undefined): Groups {
  const ordered = servers.toSorted(
    (a, b) => Number(b.id === session?.server?.id) - Number(a.id === session?.server?.id),
  );
  const tabs = [
    'timeline',
    'tools',
    'resources',
    'prompts',
    'check',
    'replay',
    'stats',
    ...(session?.server ? (['compose', 'probe', 'load', 'agent'] as const) : []),
  ] as const;
  return {
    Servers: servers.map(({ id, settings, state }) => ({
      label: settings.name,
      hint: state,
      run: () => select({ kind: 'server', id }),
    })),
    Actions: [
      ...offeredActions().map(([label, run]) => ({ label, run })),
      ...(session ? tabs.map((tab) => ({ label: `Go to ${tab}`, run: () => setPlace({ tab }) })) : []),
      { label: 'Add a server', run: () => select({ kind: 'welcome' }) },
      { label: 'Import servers', run: () => openDialog({ kind: 'import' }) },
      { label: 'Try the demo server', run: launchDemo },
      { label: 'Open a capture', run: chooseCapture },
      { label: 'Search all captures', run: () => openDialog({ kind: 'search' }) },
      { label: 'Tap a server of a host', run: () => openDialog({ kind: 'host-tap' }) },
      { label: 'Tap a URL', run: () => openDialog({ kind: 'listen' }) },
      ...(session ? captureActions(session.path) : []).map(([label, run]) => ({
        label: `Capture: ${label.replace('…', '')}`,
        run,
      })),
      { label: 'Install the tapline command', run: installCommand },
      { label: 'Clean up captures', run: () => openDialog({ kind: 'cleanup' }) },
      ...ordered.flatMap((server) =>
        serverActions(server).map(([label, run]) => ({
          label: `${label.replace('…', '')}: ${server.settings.name}`,
          run,
        })),
      ),
    ],
    Captures: captures.map(({ path, name, started }) => ({
      label: name,
      hint: new Date(started).toLocaleString(),
      run: () => select({ kind: 'capture', path }),
    })),
  };
}
