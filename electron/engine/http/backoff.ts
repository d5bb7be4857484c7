import { setTimeout as sleep } from 'node:timers/promises';

const PAUSE_MS = { first: 1000, most: 30_000 };
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The pauses between tries at something that keeps failing. Each is twice the last, up to a cap. */
export class Backoff {
  private tries = 0;
  private early = new AbortController();

  reset(): void {
    this.tries = 0;
  }

  /** There is a sign that the server is back, so the pause under way shrinks to its least. */
  wake(): void {
    this.early.abort();
  }

  /** `untilWoken` is for a failure that time alone will not mend. Rejects if the signal aborts. */
  async pause(signal: AbortSignal, leastMs: number = PAUSE_MS.first, untilWoken: boolean = false): Promise<void> {
    this.early = new AbortController();
    const ms = untilWoken ? LONGEST_TIMER_MS : Math.min(PAUSE_MS.most, PAUSE_MS.first * 2 ** this.tries++);
    await Promise.all([
      sleep(Math.min(leastMs, LONGEST_TIMER_MS), undefined, { signal }),
      sleep(ms, undefined, { signal: AbortSignal.any([signal, this.early.signal]) }).catch(() => {}),
    ]);
    signal.throwIfAborted();
  }
}
