/** How a run stands, and what can be done with it. */
import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReplayStatus } from '../../shared/api/replay.ts';
import { formatCount, oneLine } from '../../shared/format.ts';
import { describeTotals, type Totals } from '../../shared/replay/report.ts';
import { joinCommandLine } from '../../shared/servers/command-line.ts';
import { copyText } from '../actions.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { attempt, select, setPlace, showToast, useStore } from '../store.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { toggled } from '../ui/lists.ts';
import { Menu, type MenuAction } from '../ui/menu.tsx';
import { RunOutcome } from '../ui/run-outcome.tsx';
import { commandOf } from './replay-command.ts';
import { changeSetup, useSetup } from './setup.ts';
import { useTarget } from './use-target.ts';

export function ReplaySummary({
  session,
  status,
  totals,
  writers,
}: {
  session: Session;
  status?: ReplayStatus | null;
  totals?: Totals;
  writers: string[];
}): ReactNode {
  const { path } = session;
  const setup = useSetup(path);
  const { ignored } = setup;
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
  const copyCommand = (): void => {
    const { words, lacks } = commandOf(status, {
      ...setup,
      path,
      allowed,
      writers,
      server: server?.settings.name ?? 'NAME',
    });
    copyText(joinCommandLine(words, windows), ['Copied the command.', ...lacks].join(' '));
  };
  const actions: MenuAction[] = [
    [isDiff ? 'Open the other capture' : "Open the replay's capture", () => select({ kind: 'capture', path: capture })],
    ['Copy as a command', copyCommand],
    ['Copy as JUnit', () => copyText(api.replayReport(path, ignored), 'Copied the report as JUnit XML.')],
    ['Clear the results', () => attempt(api.steerReplay(path, 'clear'))],
  ];
  const progress = `${state === 'stopped' ? 'Stopped after ' : ''}${formatCount(done)} of ${formatCount(total)}`;
  return (
    <div className="bar stack replay-summary">
      <div className="line wrap">
        {state === 'running' && <progress aria-label="Progress" value={done} max={total} />}
        {state !== 'done' && <span className="dim">{progress}</span>}
        <RunOutcome
          label="Outcome of the replay"
          hasFailed={totals.changed + totals.failed > 0}
          isDone={state === 'done'}
        >
          {describeTotals(totals)}
        </RunOutcome>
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
