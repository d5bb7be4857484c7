/** Where a replay goes, how, and what it may call. */
import type { ReactNode } from 'react';
import { type Pace, PACES, type ReplayStatus } from '../../shared/api/replay.ts';
import { oneLine } from '../../shared/format.ts';
import { REVISIONS } from '../../shared/protocol/revisions.ts';
import { ifStartable, reviewNewServer } from '../actions.ts';
import { api } from '../api.ts';
import { AskDock } from '../asks/ask-dock.tsx';
import { useOffered } from '../palette/offered.ts';
import type { Session } from '../session/session.ts';
import { attempt, useStore } from '../store.ts';
import { useWork, WorkProgress } from '../ui/work-progress.tsx';
import { Consent } from './consent.tsx';
import { changeSetup, type Setup, useSetup } from './setup.ts';
import { useTarget } from './use-target.ts';

const PACE_NAMES: Record<Pace, string> = { full: 'Full speed', recorded: 'Recorded pace', step: 'Step by step' };

const PACE_OPTIONS = PACES.map((pace) => (
  <option key={pace} value={pace}>
    {PACE_NAMES[pace]}
  </option>
));
const PROTOCOL_OPTIONS = ['auto', ...REVISIONS].map((protocol) => (
  <option key={protocol} value={protocol}>
    {protocol === 'auto' ? 'Recorded protocol' : protocol}
  </option>
));

function Targets({ path }: { path: string }): ReactNode {
  const { servers, captures } = useStore((store) => store.app);
  return (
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
    </>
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

  const hasServers = useStore(({ app }) => app.servers.length > 0);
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
    else
      ifStartable(server, () => api.startReplay(path, { server: server.id, protocol, pace, filter, without, allowed }));
  };
  const { name = 'server', target: recorded } = session.overview.header;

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
        {picker('Against', target, 'target', <Targets path={path} />)}
        {!target && (recorded || !hasServers) && (
          <button className="link" onClick={() => reviewNewServer(name, recorded)}>
            {recorded ? 'Add its server…' : 'Add a server…'}
          </button>
        )}
        {server && !isStepping && (
          <>
            {picker('Protocol', protocol, 'protocol', PROTOCOL_OPTIONS)}
            {picker('Pace', pace, 'pace', PACE_OPTIONS)}
          </>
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
