/** Takes a plan's steps in their order and at their pace, connecting as often as the recording did. */
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pace } from '../../../shared/api/replay.ts';
import { messageOf } from '../../../shared/format.ts';
import type { Connection, ConnectionOptions } from '../client/connection.ts';
import type { Resolution } from '../client/inputs.ts';
import { Failure } from '../failure.ts';
import { AnswerSheet } from './answer-sheet.ts';
import type { PlannedStep } from './comparison.ts';
import { type SenderHost, StepSender } from './step-sender.ts';

export type ReplayOptions = Pick<ConnectionOptions, 'recordedClient' | 'answerFirst' | 'onNotification'>;

export interface RunnerHost extends SenderHost {
  /** Ends the connection before, and gives one that has finished its handshake. */
  connect(options: ReplayOptions): Promise<Connection>;
  /** Settles when the next step may be sent. */
  turn?(): Promise<void>;
  progress(done: number, total: number): void;
}

/** A server that dies more often than this is not worth launching again. */
const MAX_DEATHS = 3;

export class Runner {
  /** Why the server last died or could not be reached. */
  failure: Failure | undefined;
  private sender: StepSender | undefined;
  private deaths = 0;
  private done = 0;

  constructor(
    private readonly plan: PlannedStep[],
    private readonly pace: Pace,
    private readonly host: RunnerHost,
  ) {}

  async run(): Promise<void> {
    const { host, plan } = this;
    const running = new Map<PlannedStep, Promise<void>>();
    let opening = plan[0]!;
    let origin = 0;
    setMaxListeners(0, host.signal);
    try {
      for (const step of plan) {
        if (!step.isHandshake) await host.turn?.();
        // Calls that overlapped in the recording do so again, since one may be waiting for the other.
        for (const [earlier, work] of running) if (step.isHandshake || earlier.end <= step.start) await work;
        if (host.signal.aborted) break;
        if (step.isHandshake || !this.sender || this.hasDied()) {
          await Promise.all(running.values());
          await this.connect((opening = step.isHandshake ? step : opening));
          origin = performance.now() - (step.isHandshake ? step.end : step.start);
        }
        const early = this.pace === 'recorded' ? origin + step.start - performance.now() : 0;
        if (early > 0) await sleep(early, undefined, { signal: host.signal });
        const work = this.take(step).then(() => void running.delete(step));
        // It is awaited further on, and must not count as unhandled until then.
        work.catch(() => {});
        running.set(step, work);
      }
      await Promise.all(running.values());
      this.noteDeath();
    } catch (error) {
      if (!host.signal.aborted) throw error;
    }
  }

  private async take({ index, start, isHandshake }: PlannedStep): Promise<void> {
    const { host } = this;
    if (isHandshake)
      await host.recorder.caughtUp().then(() => host.referee.judge(index, { sent: [], isReadOnly: true }));
    else await this.sender!.run(index, start);
    // A step that was cut short by Stop is not done.
    if (!host.signal.aborted) host.progress(++this.done, this.plan.length);
  }

  private noteDeath(): boolean {
    const { closed } = this.sender?.connection ?? {};
    if (closed?.aborted && closed.reason.stage !== 'cancelled') this.failure = closed.reason as Failure;
    return closed?.aborted ?? false;
  }

  private hasDied(): boolean {
    if (!this.noteDeath()) return false;
    if (++this.deaths > MAX_DEATHS) throw this.failure ?? new Failure('exit', 'The connection keeps ending.');
    return true;
  }

  private async connect({ index, start }: PlannedStep): Promise<void> {
    const { host } = this;
    this.noteDeath();
    const { client, questions } = await host.referee.opening(index);
    const answers = Object.assign(new AnswerSheet(questions), { rootsSince: start });
    const answerFirst = (method: string, params: string): Resolution | undefined => {
      const answer = answers.answer(method, params);
      try {
        return answer && 'result' in answer ? { result: host.unmask(answer.result) } : answer;
      } catch (error) {
        return { refusal: messageOf(error) };
      }
    };
    const connection = await host.connect({
      recordedClient: client,
      answerFirst,
      onNotification: ({ method }) => method === 'notifications/tools/list_changed' && this.sender?.forgetTools(),
    });
    this.sender = new StepSender(connection, answers, host);
  }
}
