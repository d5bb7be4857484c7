/** Counts a run's calls, in memory that does not grow with their number or their size. */
import { createHistogram } from 'node:perf_hooks';
import type { Figures, Outcome } from '../../../shared/load/report.ts';

const MAX_STRETCHES = 60;
const MAX_ERROR_GROUPS = 20;
const LONGEST_MICROS = 2 ** 34;
/** 0.1 ms, 0.2, 0.3, 0.5, 0.7, 1 and so on, to past the longest run. */
const EDGES = [0, ...Array.from({ length: 45 }, (_, at) => ([1, 2, 3, 5, 7][at % 5]! * 10 ** Math.floor(at / 5)) / 10)];
/** UUIDs and long numbers, which would make every message a group of its own. An error's code is in brackets. */
const IDS = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<!\(-?\d*)\d{4,}/gi;

const toMicros = (ms: number): number => Math.min(LONGEST_MICROS, Math.max(1, Math.round(ms * 1000)));

class Durations {
  count = 0;
  /** The histogram's own is rounded up. */
  private longest = 0;
  private readonly micros;

  constructor(figures: number) {
    this.micros = createHistogram({ highest: LONGEST_MICROS, figures });
  }

  add(ms: number): void {
    this.count++;
    this.longest = Math.max(this.longest, toMicros(ms));
    this.micros.record(toMicros(ms));
  }

  absorb(other: Durations): void {
    this.count += other.count;
    this.longest = Math.max(this.longest, other.longest);
    this.micros.add(other.micros);
  }

  /** By nearest rank, as in the statistics. */
  at(percent: number): number {
    const rank = Math.ceil((percent * this.count) / 100);
    return Math.min(this.longest, this.micros.percentile(Math.min(100, (100 * rank) / this.count))) / 1000;
  }
}

interface Stretch {
  began: Durations;
  ok: number;
  failed: number;
}

export class Tally {
  private readonly counts = { ok: 0, toolError: 0, rpcError: 0, timeout: 0, noReply: 0, cancelled: 0 };
  private readonly errors = new Map<string, Figures['errors'][number]>();
  private readonly all = new Durations(3);
  private readonly bins = EDGES.slice(1).map((to, at) => ({ from: EDGES[at]!, to, count: 0 }));
  private stretches: Stretch[] = [];
  /** It doubles as the run goes on, and so comes to whole seconds. */
  private stretchMs = 1000 / 1024;

  /** `message` must be masked and short already. */
  ended(now: number, outcome: Outcome, message?: string): void {
    this.counts[outcome]++;
    if (outcome !== 'cancelled') this.stretchAt(now)[outcome === 'ok' ? 'ok' : 'failed']++;
    if (message === undefined) return;
    let key = `${outcome} ${message.replace(IDS, '#')}`;
    if (!this.errors.has(key) && this.errors.size >= MAX_ERROR_GROUPS) [key, message] = [outcome, 'Other messages'];
    // Copied, since a slice of a reply would keep the whole of it alive.
    if (!this.errors.has(key))
      this.errors.set(structuredClone(key), { outcome, message: structuredClone(message), count: 0 });
    this.errors.get(key)!.count++;
  }

  took(began: number, ms: number): void {
    this.all.add(ms);
    this.stretchAt(began).began.add(ms);
    (this.bins.find(({ to }) => ms < to) ?? this.bins.at(-1)!).count++;
  }

  figuresAt(now: number): Figures {
    this.stretchAt(now);
    const { all, bins, stretchMs } = this;
    const used = bins.flatMap(({ count }, at) => (count > 0 ? at : []));
    return {
      counts: { ...this.counts },
      errors: structuredClone([...this.errors.values()]).toSorted((a, b) => b.count - a.count),
      latency:
        all.count > 0
          ? { p50: all.at(50), p90: all.at(90), p95: all.at(95), p99: all.at(99), max: all.at(100) }
          : undefined,
      histogram: used.length > 0 ? structuredClone(bins.slice(used[0], used.at(-1)! + 1)) : [],
      overTime: this.stretches.map(({ began, ok, failed }, at) => ({
        from: at * stretchMs,
        count: began.count,
        latency: began.count > 0 ? { p50: began.at(50), max: began.at(100) } : undefined,
        ok,
        failed,
      })),
      stretchMs,
    };
  }

  private stretchAt(time: number): Stretch {
    while (time >= this.stretchMs * MAX_STRETCHES) this.widen();
    const at = Math.max(0, Math.floor(time / this.stretchMs));
    while (this.stretches.length <= at) this.stretches.push({ began: new Durations(2), ok: 0, failed: 0 });
    return this.stretches[at]!;
  }

  private widen(): void {
    this.stretchMs *= 2;
    this.stretches = this.stretches.flatMap((stretch, at, stretches) => {
      if (at % 2 === 0) return stretch;
      const earlier = stretches[at - 1]!;
      earlier.began.absorb(stretch.began);
      earlier.ok += stretch.ok;
      earlier.failed += stretch.failed;
      return [];
    });
  }
}
