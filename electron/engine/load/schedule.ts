/** When each call of a run may go, and whose fault it is when one goes late. Times count from the run's start. */
import { Column } from '../../../shared/capture/column.ts';
import { LOAD_LIMITS, type LoadPlan } from '../../../shared/load/plan.ts';

/** The two parts of a call's wait. */
export interface Wait {
  /** While the most calls were in flight. It is part of the latency, or a stalled server would look fast. */
  onServer: number;
  onTapline: number;
}

/** At a rate, a late timer or a short queue at the very end must not cost the last calls. */
const LAST_CALLS_MS = 100;

export class Schedule {
  sent = 0;
  inFlight = 0;
  peakInFlight = 0;
  private readonly total: number;
  private readonly endsAt: number;
  /** With no rate: when each free place became free, oldest first. */
  private readonly freedAt: number[];
  private fullSince: number | undefined;
  /** All the time spent full, before `fullSince`. */
  private fullFor = 0;
  /** With a rate: how much of that had passed when each call fell due. */
  private readonly fullWhenDue = new Column(Float64Array);
  private due = 0;

  constructor(private readonly plan: LoadPlan) {
    const { rate, count = LOAD_LIMITS.count, seconds = LOAD_LIMITS.seconds } = plan;
    // Rounded first, since 1.1 times 100 is a little over 110.
    this.total = Math.min(count, rate ? Math.ceil(Number((rate * seconds).toPrecision(12))) : Infinity);
    this.endsAt = seconds * 1000 + (rate ? LAST_CALLS_MS : 0);
    this.freedAt = rate ? [] : Array.from({ length: plan.concurrency }, () => 0);
  }

  /** How long until there is something to do, unless a call ends first. Undefined when no more will be sent. */
  pauseAt(now: number): number | undefined {
    const { rate, concurrency } = this.plan;
    const { endsAt } = this;
    if (this.sent >= this.total || now >= endsAt) return undefined;
    if (this.inFlight >= concurrency) return endsAt - now;
    return rate ? Math.max(0, this.dueAt(this.sent) - now) : 0;
  }

  begin(now: number): Wait {
    this.catchUp(now);
    const call = this.sent++;
    const onServer = this.plan.rate ? this.heldFor(call, now) : 0;
    const since = this.plan.rate ? this.dueAt(call) : this.freedAt.shift()!;
    this.peakInFlight = Math.max(this.peakInFlight, ++this.inFlight);
    if (this.inFlight === this.plan.concurrency) this.fullSince = now;
    return { onServer, onTapline: Math.max(0, now - since - onServer) };
  }

  end(now: number): void {
    this.catchUp(now);
    this.inFlight--;
    this.fullFor = this.timeFullAt(now);
    this.fullSince = undefined;
    if (!this.plan.rate) this.freedAt.push(now);
  }

  /** How long the server has held up each call that is due and not sent. One that only Tapline held up is left out. */
  heldBack(now: number): Float64Array {
    this.catchUp(now);
    return new Float64Array(Math.max(0, this.due - this.sent))
      .map((_, index) => this.heldFor(this.sent + index, now))
      .filter((ms) => ms > 0);
  }

  private dueAt(call: number): number {
    return (call * 1000) / this.plan.rate!;
  }

  private timeFullAt(time: number): number {
    return this.fullFor + Math.max(0, time - (this.fullSince ?? Infinity));
  }

  private heldFor(call: number, now: number): number {
    return this.timeFullAt(now) - this.fullWhenDue.get(call);
  }

  private catchUp(now: number): void {
    if (!this.plan.rate) return;
    for (; this.due < this.total && this.dueAt(this.due) <= now; this.due++)
      this.fullWhenDue.set(this.due, this.timeFullAt(this.dueAt(this.due)));
  }
}
