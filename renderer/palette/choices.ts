/** Everything that the palette can reach. */
import type { AppState, ServerEntry } from '../../shared/api.ts';
import { LISTS } from '../../shared/protocol/catalog.ts';
import { COMMANDS, idsOf } from '../../shared/shortcuts.ts';
import { serverActions } from '../actions.ts';
import { api } from '../api.ts';
import { openSavedCall } from '../loop/saved-calls.tsx';
import type { Selected, Session } from '../session/session.ts';
import { availableCommands } from '../shortcuts/commands.ts';
import { attempt, type CatalogTab, select, setPlace } from '../store.ts';
import { keysFor } from '../ui/keys.ts';
import { offeredActions } from './offered.ts';

export interface Choice {
  label: string;
  hint?: string;
  keys?: string;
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

export function appChoices({ servers, captures }: AppState, selected?: Selected, session?: Session): Groups {
  const available = availableCommands(selected, session);
  const commands = idsOf(COMMANDS).flatMap((id) => {
    const run = available[id];
    return run && id !== 'palette' ? [{ label: COMMANDS[id].label, keys: keysFor(id), run }] : [];
  });
  return {
    Actions: [...offeredActions().map(([label, run]) => ({ label, run })), ...commands],
    Servers: servers.map(({ id, settings, state }) => ({
      label: settings.name,
      hint: state,
      run: () => select({ kind: 'server', id }),
    })),
    'Other servers': servers
      .filter(({ id }) => id !== selected?.server?.id)
      .flatMap((server) =>
        serverActions(server).map(([label, run]) => ({
          label: `${label.replace('…', '')}: ${server.settings.name}`,
          run,
        })),
      ),
    Captures: captures.map(({ path, name, started }) => ({
      label: name,
      hint: new Date(started).toLocaleString(),
      run: () => select({ kind: 'capture', path }),
    })),
  };
}
