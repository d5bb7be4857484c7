import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { Stats, StatsOrder } from '../../shared/capture/stats.ts';
import { formatCount, formatDuration } from '../../shared/format.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { useStore } from '../store.ts';
import { Histogram, OverTime } from '../ui/charts.tsx';
import { type Figure, Figures } from '../ui/figures.tsx';
import { Empty } from '../ui/note.tsx';
import { ProgressLine } from '../ui/work-progress.tsx';
import { useQuery } from '../use-query.ts';
import { StatsTable } from './stats-table.tsx';

const GROUPS_AT_ONCE = 100;
/** Counting takes a pass over the whole index, so a capture that grows is counted again only this often. */
const RECOUNT_MS = 500;

function useCalmVersion(path: string): number | undefined {
  const version = useStore((store) => store.versions[path]);
  const [calm, setCalm] = useState(version);
  const catchUp = useEffectEvent(() => setCalm(version));
  const isBehind = calm !== version;
  useEffect(() => {
    const timer = isBehind ? setTimeout(() => catchUp(), RECOUNT_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isBehind, calm]);
  return calm;
}

function Totals({ stats: { subject, calls, errors, latency } }: { stats: Stats }): ReactNode {
  const figures: Figure[] = [
    [subject === 'request' ? 'Requests' : 'Tool calls', formatCount(calls)],
    ['Errors', formatCount(errors), errors > 0 ? 'error' : ''],
    ...Object.entries(latency ?? {}).map(([name, ms]): Figure => [name, formatDuration(ms)]),
  ];
  return (
    <section aria-label="Totals">
      <Figures figures={figures} />
    </section>
  );
}

export function StatsView({ session: { path, overview } }: { session: Session }): ReactNode {
  const [order, setOrder] = useState<StatsOrder>({ by: 'calls', isAscending: false });
  const [shown, setShown] = useState(GROUPS_AT_ONCE);
  const version = useCalmVersion(path);
  const { value: stats, error } = useQuery(() => api.stats(path, order, shown), [path, order, shown, version]);
  if (error) return <Empty title="The statistics cannot be shown">{error}</Empty>;
  if (!stats) return undefined;
  if (stats.groupCount === 0 && overview.indexed === 1)
    return <Empty title="No requests yet">Call a tool, and its count, errors, latency and sizes appear here.</Empty>;
  return (
    <div className="body stack stats">
      {overview.indexed < 1 && (
        <div>
          <ProgressLine stage="Counting" fraction={overview.indexed} />
        </div>
      )}
      <Totals stats={stats} />
      {stats.latency && (
        <div className="stats-charts">
          <Histogram stats={stats} />
          <OverTime stats={stats} end={overview.end} />
        </div>
      )}
      <StatsTable groups={stats.groups} order={order} onOrder={setOrder} />
      {stats.groupCount > shown && (
        <p className="line dim">
          The first {formatCount(shown)} of {formatCount(stats.groupCount)}.
          <button className="link" onClick={() => setShown(shown + GROUPS_AT_ONCE)}>
            Show more
          </button>
        </p>
      )}
    </div>
  );
}
