/** How hard a load run pushes, and when it ends. */
import { formatCount, formatDuration, plural } from '../format.ts';

export interface LoadPlan {
  /** Calls a second, whatever the server does. Without it, each reply sets off the next call. */
  rate?: number;
  /** Calls in flight. With a rate, the most that may be. */
  concurrency: number;
  count?: number;
  seconds?: number;
}

export const LOAD_DEFAULTS = { concurrency: 4, concurrencyAtRate: 256, count: 100 } as const;
export const LOAD_LIMITS = { rate: 20_000, concurrency: 1000, count: 500_000, seconds: 3600 } as const;

const NOUNS = { rate: 'rate', concurrency: 'concurrency', count: 'count', seconds: 'duration in seconds' };

/** Fills in the defaults, and throws for what is past a limit. */
export function planOf(given: Partial<LoadPlan>): LoadPlan {
  for (const field of ['rate', 'concurrency', 'count', 'seconds'] as const) {
    const value = given[field];
    const isWhole = field === 'concurrency' || field === 'count';
    if (value === undefined || (value > 0 && value <= LOAD_LIMITS[field] && (!isWhole || Number.isInteger(value))))
      continue;
    const range = isWhole ? 'a whole number from 1 to' : 'a number above 0 and up to';
    throw new Error(`The ${NOUNS[field]} must be ${range} ${formatCount(LOAD_LIMITS[field])}.`);
  }
  const { rate, seconds } = given;
  const concurrency = given.concurrency ?? LOAD_DEFAULTS[rate ? 'concurrencyAtRate' : 'concurrency'];
  const count = given.count ?? (seconds ? undefined : LOAD_DEFAULTS.count);
  if (rate && !count && rate * seconds! > LOAD_LIMITS.count)
    throw new Error(
      `That is ${plural(Math.ceil(rate * seconds!), 'call')}, and a run makes at most ${formatCount(LOAD_LIMITS.count)}. Lower the rate or the duration.`,
    );
  if (rate && !seconds && count! / rate > LOAD_LIMITS.seconds)
    throw new Error(
      `That would take ${formatDuration((1000 * count!) / rate)}, and a run lasts at most ${formatDuration(1000 * LOAD_LIMITS.seconds)}. Raise the rate or lower the count.`,
    );
  return { rate, concurrency, count, seconds };
}

export function describePlan({ rate, concurrency, count, seconds }: LoadPlan): string {
  const bounds = [count && plural(count, 'call'), seconds && formatDuration(seconds * 1000)].filter(Boolean);
  const pace = rate ? `${formatCount(rate)} a second` : `${formatCount(concurrency)} at a time`;
  return `${bounds.join(' or ')}, ${pace}`;
}
