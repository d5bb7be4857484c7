/** The figures of a load run, and their words, for the window and the terminal alike. */
import type { Diagnosis } from '../capture/record.ts';
import { formatCount, formatDuration, plural } from '../format.ts';
import { LOAD_LIMITS, type LoadPlan } from './plan.ts';

export const OUTCOMES = {
  ok: 'ok',
  toolError: 'tool error',
  rpcError: 'JSON-RPC error',
  timeout: 'timeout',
  noReply: 'no reply',
  cancelled: 'cancelled',
} as const;
export type Outcome = keyof typeof OUTCOMES;

export const STATES = { running: 'Running', done: 'Done', stopped: 'Stopped', failed: 'Ended early' } as const;

export type Latency = Record<'p50' | 'p90' | 'p95' | 'p99' | 'max', number>;

/** Every time is in milliseconds. */
export interface Figures {
  counts: Record<Outcome, number>;
  /** The commonest first. */
  errors: { outcome: Outcome; message: string; count: number }[];
  latency?: Latency;
  histogram: { from: number; to: number; count: number }[];
  /** `count` and `latency` are of the calls that began in the stretch; `ok` and `failed` of those that ended in it. */
  overTime: { from: number; count: number; latency?: Pick<Latency, 'p50' | 'max'>; ok: number; failed: number }[];
  stretchMs: number;
}

export interface LoadReport extends Figures {
  /** The saved call, or else the tool. */
  name: string;
  tool: string;
  plan: LoadPlan;
  state: keyof typeof STATES;
  /** Why the server could not go on. */
  failure?: Diagnosis;
  elapsedMs: number;
  sent: number;
  /** Replies a second, errors among them. */
  throughput: number;
  peakInFlight: number;
  /** Calls that fell due while the most were in flight, and how many of them were never sent. */
  held: number;
  unsent: number;
  /** What Tapline itself added: the mean wait of a call that was free to go, and its longest time without reading. */
  tapline: { isLimit: boolean; meanWaitMs: number; longestPauseMs: number };
}

/** A shorter pause is lost among the system's own. */
const NOTABLE_PAUSE_MS = 100;

export const repliesIn = ({ ok, toolError, rpcError }: Figures['counts']): number => ok + toolError + rpcError;
export const failuresIn = ({ toolError, rpcError, timeout, noReply }: Figures['counts']): number =>
  toolError + rpcError + timeout + noReply;

/** Cancelled calls are named only when there are some. */
export const outcomesIn = (counts: Figures['counts']): [Outcome, number][] =>
  (Object.entries(counts) as [Outcome, number][]).filter(([outcome, count]) => count > 0 || outcome !== 'cancelled');

/** Finer than formatDuration, since runs are compared by it. */
export const formatLatency = (ms: number): string =>
  ms < 99.5 ? `${Number(ms.toPrecision(ms < 1 ? 2 : 3))} ms` : formatDuration(ms);

export const formatRate = (rate: number): string =>
  `${rate < 100 ? Number(rate.toPrecision(3)) : formatCount(Math.round(rate))}/s`;

export function summaryOf({ sent, elapsedMs, throughput, counts }: LoadReport): string {
  const failed = formatCount(failuresIn(counts));
  return `${plural(sent, 'call')} in ${formatDuration(elapsedMs)}, ${formatRate(throughput)}, ${failed} failed`;
}

/** What must be known to read the figures rightly. */
export function caveatsOf(report: LoadReport): { title: string; text: string }[] {
  const { plan, held, unsent, tapline, latency, sent, elapsedMs, state } = report;
  const isCutShort =
    state === 'done' &&
    (plan.seconds
      ? !plan.count && !plan.rate && sent === LOAD_LIMITS.count
      : sent < plan.count! && elapsedMs >= LOAD_LIMITS.seconds * 1000);
  return [
    held > 0 && {
      title: 'The server did not keep up with the rate',
      text: `${plural(held, 'call')} had to wait at the cap of ${formatCount(plan.concurrency)} in flight${unsent > 0 ? `, and ${formatCount(unsent)} of them never went out` : ''}. The wait counts as latency.`,
    },
    tapline.isLimit && {
      title: 'Tapline itself was the limit',
      text: `A call waited ${formatLatency(tapline.meanWaitMs)} on average for Tapline to send it, which is not counted as latency. The server may manage more than this.`,
    },
    tapline.longestPauseMs > Math.max(NOTABLE_PAUSE_MS, (latency?.max ?? Infinity) / 4) && {
      title: 'The slowest calls may be slower than the server made them',
      text: `Tapline was busy, or not given the processor, for up to ${formatDuration(tapline.longestPauseMs)} at a time.`,
    },
    isCutShort && {
      title: 'The run ended at a limit',
      text: `A run makes at most ${formatCount(LOAD_LIMITS.count)} calls, for at most ${formatDuration(LOAD_LIMITS.seconds * 1000)}.`,
    },
  ].filter((caveat) => caveat !== false);
}
