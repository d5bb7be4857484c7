/** Where a replay goes, how, and what it may call. */
import type { ReactNode } from 'react';
import type { AppState, ServerEntry } from '../../shared/api.ts';
import { type Pace, PACES, type ReplayStatus } from '../../shared/api/replay.ts';
import { oneLine, plural } from '../../shared/format.ts';
import { REVISIONS } from '../../shared/protocol/revisions.ts';
import { lineOf } from '../../shared/servers/command-line.ts';
import { DEFAULT_TIMEOUT_SECONDS } from '../../shared/servers/settings.ts';
import { api } from '../api.ts';
import { AskDock } from '../asks/ask-dock.tsx';
import { useOffered } from '../palette/offered.ts';
import type { Session } from '../session/session.ts';
import { attempt, openDialog, useStore } from '../store.ts';
import { useWork, WorkProgress } from '../ui/work-progress.tsx';
import { changeSetup, type Setup, toggled, useSetup } from './setup.ts';

const PACE_NAMES: Record<Pace, string> = { full: 'Full speed', recorded: 'Recorded pace', step: 'Step by step' };

/** The server that the capture is of. Any other must be chosen on purpose. */
function ownServer({ servers }: AppState, { server, capture, overview: { header } }: Session): ServerEntry | undefined {
  const line = header.target && lineOf(header.target, false);
  return (
    server ??
    servers.find(({ id }) => id === capture?.server) ??
    servers.find(({ settings }) => lineOf(settings.target, false) === line)
  );
}

export function useTarget(session: Session): { target: string; server?: ServerEntry; allowed: string[] } {
  const app = useStore((store) => store.app);
  const { target = ownServer(app, session)?.id ?? '', allowed, allowedFor } = useSetup(session.path);
  const server = app.servers.find(({ id }) => id === target);
  // Consent is for one server as it is set up.
  const holds = server && allowedFor === JSON.stringify([server.id, server.settings.target]);
  return {
    target: server || app.captures.some(({ path }) => path === target) ? target : '',
    server,
    allowed: holds ? allowed : [],
  };
}

function Consent({ session, writers }: { session: Session; writers: string[] }): ReactNode {
  const { server, allowed } = useTarget(session);
  if (!server || writers.length === 0) return undefined;
  const allow = (names: string[]): void =>
    changeSetup(session.path, { allowed: names, allowedFor: JSON.stringify([server.id, server.settings.target]) });
  const hasAll = writers.every((name) => allowed.includes(name));
  return (
    <div className="bar line wrap replay-consent" role="group" aria-label="Allowed to write">
      <span className="dim">
        {plural(writers.length, 'tool')} may write, so {writers.length === 1 ? 'it runs' : 'they run'} only if you allow
        it:
      </span>
      {writers.map((name) => (
        <button
          key={name}
          className="pill"
          aria-pressed={allowed.includes(name)}
          onClick={() => allow(toggled(allowed, name))}
        >
          {allowed.includes(name) && <span aria-hidden>✓ </span>}
          {oneLine(name, 60)}
        </button>
      ))}
      <button className="link" onClick={() => allow(hasAll ? [] : writers)}>
        {hasAll ? 'Allow none' : 'Allow all'}
      </button>
    </div>
  );
}

export function ReplayControls({
  session,
  status,
  writers,
}: {
  session: Session;
  status?: ReplayStatus | null;
  writers: string[];
}): ReactNode {
  const { path } = session;
  const { servers, captures } = useStore((store) => store.app);
  const { protocol, pace, filter, without } = useSetup(path);
  const { target, server, allowed } = useTarget(session);
  const [comparing, preparing] = [useWork('diff', path), useWork('replay', path)];
  const work = comparing ?? preparing;
  const isRunning = status?.state === 'running' || status?.state === 'waiting';
  // Its buttons take the room of the pickers, which cannot change meanwhile.
  const isStepping = isRunning && pace === 'step';
  const isBusy = isRunning || work !== undefined;
  const steer = (action: 'next' | 'continue' | 'stop'): void => attempt(api.steerReplay(path, action));
  const start = (): void => {
    if (isBusy) return;
    changeSetup(path, { step: undefined });
    if (!server) attempt(api.diffCaptures(path, target));
    else if (!server.isApproved) openDialog({ kind: 'approve', id: server.id });
    else if (server.missingSecrets.length > 0) openDialog({ kind: 'secrets', id: server.id });
    else attempt(api.startReplay(path, { server: server.id, protocol, pace, filter, without, allowed }));
  };
  const { name = 'server', target: recorded } = session.overview.header;
  const addServer = (): void =>
    openDialog({
      kind: 'server',
      settings: recorded && { name, target: recorded, protocol: 'auto', timeoutSeconds: DEFAULT_TIMEOUT_SECONDS },
    });
  const action = target && !server ? 'Compare' : 'Start replay';
  useOffered(isRunning ? [['Stop the replay', () => steer('stop')]] : target ? [[action, start]] : []);
  const picker = (label: string, value: string, key: keyof Setup, options: ReactNode): ReactNode => (
    <select
      className="button"
      aria-label={label}
      value={value}
      disabled={isBusy}
      onChange={(event) => changeSetup(path, { [key]: event.target.value })}
    >
      {options}
    </select>
  );
  return (
    <>
      <div className="bar line replay-controls">
        <span className="dim">Against</span>
        {picker(
          'Against',
          target,
          'target',
          <>
            <option value="" disabled>
              Choose a server or a capture…
            </option>
            <optgroup label="Send it to a server">
              {servers.map(({ id, settings }) => (
                <option key={id} value={id}>
                  {oneLine(settings.name, 60)}
                </option>
              ))}
            </optgroup>
            <optgroup label="Compare it with a capture">
              {captures
                .filter((one) => one.path !== path)
                .map((one) => (
                  <option key={one.path} value={one.path}>
                    {oneLine(one.name, 60)}, {new Date(one.started).toLocaleString()}
                  </option>
                ))}
            </optgroup>
          </>,
        )}
        {!target && (recorded || servers.length === 0) && (
          <button className="link" onClick={addServer}>
            {recorded ? 'Add its server…' : 'Add a server…'}
          </button>
        )}
        {server &&
          !isStepping &&
          picker(
            'Protocol',
            protocol,
            'protocol',
            ['auto', ...REVISIONS].map((one) => (
              <option key={one} value={one}>
                {one === 'auto' ? 'Recorded protocol' : one}
              </option>
            )),
          )}
        {server &&
          !isStepping &&
          picker(
            'Pace',
            pace,
            'pace',
            PACES.map((one) => (
              <option key={one} value={one}>
                {PACE_NAMES[one]}
              </option>
            )),
          )}
        <span className="grow" />
        {isStepping && (
          <>
            <button
              autoFocus
              className="button primary"
              aria-disabled={status.state !== 'waiting'}
              onClick={() => steer('next')}
            >
              Next step
            </button>
            <button className="button" onClick={() => steer('continue')}>
              Run the rest
            </button>
          </>
        )}
        {isRunning ? (
          <button className="button" onClick={() => steer('stop')}>
            Stop replay
          </button>
        ) : (
          <button className="button primary" disabled={!target} aria-disabled={isBusy} onClick={start}>
            {action}
          </button>
        )}
      </div>
      <Consent session={session} writers={writers} />
      {work && (
        <div className="bar work-bar">
          <WorkProgress work={work} />
        </div>
      )}
      {server && isRunning && server.id !== session.server?.id && <AskDock server={server} />}
    </>
  );
}
