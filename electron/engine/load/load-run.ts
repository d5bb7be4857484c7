/** Repeats one call on a connection, for the window and the command line alike. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { oneLine } from '../../../shared/format.ts';
import { describePlan, LOAD_LIMITS, type LoadPlan } from '../../../shared/load/plan.ts';
import { caveatsOf, type LoadReport, repliesIn, summaryOf } from '../../../shared/load/report.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';
import { Call } from '../client/call.ts';
import type { Connection } from '../client/connection.ts';
import type { Reply } from '../client/peer.ts';
import { asFailure, Failure } from '../failure.ts';
import { CANCEL_GRACE_MS } from '../waiting.ts';
import { outcomeOf } from './outcome.ts';
import { OwnShare } from './own-share.ts';
import { Schedule } from './schedule.ts';
import { Tally } from './tally.ts';

export interface LoadOptions extends Pick<LoadReport, 'name' | 'tool'> {
  /** Of `tools/call`, with its secrets in place. */
  params: string;
  plan: LoadPlan;
  masker: Masker;
  /** Stops the run, and cancels the calls in flight. */
  signal: AbortSignal;
  onProgress(): void;
}

/** Sending gives way to reading this often, so that replies do not grow old in the pipe. */
const SENDING_TURN_MS = 1;
/** Cancelling a task takes a reply, which a stalled server does not give. The rest of the grace is for the report. */
const LAST_REPLIES_MS = 0.4 * CANCEL_GRACE_MS;
const PROGRESS_MS = 200;
const MESSAGE = { masked: 20_000, kept: 300 };

export class LoadRun {
  /** Why the server could not go on. */
  failure: Failure | undefined;
  private readonly schedule: Schedule;
  private readonly tally = new Tally();
  private readonly ownShare = new OwnShare();
  private readonly stopping = new AbortController();
  private readonly signal: AbortSignal;
  private readonly origin = performance.now();
  private endedAt: number | undefined;
  private wasStopped = false;
  private held = 0;
  private unsent = 0;
  private wake = (): void => {};

  constructor(
    private readonly connection: Connection,
    private readonly options: LoadOptions,
  ) {
    this.schedule = new Schedule(options.plan);
    this.signal = AbortSignal.any([this.stopping.signal, options.signal, connection.closed]);
  }

  get report(): LoadReport {
    const { schedule, failure, held, unsent, endedAt } = this;
    const { name, tool, plan, masker } = this.options;
    const elapsedMs = Math.round((endedAt ?? this.now()) * 1000) / 1000;
    const { counts, ...figures } = this.tally.figuresAt(elapsedMs);
    // Three calls at one a second are over in two seconds, and stand for three.
    const seconds = Math.max(elapsedMs / 1000, plan.rate ? schedule.sent / plan.rate : 0);
    return {
      name: masker.text(name),
      tool: masker.text(tool),
      plan,
      state: this.state,
      failure: failure && masker.value({ message: failure.message, evidence: failure.evidence }),
      elapsedMs,
      sent: schedule.sent,
      throughput: Number((repliesIn(counts) / (seconds || 1)).toFixed(3)),
      peakInFlight: schedule.peakInFlight,
      held,
      unsent,
      tapline: this.ownShare.of(plan),
      counts,
      ...figures,
    };
  }

  /** It does not reject: what went wrong is in the report. */
  async run(): Promise<LoadReport> {
    const { connection, signal } = this;
    const { name, tool, plan, onProgress } = this.options;
    connection.event('load', `Load on ${name} began: ${describePlan(plan)}.`, { phase: 'start', tool, ...plan });
    const timers = [
      setInterval(onProgress, PROGRESS_MS),
      this.ownShare.watchPauses(),
      // A task, or a question that nobody answers, has no timeout.
      setTimeout(() => this.stopping.abort(), LOAD_LIMITS.seconds * 1000 + connection.timeoutMs),
    ];
    const wake = (): void => this.wake();
    signal.addEventListener('abort', wake);
    await this.sendAll();
    await this.countUnsent();
    await this.awaitReplies();
    signal.removeEventListener('abort', wake);
    timers.forEach(clearTimeout);
    if (this.hasServerExited) this.failure ??= connection.closed.reason;
    this.wasStopped = signal.aborted;
    this.endedAt = this.now();

    const { report } = this;
    const { state, sent, throughput, counts, latency } = report;
    const evidence = caveatsOf(report).map(({ title, text }) => [title, text]);
    const data = { phase: 'end', tool, state, sent, throughput, counts, latency, evidence };
    connection.event('load', `Load on ${name} ${state === 'done' ? 'ended' : state}: ${summaryOf(report)}.`, data);
    return report;
  }

  endWith(failure: Failure): void {
    this.failure ??= failure;
    this.stopping.abort();
  }

  private get state(): LoadReport['state'] {
    if (this.endedAt === undefined) return 'running';
    if (this.failure) return 'failed';
    return this.wasStopped ? 'stopped' : 'done';
  }

  private now(): number {
    return performance.now() - this.origin;
  }

  private async sendAll(): Promise<void> {
    for (let turnBegan = this.now(); !this.signal.aborted;) {
      if (this.now() - turnBegan > SENDING_TURN_MS) {
        await nextTurn();
        turnBegan = this.now();
        continue;
      }
      const pause = this.schedule.pauseAt(this.now());
      if (pause === undefined) return;
      await (pause > 0 ? this.pause(pause) : this.send());
    }
  }

  /** Until a call ends, at the latest. */
  private async pause(ms?: number): Promise<void> {
    const timer = ms === undefined ? undefined : setTimeout(() => this.wake(), ms);
    await new Promise<void>((resolve) => (this.wake = resolve));
    clearTimeout(timer);
  }

  /** Settles once the call is on its way. */
  private send(): Promise<void> {
    const { connection, schedule, signal } = this;
    let sentAt = this.now();
    const wait = schedule.begin(sentAt);
    if (wait.onServer > 0) this.held++;
    const onSent = (): void => {
      sentAt = this.now();
      this.wake();
    };
    const onEnd = (ending: Reply | Failure): void => {
      const now = this.now();
      schedule.end(now);
      this.ownShare.add(wait, now - sentAt);
      this.count(ending, sentAt - wait.onServer, now);
      this.wake();
    };
    const options = { task: 'required', stallMs: connection.timeoutMs, signal, onSent } as const;
    new Call(connection, 'tools/call', this.options.params, options)
      .run()
      .then(onEnd, (error) => onEnd(asFailure(error)));
    return this.pause();
  }

  private async awaitReplies(): Promise<void> {
    const { schedule, signal } = this;
    while (schedule.inFlight > 0 && !signal.aborted) await this.pause();
    const until = this.now() + LAST_REPLIES_MS;
    while (schedule.inFlight > 0 && this.now() < until) await this.pause(until - this.now());
    for (let left = schedule.inFlight; left > 0; left--) this.tally.ended(this.now(), 'cancelled');
  }

  private count(ending: Reply | Failure, began: number, now: number): void {
    const stage = ending instanceof Failure ? ending.stage : undefined;
    if (stage === 'cancelled' && this.signal.aborted) return this.tally.ended(now, 'cancelled');
    const [outcome, message] = outcomeOf(ending);
    // Masked before it is cut, since half a secret would no longer be recognised.
    const shown = message && oneLine(this.options.masker.text(message.slice(0, MESSAGE.masked)), MESSAGE.kept);
    this.tally.ended(now, outcome, shown);
    if (outcome !== 'noReply') this.tally.took(began, now - began);
    // Over HTTP, a server that has died shows only in that it takes no connection.
    if (stage === 'connect' || stage === 'auth') this.endWith(ending as Failure);
  }

  private get hasServerExited(): boolean {
    return this.connection.closed.reason?.stage === 'exit';
  }

  /** Each took at least as long as it has waited, unless it waited on a server that was gone. */
  private async countUnsent(): Promise<void> {
    if (this.failure || this.hasServerExited) return;
    const now = this.now();
    for (const ms of this.schedule.heldBack(now)) {
      this.held++;
      this.tally.took(now - ms, ms);
      if (++this.unsent % 5000 === 0) await nextTurn();
    }
  }
}
