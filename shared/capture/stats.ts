/** Counts, errors, latency and sizes for each tool and each other method, from the index alone. */
import { isAnswered, isLaterRoundRow, type Percentiles, percentilesOf } from './latency.ts';
import { FAILED } from './problems.ts';
import type { RowTable } from './tables.ts';

export const STATS_COLUMNS = [
  'name',
  'calls',
  'errors',
  'p50',
  'p95',
  'p99',
  'max',
  'requestBytes',
  'replyBytes',
] as const;
export type StatsColumn = (typeof STATS_COLUMNS)[number];

export interface StatsOrder {
  by: StatsColumn;
  isAscending: boolean;
}

export interface StatsGroup extends Partial<Percentiles> {
  field: 'tool' | 'method';
  name: string;
  calls: number;
  errors: number;
  requestBytes: number;
  replyBytes: number;
}

export interface Stats {
  groups: StatsGroup[];
  groupCount: number;
  /** What the rest is about: the tool calls, or every request when there are none. */
  subject: 'tool call' | 'request';
  calls: number;
  errors: number;
  latency?: Percentiles;
  /** Each bin holds the durations from `from` up to, but without, `to`. */
  histogram: { from: number; to: number; count: number }[];
  /** Equal stretches of the capture, with the calls that began in each. */
  overTime: { from: number; count: number; latency?: Percentiles }[];
}

const TIME_BINS = 60;
/** 0.1 ms, 0.2, 0.5, 1, 2, 5 and so on, to more than a day. */
const EDGES = [0, ...Array.from({ length: 28 }, (_, step) => ([1, 2, 5][step % 3]! * 10 ** Math.floor(step / 3)) / 10)];

function histogramOf(durations: number[]): Stats['histogram'] {
  const bins = EDGES.slice(1).map((to, index) => ({ from: EDGES[index]!, to, count: 0 }));
  for (const ms of durations) (bins.find(({ to }) => ms < to) ?? bins.at(-1)!).count++;
  const isUsed = ({ count }: { count: number }): boolean => count > 0;
  return bins.slice(Math.max(0, bins.findIndex(isUsed) - 1), bins.findLastIndex(isUsed) + 2);
}

export function statsOf(rows: RowTable, end: number): Stats {
  const hasTools = rows.tools.all.length > 1;
  const toolsCall = rows.methods.all.indexOf('tools/call');
  const tallies = new Map<number, { group: StatsGroup; durations: number[] }>();
  const stretches = Array.from({ length: TIME_BINS }, (): number[] => []);
  const charted: number[] = [];
  const totals = { calls: 0, errors: 0 };

  for (let row = 0; row < rows.count; row++) {
    if (rows.kindOf(row) !== 'request') continue;
    const tool = rows.method.get(row) === toolsCall ? rows.tool.get(row) : 0;
    const key = tool || -rows.method.get(row);
    let tally = tallies.get(key);
    if (!tally) {
      const [field, name] = tool ? (['tool', rows.toolOf(row)] as const) : (['method', rows.methodOf(row)] as const);
      const group = { field, name, calls: 0, errors: 0, requestBytes: 0, replyBytes: 0 };
      tallies.set(key, (tally = { group, durations: [] }));
    }
    const { group, durations } = tally;
    group.requestBytes += rows.firstSize.get(row);
    group.replyBytes += rows.size.get(row) - rows.firstSize.get(row);
    if (isLaterRoundRow(rows, row)) continue;
    const isCharted = tool > 0 || !hasTools;
    const errors = Number(FAILED.has(rows.statusOf(row)));
    group.calls++;
    group.errors += errors;
    if (isCharted) {
      totals.calls++;
      totals.errors += errors;
    }
    if (!isAnswered(rows, row)) continue;
    const ms = rows.duration.get(row);
    durations.push(ms);
    if (!isCharted) continue;
    charted.push(ms);
    const stretch = Math.floor((rows.startOf(row) / (end || 1)) * TIME_BINS);
    stretches[Math.max(0, Math.min(TIME_BINS - 1, stretch))]!.push(ms);
  }

  return {
    groups: Array.from(tallies.values(), ({ group, durations }) => Object.assign(group, percentilesOf(durations))),
    groupCount: tallies.size,
    subject: hasTools ? 'tool call' : 'request',
    ...totals,
    latency: percentilesOf(charted),
    histogram: histogramOf(charted),
    overTime: stretches.map((durations, index) => ({
      from: (index * end) / TIME_BINS,
      count: durations.length,
      latency: percentilesOf(durations),
    })),
  };
}

/** A group with no latency comes last either way. */
export function inOrder(groups: StatsGroup[], { by, isAscending }: StatsOrder): StatsGroup[] {
  return groups.toSorted(({ [by]: a }, { [by]: b }) => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return (Number(a > b) - Number(a < b)) * (isAscending ? 1 : -1);
  });
}
