/** What the user can do from more than one place. */
import type { ServerEntry } from '../shared/api.ts';
import { checkedLink } from '../shared/links.ts';
import { api } from './api.ts';
import { attempt, openDialog, select, useStore } from './store.ts';

export function startServer(server: ServerEntry): void {
  select({ kind: 'server', id: server.id });
  if (server.missingSecrets.length > 0) openDialog({ kind: 'secrets', id: server.id });
  else attempt(api.startServer(server.id));
}

export async function launchAdded(added: Promise<string>): Promise<void> {
  const id = await added;
  select({ kind: 'server', id });
  await api.startServer(id);
}

export const launchDemo = (): void => attempt(launchAdded(api.addDemoServer()));

export async function openCapture(path: string | null): Promise<void> {
  const opened = await api.openCapture(path);
  if (opened) select({ kind: 'capture', path: opened });
}

export function chooseCapture(): void {
  if (useStore.getState().app.canPickFiles) attempt(openCapture(null));
  else openDialog({ kind: 'open' });
}

/** In a browser the page opens the link, by the same rule. */
export async function openLink(url: string): Promise<void> {
  if (globalThis.tapline) await api.openLink(url);
  else open(checkedLink(url), '_blank', 'noopener,noreferrer');
}

export const isRunning = ({ state }: ServerEntry): boolean => state === 'starting' || state === 'ready';
