/** A tool's earlier runs, and how the results of two differ. */
import { type ReactNode, useState } from 'react';
import type { Run } from '../../shared/api/calls.ts';
import { formatDuration, oneLine } from '../../shared/format.ts';
import { api } from '../api.ts';
import { openRun } from '../catalog/open-request.ts';
import type { Session } from '../session/session.ts';
import { attempt } from '../store.ts';
import { Differences } from '../ui/differences.tsx';
import { Checkbox } from '../ui/fields.tsx';
import { JsonText } from '../ui/json-text.tsx';
import { Empty } from '../ui/note.tsx';
import { useQuery } from '../use-query.ts';

export const idOfRun = ({ capture, t }: Run): string => `${t} ${capture}`;

export const whenOfRun = ({ at }: Run): string =>
  new Date(at).toDateString() === new Date().toDateString()
    ? new Date(at).toTimeString().slice(0, 8)
    : new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function Comparison({ before, after }: { before: Run; after: Run }): ReactNode {
  const { value: differences, error } = useQuery(
    () => api.compareRuns(before, after),
    [idOfRun(before), idOfRun(after)],
  );
  return (
    <section className="stack" aria-label="Comparison">
      <p className="dim">
        <span className="error">− {whenOfRun(before)}</span> against <span className="good">+ {whenOfRun(after)}</span>
        {before.key === after.key ? ', with the same arguments' : ', with other arguments'}
      </p>
      {error && <p className="error">{error}</p>}
      {differences?.length === 0 && <p>The results are the same.</p>}
      {differences && <Differences differences={differences} />}
    </section>
  );
}

/** Against the latest earlier run with the same arguments, or else the one just before. */
export function VersusLast({ runs, run }: { runs: Run[]; run: Run | undefined }): ReactNode {
  const earlier = run ? runs.slice(runs.indexOf(run) + 1) : [];
  const before = earlier.find(({ key }) => key === run!.key) ?? earlier[0];
  if (!before) return <Empty title="Nothing to compare yet">Run the tool again to see what changes.</Empty>;
  return (
    <div className="body">
      <Comparison before={before} after={run!} />
    </div>
  );
}

export function History({
  session,
  runs,
  onShow,
}: {
  session: Session;
  runs: Run[];
  onShow(run: Run): void;
}): ReactNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const [after, before] = runs.filter((run) => ticked.includes(idOfRun(run)));
  if (runs.length === 0) return <Empty title="No runs yet">Each run is kept here, across restarts.</Empty>;
  const toggle = (id: string): void =>
    setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked.slice(-1), id]);
  return (
    <>
      <div className="body">
        <p className="dim small">Tick two runs to compare them.</p>
        <ul aria-label="Runs">
          {runs.map((run, index) => (
            <li key={idOfRun(run)} className="run">
              <div className="line">
                <Checkbox
                  className="line grow"

                  aria-label={`Compare run ${runs.length - index}`}
                  checked={ticked.includes(idOfRun(run))}
                  onChange={() => toggle(idOfRun(run))}
                >
                  <span className="clipped">
                    {whenOfRun(run)} · <span className={run.status === 'ok' ? 'good' : 'error'}>{run.status}</span>
                    <span className="dim"> · {formatDuration(run.ms)}</span>
                  </span>
                </Checkbox>
                <button className="link small" onClick={() => onShow(run)}>
                  result
                </button>
                <button className="link small" onClick={() => attempt(openRun(session, run))}>
                  to form
                </button>
              </div>
              <code className="clipped" title={oneLine(run.preview, 200)}>
                <JsonText json={run.preview} />
              </code>
            </li>
          ))}
        </ul>
      </div>
      {before && (
        <div className="body compared">
          <Comparison before={before} after={after!} />
        </div>
      )}
    </>
  );
}
