/** What the user can do from more than one place. */
import { type AppState, type CaptureEntry, type ServerEntry, TRASH_DAYS, type TrashEntry } from '../shared/api.ts';
import type { RunPlace } from '../shared/api/calls.ts';
import { checkedLink } from '../shared/links.ts';
import { DEFAULT_TIMEOUT_SECONDS, type ServerSettings, type Target } from '../shared/servers/settings.ts';
import { api } from './api.ts';
import { attempt, openDialog, select, useStore, showToast } from './store.ts';
import type { MenuAction } from './ui/menu.tsx';

/** A server that lacks approval or secrets gets the dialog that asks for them instead. */
export function ifStartable({ id, isApproved, missingSecrets }: ServerEntry, start: () => Promise<unknown>): void {
  if (!isApproved) openDialog({ kind: 'approve', id });
  else if (missingSecrets.length > 0) openDialog({ kind: 'secrets', id });
  else attempt(start());
}

export function startServer(server: ServerEntry): void {
  select({ kind: 'server', id: server.id });
  ifStartable(server, () => api.startServer(server.id));
}

export const usualSettings = (name: string, target: Target): ServerSettings => ({
  name,
  target,
  protocol: 'auto',
  timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
});

/** A command from a file is shown, and the user starts it from there. */
export function reviewNewServer(name: string, target: Target | undefined): void {
  openDialog({ kind: 'server', settings: target && usualSettings(name, target) });
}

export async function rowOfCall({ capture, t }: RunPlace): Promise<number> {
  const outcome = await api.sentAt(capture, t);
  if (!outcome) throw new Error('Its capture no longer holds this call.');
  return outcome.row.id;
}

export async function launchAdded(added: Promise<string>): Promise<void> {
  const id = await added;
  select({ kind: 'server', id });
  await api.startServer(id);
}

export const launchDemo = (): void => attempt(launchAdded(api.addDemoServer()));

export async function openCapture(path: string): Promise<void> {
  select({ kind: 'capture', path: await api.openCapture(path) });
}

export function chooseCapture(): void {
  if (useStore.getState().app.canPickFiles)
    attempt(api.pickFile('capture').then((path) => (path ? openCapture(path) : undefined)));
  else openDialog({ kind: 'open' });
}

/** In a browser the page opens the link, by the same rule. */
export async function openLink(url: string): Promise<void> {
  if (globalThis.tapline) await api.openLink(url);
  else open(checkedLink(url), '_blank', 'noopener,noreferrer');
}

export const isRunning = ({ state }: ServerEntry): boolean => state === 'starting' || state === 'ready';

export const copyText = (text: string | Promise<string>, news?: string): void =>
  attempt(
    Promise.resolve(text)
      .then((whole) => navigator.clipboard.writeText(whole))
      .then(() => news && showToast({ text: news, isNews: true })),
  );

export const endedCaptures = ({ captures, servers, taps }: AppState): CaptureEntry[] =>
  captures.filter(
    ({ path }) =>
      !servers.some((server) => isRunning(server) && server.capture === path) &&
      !taps.some(({ capture }) => capture === path),
  );

export async function restore(id: string): Promise<void> {
  select(await api.restore(id));
  showToast(undefined);
}

function offerUndo({ id, label }: TrashEntry): void {
  showToast({
    text: `Moved ${label} to the trash for ${TRASH_DAYS} days.`,
    undo: () => attempt(restore(id)),
  });
}

/** A neighbour takes its place, since the welcome page would draw the focus into a field, where Ctrl+Z means the text. */
export async function removeServer(id: string): Promise<void> {
  const { app, selection } = useStore.getState();
  const at = app.servers.findIndex((server) => server.id === id);
  const neighbour = app.servers[at + 1] ?? app.servers[at - 1];
  if (neighbour && selection.kind === 'server' && selection.id === id) select({ kind: 'server', id: neighbour.id });
  offerUndo(await api.removeServer(id));
}

export async function trashCaptures(paths: string[]): Promise<void> {
  const entry = await api.deleteCaptures(paths);
  if (!entry) throw new Error('A capture that is still being recorded cannot be deleted. Stop its server first.');
  offerUndo(entry);
}

/** A file from elsewhere only leaves the list. */
export async function deleteCapture(path: string): Promise<void> {
  const { servers, captures } = useStore.getState().app;
  if (captures.some((one) => one.path === path && one.external)) return void (await api.deleteCaptures([path]));
  const failed = servers.find(({ capture, state }) => capture === path && state === 'failed');
  // It holds its capture open, for a restart.
  if (failed) await api.stopServer(failed.id);
  await trashCaptures([path]);
}

export function serverActions(server: ServerEntry): MenuAction[] {
  const { id, state } = server;
  return [
    [state === 'stopped' ? 'Start' : 'Restart', () => startServer(server)],
    ...(isRunning(server) ? [['Stop', () => attempt(api.stopServer(id))] satisfies MenuAction] : []),
    ...(state === 'ready' ? [['Run saved calls', () => attempt(api.runSavedCalls(id))] satisfies MenuAction] : []),
    ['Edit…', () => openDialog({ kind: 'server', id })],
    ['Watch files…', () => openDialog({ kind: 'watch', id })],
    ['Copy for a host…', () => openDialog({ kind: 'export', id })],
    ['Remove', () => attempt(removeServer(id))],
  ];
}

export function captureActions(path: string): MenuAction[] {
  return [
    ['Rename…', () => openDialog({ kind: 'rename', path })],
    ['Trim…', () => openDialog({ kind: 'trim', path })],
    ['Export…', () => openDialog({ kind: 'export-capture', path })],
    ['Serve as a mock…', () => openDialog({ kind: 'mock', path })],
  ];
}

export function installCommand(): void {
  attempt(api.installCommand().then((text) => showToast({ text, isNews: true })));
}
