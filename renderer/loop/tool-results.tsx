/** The right-hand pane of a tool: its result, its history, and what can be done with the call. */
import './loop.css';
import { memo, type ReactNode } from 'react';
import type { Run } from '../../shared/api/calls.ts';
import { formatCount } from '../../shared/format.ts';
import { api } from '../api.ts';
import { AppTab } from '../apps/app-tab.tsx';
import { useLatestRun } from '../apps/user-runs.ts';
import { ResultPane } from '../catalog/result-pane.tsx';
import type { Session } from '../session/session.ts';
import { setPlace, usePlace } from '../store.ts';
import { MODIFIER } from '../ui/keys.ts';
import { useQuery } from '../use-query.ts';
import { CallActions } from './call-actions.tsx';
import { History, idOfRun, VersusLast, whenOfRun } from './history.tsx';

const NO_RUNS: Run[] = [];

export const ToolResults = memo(function ToolResults({
  session,
  tool,
  app,
}: {
  session: Session;
  tool: string;
  app?: string;
}): ReactNode {
  const { server } = session;
  const { value: runs = NO_RUNS } = useQuery(
    () => server && api.history(server.id, tool),
    [server?.id, server?.callsRevision, tool],
  );
  const { shownRun, resultTab = 'result' } = usePlace();
  const shown = runs.find((run) => shownRun === run.key || shownRun === idOfRun(run));
  const latest = useLatestRun(session.path, tool, runs[0]);
  const appTabs =
    app === undefined
      ? []
      : [{ id: 'app', name: 'App', content: <AppTab session={session} tool={tool} uri={app} run={shown ?? latest} /> }];
  const tabs = [
    { id: 'versus', name: 'vs. last run', content: <VersusLast runs={runs} run={shown ?? runs[0]} /> },
    {
      id: 'history',
      name: 'History',
      count: runs.length > 0 ? formatCount(runs.length) : undefined,
      content: (
        <History
          session={session}
          runs={runs}
          onShow={(run) => setPlace({ shownRun: idOfRun(run), resultTab: 'result' })}
        />
      ),
    },
  ];
  return (
    <ResultPane
      session={
        shown && shown.capture !== session.path ? { ...session, path: shown.capture, server: undefined } : session
      }
      method="tools/call"
      subject={shown?.t ?? tool}
      emptyText={`Fill in the form, and press Run or ${MODIFIER} Enter.`}
      moreTabs={server ? [...appTabs, ...tabs] : appTabs}
      tab={[resultTab, (id) => setPlace({ resultTab: id })]}
      heading={
        shown &&
        shown !== runs[0] && (
          <p className="bar dim small">
            The run of {whenOfRun(shown)} ·{' '}
            <button className="link" onClick={() => setPlace({ shownRun: undefined })}>
              show the latest
            </button>
          </p>
        )
      }
      footer={server && <CallActions session={session} tool={tool} />}
    />
  );
});
