import type { CaptureEntry, ServerEntry } from '../../shared/api.ts';
import type { TapEntry } from '../../shared/api/taps.ts';
import type { Overview } from '../../shared/capture/view.ts';
import { asObject, tryParse } from '../../shared/json/value.ts';
import { offers } from '../../shared/protocol/calls.ts';
import { useStore } from '../store.ts';

/** What is chosen in the sidebar. A server that has never run has no capture. */
export interface Selected {
  server?: ServerEntry;
  capture?: CaptureEntry;
  path?: string;
}

export interface Session extends Selected {
  path: string;
  overview: Overview;
}

export function useSelected(): Selected | undefined {
  const { servers, captures } = useStore((store) => store.app);
  const selection = useStore((store) => store.selection);
  const server = servers.find(({ id }) => selection.kind === 'server' && id === selection.id);
  if (server) return { server, path: server.capture };
  const capture = captures.find(({ path }) => selection.kind === 'capture' && path === selection.path);
  return capture && { capture, path: capture.path };
}

/** When the clock of a live capture began: a server's own, or a tap's. */
export const liveSince = ({ server, path }: Selected): number | undefined =>
  server?.recordingSince ?? useStore.getState().app.taps.find(({ capture }) => capture === path)?.since;

export const isLive = (session: Selected): boolean => liveSince(session) !== undefined;

export function serverOffers(overview: Overview | undefined, ...path: string[]): boolean {
  return offers(asObject(tryParse(overview?.identity?.capabilities ?? '')), ...path);
}

export const speaksSse = ({ phases }: Overview): boolean => phases.some(({ name }) => name === 'HTTP+SSE');

/** The running tap that writes this capture. */
export const useTap = (path: string | undefined): TapEntry | undefined =>
  useStore(({ app }) => app.taps.find(({ capture }) => capture === path));

/** A go-ahead to call tools that may write holds for one server as it is set up. */
export const consentKeyOf = ({ id, settings }: ServerEntry): string => JSON.stringify([id, settings.target]);
