/** One run: its totals, what to know about them, its charts and its errors. */
import type { ReactNode } from 'react';
import type { LoadRunEntry } from '../../shared/api/load.ts';
import { exactTerm } from '../../shared/capture/filter.ts';
import { formatCount, formatDuration, oneLine } from '../../shared/format.ts';
import { describePlan } from '../../shared/load/plan.ts';
import {
  caveatsOf,
  formatLatency,
  formatRate,
  outcomesIn,
  OUTCOMES,
  STATES,
  summaryOf,
} from '../../shared/load/report.ts';
import { setPlace } from '../store.ts';
import { BarChart, Histogram, OverTime, ticksUpTo } from '../ui/charts.tsx';
import { type Figure, Figures } from '../ui/figures.tsx';
import { Note } from '../ui/note.tsx';

function toneOf(outcome: string, count: number): string {
  if (count === 0 || outcome === 'cancelled') return 'dim';
  return outcome === 'ok' ? 'good' : 'error';
}

function Totals({ run: { throughput, counts, latency } }: { run: LoadRunEntry }): ReactNode {
  const latencies = Object.entries(latency ?? {}).map(([name, ms]): Figure => [name, formatLatency(ms)]);
  const endings = outcomesIn(counts).map(([outcome, count]): Figure => [
    OUTCOMES[outcome],
    formatCount(count),
    toneOf(outcome, count),
  ]);
  return (
    <section className="stats-totals" aria-label="Totals">
      <Figures figures={[['Throughput', formatRate(throughput)], ...latencies]} />
      <Figures figures={endings} />
    </section>
  );
}

function Charts({ run }: { run: LoadRunEntry }): ReactNode {
  const { overTime, stretchMs } = run;
  const stats = { ...run, subject: 'tool call' } as const;
  const end = overTime.length * stretchMs;
  const bars = overTime.map(({ from, ok, failed }) => ({
    value: ok + failed,
    inner: ok,
    text: ok + failed > 0 ? `From ${formatDuration(from)}: ${formatCount(ok)} ok, ${formatCount(failed)} failed` : '',
  }));
  const top = formatRate((1000 * Math.max(...bars.map(({ value }) => value))) / stretchMs);
  return (
    <div className="stats-charts load-charts">
      <OverTime stats={stats} end={end} />
      <Histogram stats={stats} legend="calls by how long they took" />
      <BarChart title="Calls ended" legend="blue: ok · red: failed" top={top} bars={bars} ticks={ticksUpTo(end)} />
    </div>
  );
}

export function RunFigures({ run }: { run: LoadRunEntry }): ReactNode {
  const { number, name, tool, plan, state, failure, errors } = run;
  const filter = `${exactTerm('tool', tool)}${errors.length > 0 ? ' is:error' : ''}`;
  return (
    <section className="stack" aria-label="Load run">
      <div className="line wrap">
        <h2>
          Run {number}: {oneLine(name, 80)}
        </h2>
        <span className="dim grow">{describePlan(plan)}</span>
        <span role="status" aria-busy={state === 'running'} className={state === 'running' ? 'accent' : 'dim'}>
          {STATES[state]}: {summaryOf(run)}
        </span>
        <button className="link" onClick={() => setPlace({ tab: 'timeline', filter })}>
          {errors.length > 0 ? 'Show errors in the timeline' : 'Show in the timeline'}
        </button>
      </div>
      {failure && <Note note={{ severity: 'error', title: failure.message, evidence: failure.evidence }} />}
      <Totals run={run} />
      {run.latency && <Charts run={run} />}
      {caveatsOf(run).map((caveat) => (
        <Note key={caveat.title} note={{ severity: 'warning', ...caveat }} />
      ))}
      {errors.length > 0 && (
        <table className="stats-table load-errors" aria-label="Errors">
          <thead>
            <tr>
              <th scope="col">Error</th>
              <th scope="col">Kind</th>
              <th scope="col">Calls</th>
            </tr>
          </thead>
          <tbody>
            {errors.map(({ outcome, message, count }) => (
              <tr key={`${outcome} ${message}`}>
                <th scope="row">{message}</th>
                <td className="error">{OUTCOMES[outcome]}</td>
                <td>{formatCount(count)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
