/** Tells Tapline's part in a run from the server's. Node's own measure of a busy loop does not work inside Electron. */
import type { LoadPlan } from '../../../shared/load/plan.ts';
import type { LoadReport } from '../../../shared/load/report.ts';
import type { Wait } from './schedule.ts';

const BEAT_MS = 20;
/** Fewer calls than this mostly measure code that is not yet warm. */
const ENOUGH_CALLS = 200;
/** At a rate, calls that are later than this on average are falling behind, and not just waiting for a timer. */
const BEHIND_MS = 25;
/** At a concurrency, the share of the time that a place may stand empty. */
const EMPTY_SHARE = 0.25;

export class OwnShare {
  private calls = 0;
  private waitedMs = 0;
  private heldMs = 0;
  private inFlightMs = 0;
  private longestPauseMs = 0;

  add({ onTapline, onServer }: Wait, inFlightMs: number): void {
    this.calls++;
    this.waitedMs += onTapline;
    this.heldMs += onServer;
    this.inFlightMs += inFlightMs;
  }

  watchPauses(): NodeJS.Timeout {
    let last = performance.now();
    return setInterval(() => {
      this.longestPauseMs = Math.max(this.longestPauseMs, performance.now() - last - BEAT_MS);
      last = performance.now();
    }, BEAT_MS);
  }

  of({ rate }: LoadPlan): LoadReport['tapline'] {
    const { calls, waitedMs, heldMs, inFlightMs } = this;
    const meanWaitMs = Number((waitedMs / (calls || 1)).toFixed(3));
    const isBehind = rate
      ? meanWaitMs > BEHIND_MS && waitedMs > heldMs
      : waitedMs > EMPTY_SHARE * (waitedMs + inFlightMs);
    return { isLimit: calls >= ENOUGH_CALLS && isBehind, meanWaitMs, longestPauseMs: Math.round(this.longestPauseMs) };
  }
}
