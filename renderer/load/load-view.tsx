import './load.css';
import { type ReactNode, useState } from 'react';
import { api } from '../api.ts';
import { useSavedCalls } from '../loop/saved-calls.tsx';
import type { Session } from '../session/session.ts';
import { setPlace, useJobVersion } from '../store.ts';
import { Empty, Note } from '../ui/note.tsx';
import { useQuery } from '../use-query.ts';
import { LoadControls } from './load-controls.tsx';
import { RunFigures } from './run-figures.tsx';
import { RunTable } from './run-table.tsx';

function NoSavedCall(): ReactNode {
  const action = (
    <button className="button primary" onClick={() => setPlace({ tab: 'tools' })}>
      Choose a tool
    </button>
  );
  return (
    <Empty title="No saved call to repeat" action={action}>
      A load run repeats one saved call. Fill in a tool’s form, press Save call, and it will be offered here.
    </Empty>
  );
}

export function LoadView({ session }: { session: Session }): ReactNode {
  const server = session.server!;
  const saved = useSavedCalls(session);
  const { value: runs } = useQuery(() => api.loadRuns(server.id), [server.id, useJobVersion('load')]);
  // A choice holds until the next run begins.
  const [choice, setChoice] = useState<{ number: number; latest: number }>();
  if (!saved || !runs) return undefined;
  const [latest] = runs;
  const shown = runs.find(({ number }) => number === choice?.number && choice.latest === latest!.number) ?? latest;
  const isBusy = latest?.state === 'running';
  return (
    <div className="pane">
      {(saved.calls.length > 0 || isBusy) && <LoadControls server={server} calls={saved.calls} isBusy={isBusy} />}
      <div className="body stack stats load">
        {saved.problems.map((text) => (
          <Note key={text} note={{ severity: 'warning', title: 'The file of saved calls has a problem', text }} />
        ))}
        {shown ? (
          <RunFigures run={shown} />
        ) : saved.calls.length > 0 ? (
          <Empty title="No run yet">
            Start load repeats the call on this server’s own connection. Throughput, errors and latency appear here as
            it goes, and every call on the timeline.
          </Empty>
        ) : (
          <NoSavedCall />
        )}
        {runs.length > 1 && (
          <RunTable
            runs={runs}
            shown={shown!.number}
            onShow={(number) => setChoice({ number, latest: latest!.number })}
          />
        )}
      </div>
    </div>
  );
}
