import type { ReactNode } from 'react';
import type { LoadRunEntry } from '../../shared/api/load.ts';
import { formatCount, oneLine } from '../../shared/format.ts';
import { describePlan } from '../../shared/load/plan.ts';
import { failuresIn, formatLatency, formatRate, STATES } from '../../shared/load/report.ts';

const PERCENTILES = ['p50', 'p95', 'p99', 'max'] as const;

interface RunTableProps {
  runs: LoadRunEntry[];
  shown: number;
  onShow(number: number): void;
}

/** The last few runs, side by side. */
export function RunTable({ runs, shown, onShow }: RunTableProps): ReactNode {
  return (
    <table className="stats-table load-runs" aria-label="Runs">
      <thead>
        <tr>
          {['Run', 'Began', 'Calls', 'Failed', 'Throughput', ...PERCENTILES].map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {runs.map(({ number, name, plan, state, startedAt, sent, counts, throughput, latency }) => (
          <tr key={number} aria-current={number === shown}>
            <th scope="row">
              <button className="clipped" onClick={() => onShow(number)}>
                <span className="link">
                  Run {number}: {oneLine(name, 80)}
                </span>{' '}
                <span className="dim">
                  {describePlan(plan)}
                  {state !== 'done' && ` · ${STATES[state].toLowerCase()}`}
                </span>
              </button>
            </th>
            <td className="dim">{new Date(startedAt).toLocaleTimeString()}</td>
            <td>{formatCount(sent)}</td>
            <td className={failuresIn(counts) > 0 ? 'error' : 'dim'}>{formatCount(failuresIn(counts))}</td>
            <td>{formatRate(throughput)}</td>
            {PERCENTILES.map((one) => (
              <td key={one}>{latency ? formatLatency(latency[one]) : '–'}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
