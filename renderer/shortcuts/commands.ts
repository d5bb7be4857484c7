/** What each command does now. One that cannot apply is left out. */
import { flushSync } from 'react-dom';
import { type CommandId, DESKTOP_COMMANDS, idsOf } from '../../shared/shortcuts.ts';
import {
  chooseCapture,
  deleteCapture,
  installCommand,
  isRunning,
  launchDemo,
  removeServer,
  startServer,
} from '../actions.ts';
import { api, bridge } from '../api.ts';
import { isLive, type Selected, type Session } from '../session/session.ts';
import { attempt, type OpenDialog, openDialog, select, setPlace, type Tab, undoToast, useStore } from '../store.ts';

export type Available = Partial<Record<CommandId, () => void>>;

const opens = (dialog: OpenDialog) => (): void => openDialog(dialog);
const when = (condition: unknown, commands: Available): Available => (condition ? commands : {});
const goingTo = (...tabs: Tab[]): Available => Object.fromEntries(tabs.map((tab) => [tab, () => setPlace({ tab })]));

function focusFilter(): void {
  const find = (): HTMLInputElement | null => document.querySelector('main input[aria-label^="Filter"]');
  if (!find()) flushSync(() => setPlace({ tab: 'timeline' }));
  find()?.focus();
  find()?.select();
}

function addServer(): void {
  flushSync(() => select({ kind: 'welcome' }));
  document.querySelector<HTMLElement>('main textarea')?.focus();
}

function stepServer(by: 1 | -1): void {
  const { app, selection } = useStore.getState();
  const at = app.servers.findIndex(({ id }) => selection.kind === 'server' && id === selection.id);
  const next = app.servers.at(at < 0 ? Math.min(by, 0) : (at + by) % app.servers.length);
  if (next) select({ kind: 'server', id: next.id });
}

function serverCommands({ server }: Selected): Available {
  if (!server) return {};
  const { id, state } = server;
  return {
    ...when(state !== 'stopping', { start: () => startServer(server) }),
    ...when(isRunning(server), { stop: () => attempt(api.stopServer(id)) }),
    ...when(state === 'ready', { runSaved: () => attempt(api.runSavedCalls(id)) }),
    edit: opens({ kind: 'server', id }),
    watch: opens({ kind: 'watch', id }),
    copyForHost: opens({ kind: 'export', id }),
    remove: () => attempt(removeServer(id)),
    ...goingTo('compose', 'probe', 'load', 'agent'),
  };
}

function captureCommands(session: Session): Available {
  const { path, capture, overview } = session;
  return {
    filter: focusFilter,
    export: opens({ kind: 'export-capture', path }),
    rename: opens({ kind: 'rename', path }),
    trim: opens({ kind: 'trim', path }),
    mock: opens({ kind: 'mock', path }),
    ...when(capture && !capture.external && !isLive(session), { delete: () => attempt(deleteCapture(path)) }),
    ...when(overview.header.tap, goingTo('host')),
  };
}

export function availableCommands(selected: Selected | undefined, session: Session | undefined): Available {
  const { app, toast } = useStore.getState();
  const { desktop } = bridge;
  const hasOtherServer = app.servers.some(({ id }) => id !== selected?.server?.id);
  return {
    ...(selected && serverCommands(selected)),
    ...(session && captureCommands(session)),
    ...when(selected, goingTo('timeline', 'tools', 'resources', 'prompts', 'check', 'replay', 'stats')),
    ...when(hasOtherServer, { nextServer: () => stepServer(1), previousServer: () => stepServer(-1) }),
    ...when(app.captures.length > 0, { search: opens({ kind: 'search' }), cleanUp: opens({ kind: 'cleanup' }) }),
    ...when(toast?.undo, { undo: undoToast }),
    ...(desktop && Object.fromEntries(idsOf(DESKTOP_COMMANDS).map((id) => [id, () => desktop.run(id)]))),
    add: addServer,
    import: opens({ kind: 'import' }),
    demo: launchDemo,
    tapHost: opens({ kind: 'host-tap' }),
    tapUrl: opens({ kind: 'listen' }),
    open: chooseCapture,
    trash: opens({ kind: 'trash' }),
    palette: opens({ kind: 'palette' }),
    install: installCommand,
    shortcuts: opens({ kind: 'shortcuts' }),
    about: opens({ kind: 'about' }),
  };
}
