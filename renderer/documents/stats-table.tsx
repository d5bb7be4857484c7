import type { ReactNode } from 'react';
import { exactTerm } from '../../shared/capture/filter.ts';
import type { StatsColumn, StatsGroup, StatsOrder } from '../../shared/capture/stats.ts';
import { formatBytes, formatCount, formatDuration, oneLine } from '../../shared/format.ts';
import { setPlace } from '../store.ts';

type Measure = Exclude<StatsColumn, 'name'>;

const MEASURES: [id: Measure, heading: string, format: (value: number) => string][] = [
  ['calls', 'Calls', formatCount],
  ['errors', 'Errors', formatCount],
  ['p50', 'p50', formatDuration],
  ['p95', 'p95', formatDuration],
  ['p99', 'p99', formatDuration],
  ['max', 'Max', formatDuration],
  ['requestBytes', 'Request bytes', formatBytes],
  ['replyBytes', 'Reply bytes', formatBytes],
];

interface StatsTableProps {
  groups: StatsGroup[];
  order: StatsOrder;
  onOrder(order: StatsOrder): void;
}

export function StatsTable({ groups, order, onOrder }: StatsTableProps): ReactNode {
  const largest = MEASURES.map(([id]) => Math.max(0, ...groups.map((group) => group[id] ?? 0)));
  const heading = (by: StatsColumn, name: string): ReactNode => {
    const isSorted = order.by === by;
    return (
      <th
        key={by}
        scope="col"
        className={by.endsWith('Bytes') ? 'stats-size' : undefined}
        aria-sort={isSorted ? (order.isAscending ? 'ascending' : 'descending') : undefined}
      >
        <button onClick={() => onOrder({ by, isAscending: isSorted ? !order.isAscending : by === 'name' })}>
          {name}
        </button>
      </th>
    );
  };
  return (
    <table className="stats-table" aria-label="Tools and methods">
      <thead>
        <tr>
          {heading('name', 'Tool or method')}
          {MEASURES.map(([id, name]) => heading(id, name))}
        </tr>
      </thead>
      <tbody>
        {groups.map((group) => (
          <tr key={`${group.field} ${group.name}`}>
            <th scope="row">
              <button
                className={`clipped ${group.field === 'tool' ? 'link' : 'mono dim'}`}
                title="Show its rows in the timeline"
                onClick={() => setPlace({ tab: 'timeline', filter: exactTerm(group.field, group.name) })}
              >
                {oneLine(group.name, 120)}
              </button>
            </th>
            {MEASURES.map(([id, , format], column) => {
              const value = group[id];
              const isSize = id.endsWith('Bytes');
              return (
                <td
                  key={id}
                  className={!value ? 'dim' : id === 'errors' ? 'error' : ''}
                  title={isSize ? `${formatBytes(Math.round(value! / group.calls))} a call` : undefined}
                >
                  {value === undefined ? '–' : format(value)}
                  <i style={{ width: `${(100 * (value ?? 0)) / (largest[column] || 1)}%` }} />
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
