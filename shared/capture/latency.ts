/** How long calls took, for the status bar and the statistics alike. */
import { NONE, type RowTable, type Status } from './tables.ts';

export interface Percentiles {
  p50: number;
  p95: number;
  p99: number;
  max: number;
}

const ANSWERED: ReadonlySet<Status> = new Set(['ok', 'error', 'tool error', 'declined', 'late']);

/** A request that was given up on has a duration too, but that says nothing about the server. */
export const isAnswered = (rows: RowTable, row: number): boolean =>
  rows.entryCount.get(row) > 1 && ANSWERED.has(rows.statusOf(row));

/** The same call again, with input. The first round's row already spans it. */
export function isLaterRoundRow(rows: RowTable, row: number): boolean {
  const parent = rows.parent.get(row);
  return parent !== NONE && rows.method.get(parent) === rows.method.get(row);
}

/** By nearest rank, so each is a value that was measured. */
export function percentilesOf(durations: number[]): Percentiles | undefined {
  if (durations.length === 0) return undefined;
  const sorted = new Float64Array(durations).toSorted();
  const at = (percent: number): number => sorted[Math.ceil((percent * sorted.length) / 100) - 1]!;
  return { p50: at(50), p95: at(95), p99: at(99), max: at(100) };
}
