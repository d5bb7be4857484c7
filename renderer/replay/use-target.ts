import type { AppState, ServerEntry } from '../../shared/api.ts';
import { lineOf } from '../../shared/servers/command-line.ts';
import { consentKeyOf, type Session } from '../session/session.ts';
import { useStore } from '../store.ts';
import { useSetup } from './setup.ts';

/** The server that the capture is of. Any other must be chosen on purpose. */
function ownServer({ servers }: AppState, { server, capture, overview: { header } }: Session): ServerEntry | undefined {
  const line = header.target && lineOf(header.target, false);
  return (
    server ??
    servers.find(({ id }) => id === capture?.server) ??
    servers.find(({ settings }) => lineOf(settings.target, false) === line)
  );
}

/** What the replay goes against, and the tools that it may call there. */
export function useTarget(session: Session): { target: string; server?: ServerEntry; allowed: string[] } {
  const app = useStore((store) => store.app);
  const { target = ownServer(app, session)?.id ?? '', allowed, allowedFor } = useSetup(session.path);
  const server = app.servers.find(({ id }) => id === target);

  const holds = server && allowedFor === consentKeyOf(server);
  return {
    target: server || app.captures.some(({ path }) => path === target) ? target : '',
    server,
    allowed: holds ? allowed : [],
  };
}
