import './replay.css';
import { type ReactNode, useState } from 'react';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { useJobVersion } from '../store.ts';
import { Alert, Empty } from '../ui/note.tsx';
import { Split } from '../ui/split.tsx';
import { ProgressLine } from '../ui/work-progress.tsx';
import { useLiveQuery } from '../use-query.ts';
import { ReplayControls } from './replay-controls.tsx';
import { ReplaySummary } from './replay-summary.tsx';
import { changeSetup, useSetup } from './setup.ts';
import { StepDetail } from './step-detail.tsx';
import { StepList } from './step-list.tsx';

const PAGE_STEPS = 150;
const PAGE_MARGIN = 50;

function Replay({ session }: { session: Session }): ReactNode {
  const { path } = session;
  const { filter, onlyChanged, ignored, step } = useSetup(path);
  const version = useJobVersion('replay');
  const [first, setFirst] = useState(0);
  const start = Math.max(0, first - (first % PAGE_MARGIN) - PAGE_MARGIN);
  const { value, error } = useLiveQuery(
    path,
    async () => ({
      status: await api.replayStatus(path),
      page: await api.replaySteps(path, { filter, onlyChanged, ignored }, start, PAGE_STEPS),
    }),
    [filter, onlyChanged, ignored, start, version],
  );
  const { status, page } = value ?? {};
  // Until the user picks a step, the first one that changed is open.
  const current =
    step ??
    (
      page?.steps.find(({ verdict }) => verdict === 'changed') ??
      page?.steps.find(({ method }) => method === 'tools/call') ??
      page?.steps.find(({ isHandshake }) => !isHandshake) ??
      page?.steps[0]
    )?.index;
  const detail = useLiveQuery(
    path,
    () => (current === undefined ? undefined : api.replayStep(path, current, ignored)),
    [current, ignored, version],
  ).value;
  if (page?.total === 0 && !filter && !onlyChanged)
    return (
      <Empty title="Nothing to replay yet">
        The requests of this capture will be listed here. Call a tool, then come back to run it against new code.
      </Empty>
    );

  const showAll = (
    <button className="button" onClick={() => changeSetup(path, { filter: '', onlyChanged: false })}>
      Show all steps
    </button>
  );
  const steps = (
    <div className="pane">
      <div className="bar line">
        <input
          className="field mono"
          aria-label="Filter steps"
          aria-invalid={error !== undefined}
          placeholder="Filter: tool:refund"
          spellCheck={false}
          value={filter}
          onChange={({ target }) => changeSetup(path, { filter: target.value })}
        />
        <button
          className="pill"
          aria-pressed={onlyChanged}
          onClick={() => changeSetup(path, { onlyChanged: !onlyChanged })}
        >
          Changed
        </button>
      </div>
      <Alert className="bar" text={error} />
      {page?.total === 0 ? (
        <Empty title={onlyChanged ? 'No step changed' : 'No step matches'} action={showAll}>
          {onlyChanged && !status && 'Start the replay to find out which do.'}
        </Empty>
      ) : (
        page && <StepList path={path} page={page} current={current} onRange={setFirst} />
      )}
    </div>
  );
  const chosen = (
    <div className="pane side">
      {detail && <StepDetail path={path} other={status?.capture} isDiff={status?.isDiff} detail={detail} />}
    </div>
  );
  return (
    <>
      <ReplayControls session={session} status={status} writers={page?.writers ?? []} />
      <ReplaySummary session={session} status={status} totals={page?.totals} writers={page?.writers ?? []} />
      <Split
        id="replay"
        panes={[
          { name: 'steps', size: 340, minSize: 240, content: steps },
          { name: 'step', minSize: 360, content: chosen },
        ]}
      />
    </>
  );
}

/** The steps are worked out afresh whenever the capture grows, so they wait until it has been read once. */
export function ReplayView({ session }: { session: Session }): ReactNode {
  const { path, overview } = session;
  const [read, setRead] = useState<string>();
  if (overview.indexed === 1 && read !== path) setRead(path);
  if (read === path) return <Replay key={path} session={session} />;
  return (
    <Empty title="Listing the steps" action={<ProgressLine stage="Reading the capture" fraction={overview.indexed} />}>
      The timeline works meanwhile.
    </Empty>
  );
}
