import './probe.css';
import type { ReactNode } from 'react';
import type { ProbeStatus } from '../../shared/api/probe.ts';
import { oneLine } from '../../shared/format.ts';
import { describeRun, worstFirst } from '../../shared/probe/report.ts';
import { groupsOf } from '../../shared/rules/findings.ts';
import { PROBE } from '../../shared/rules/probe/rules.ts';
import { totalsOf } from '../../shared/rules/reports.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { useJobVersion } from '../store.ts';
import { Alert, Empty } from '../ui/note.tsx';
import { RunOutcome } from '../ui/run-outcome.tsx';
import { Split } from '../ui/split.tsx';
import { useQuery } from '../use-query.ts';
import { FindingCard } from './finding-card.tsx';
import { ProbeControls } from './probe-controls.tsx';
import { useSetup } from './setup.ts';
import { isTicked, ToolChoices } from './tool-choices.tsx';

function Summary({ status }: { status: ProbeStatus }): ReactNode {
  const { state, progress, activity, findings, problem } = status;
  const fired = findings.map(({ rule, message }) => ({ rule: PROBE[rule], found: { message }, count: 1 }));
  const hasError = fired.some(({ rule }) => rule.severity === 'error');
  return (
    <div className="bar line wrap">
      {state === 'running' && <progress aria-label="Progress" value={progress} />}
      <RunOutcome label="Outcome of the probe" hasFailed={hasError} isDone={state === 'done'}>
        {totalsOf(groupsOf(fired, {}))}
      </RunOutcome>
      <span className="dim">
        {describeRun(status)} {state === 'running' && `${oneLine(activity, 100)}…`}
      </span>
      <Alert text={problem && oneLine(problem, 600)} />
    </div>
  );
}

function NoFindings({ status, hasChosen }: { status?: ProbeStatus | null; hasChosen: boolean }): ReactNode {
  if (status?.state === 'running')
    return <Empty title="Nothing has broken so far">Findings appear here as they are made. Stopping keeps them.</Empty>;
  if (status?.problem)
    return (
      <Empty title="The probe could not finish">
        The timeline shows what the server did. Mend that, and start the probe again.
      </Empty>
    );
  if (status)
    return (
      <Empty title="Nothing broke">
        Run it again for other mixes of arguments. A tool whose calls never succeeded needs real values: give its schema
        an example.
      </Empty>
    );
  return hasChosen ? (
    <Empty title="Break it before an agent does">
      Start the probe to call the ticked tools with valid, boundary and invalid arguments. It reports crashes, hangs,
      accepted invalid input, broken results and leaked stack traces.
    </Empty>
  ) : (
    <Empty title="No tool is ticked">
      Only tools that are marked read-only are ticked for you. Tick another if it is safe to call hundreds of times with
      odd arguments.
    </Empty>
  );
}

export function ProbeView({ session }: { session: Session }): ReactNode {
  const server = session.server!;
  const [setup] = useSetup(server);
  const { value: status } = useQuery(() => api.probeStatus(server.id), [useJobVersion('probe')]);
  const { value: listed } = useQuery(
    () => api.catalog(session.path, 'tools'),
    [session.path, session.overview.lists.tools?.revision],
  );
  if (!listed) return undefined;
  const tools = [
    ...new Map(
      listed.flatMap(({ name, hint }) =>
        name === undefined ? [] : [[name, { name, isReadOnly: hint === 'read-only' }] as const],
      ),
    ).values(),
  ];
  if (tools.length === 0 && !status)
    return <Empty title="No tools to probe">Start the server. Once it lists tools, they can be probed here.</Empty>;
  const chosen = tools.filter((tool) => isTicked(tool, setup)).map(({ name }) => name);
  const findings = (
    <section className="pane" aria-label="Findings of the probe">
      {status && <Summary status={status} />}
      {status?.findings.length ? (
        <div className="body stack probe-findings">
          {worstFirst(status.findings).map((finding) => (
            <FindingCard
              key={`${finding.id} ${finding.t}`}
              session={session}
              capture={status.capture}
              finding={finding}
            />
          ))}
        </div>
      ) : (
        <NoFindings status={status} hasChosen={chosen.length > 0} />
      )}
    </section>
  );
  return (
    <>
      <ProbeControls server={server} chosen={chosen} isRunning={status?.state === 'running'} />
      <Split
        id="probe"
        panes={[
          {
            name: 'tools',
            size: 280,
            minSize: 200,
            content: <ToolChoices server={server} tools={tools} status={status} />,
          },
          { name: 'findings', minSize: 360, content: findings },
        ]}
      />
    </>
  );
}
