/** How a run stands, and what can be done with it. */
import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReplayStatus } from '../../shared/api/replay.ts';
import { formatCount, oneLine } from '../../shared/format.ts';
import { describeTotals, type Totals } from '../../shared/replay/report.ts';
import { joinCommandLine } from '../../shared/servers/command-line.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { attempt, select, setPlace, showToast, useStore } from '../store.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Menu, type MenuAction } from '../ui/menu.tsx';
import { useTarget } from './replay-controls.tsx';
import { changeSetup, toggled, useSetup } from './setup.ts';

export function ReplaySummary({
  session,
  status,
  totals,
}: {
  session: Session;
  status?: ReplayStatus | null;
  totals?: Totals;
}): ReactNode {
  const { path } = session;
  const { ignored, protocol, filter } = useSetup(path);
  const { server, allowed } = useTarget(session);
  const windows = useStore(({ app }) => app.windows);
  if (!status || !totals) return undefined;
  const { state, done, total, problem, capture, isDiff } = status;
  const accept = async (): Promise<void> => {
    const baseline = await api.acceptReplay(path);
    changeSetup(baseline.path, { ignored, target: server?.id, step: undefined, without: [], onlyChanged: false });
    select({ kind: 'capture', path: baseline.path });
    setPlace({ tab: 'replay' });
    showToast({
      text: `This is the new baseline. The earlier one, with any notes, is kept as ${baseline.kept}.`,
      isNews: true,
    });
  };
  const command = [
    'tapline',
    ...(isDiff ? ['diff', path, capture] : ['replay', path, '--server', server?.settings.name ?? 'NAME']),
    ...ignored.flatMap((rule) => ['--ignore', rule]),
    ...(!isDiff && protocol !== 'auto' ? ['--protocol', protocol] : []),
    ...(!isDiff && filter ? ['--filter', filter] : []),
    ...(!isDiff && allowed.length > 0 && totals.skipped === 0 ? ['--allow-writes'] : []),
  ];
  const copy = async (text: Promise<string> | string): Promise<void> => navigator.clipboard.writeText(await text);
  const actions: MenuAction[] = [
    [isDiff ? 'Open the other capture' : "Open the replay's capture", () => select({ kind: 'capture', path: capture })],
    ['Copy as a command', () => attempt(copy(joinCommandLine(command, windows)))],
    ['Copy as JUnit', () => attempt(copy(api.replayReport(path, ignored)))],
    ['Clear the results', () => attempt(api.steerReplay(path, 'clear'))],
  ];
  const progress = isDiff
    ? 'Comparing…'
    : `${state === 'stopped' ? 'Stopped after ' : ''}${formatCount(done)} of ${formatCount(total)}`;
  return (
    <div className="bar stack replay-summary">
      <div className="line wrap">
        {state === 'running' && (
          <progress aria-label="Progress" value={total > 0 ? done : undefined} max={total || undefined} />
        )}
        {state !== 'done' && <span className="dim">{progress}</span>}
        <strong
          role="status"
          aria-label="Outcome of the replay"
          className={totals.changed + totals.failed > 0 ? 'error' : state === 'done' ? 'good' : ''}
        >
          {describeTotals(totals)}
        </strong>
        {ignored.map((rule) => (
          <button
            key={rule}
            className="pill"
            aria-label={`Stop ignoring ${rule}`}
            title="Stop ignoring"
            onClick={() => changeSetup(path, { ignored: toggled(ignored, rule) })}
          >
            ignoring {oneLine(rule, 60)} ✕
          </button>
        ))}
        <span className="grow" />
        {state === 'done' && !isDiff && totals.changed > 0 && (
          <button className="button" onClick={() => attempt(accept())}>
            Accept as baseline
          </button>
        )}
        <Menu actions={actions}>
          <IconButton label="More of the replay">
            <Ellipsis />
          </IconButton>
        </Menu>
      </div>
      {problem && (
        <p className="error" role="alert">
          {oneLine(problem, 600)}{' '}
          <button className="link" onClick={() => select({ kind: 'capture', path: capture })}>
            See why
          </button>
        </p>
      )}
    </div>
  );
}
