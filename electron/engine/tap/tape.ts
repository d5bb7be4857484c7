/** A recorder that stays out of the traffic's way: its work waits a moment, and none of it can throw. */
import { messageOf } from '../../../shared/format.ts';
import { MAX_FRAME_BYTES } from '../../../shared/limits.ts';
import { Recorder } from '../capture/recorder.ts';

/** It gets the time at which it was queued. If it returns a promise, later steps wait for that. */
type Step = (t: number) => Promise<void> | void;

const BATCH_MS = 15;
/** This much is recorded at once, which slows a flood to the pace of the disk. */
const BATCH_BYTES = 2_000_000;
const STEP_BYTES = 200;

export class Tape extends Recorder {
  private steps: [step: Step, t: number, bytes: number][] = [];
  private bytes = 0;
  private timer: NodeJS.Timeout | undefined;
  private waiting: Promise<void> | undefined;

  get isRecording(): boolean {
    return this.file?.isRecording ?? false;
  }

  /** `bytes` is how much the step holds in memory until it has run. */
  later(step: Step, bytes: number = 0): void {
    if (!this.isRecording) return;
    this.steps.push([step, this.now(), bytes + STEP_BYTES]);
    this.bytes += bytes + STEP_BYTES;
    if (this.bytes > MAX_FRAME_BYTES) this.fail('the traffic came faster than it could be written');
    else if (this.bytes > BATCH_BYTES) this.catchUp();
    else this.timer ??= setTimeout(() => this.catchUp(), BATCH_MS);
  }

  override line(...args: Parameters<Recorder['line']>): void {
    this.guarded(() => super.line(...args));
  }

  /** Synchronous, so that it can run as the process exits. */
  catchUp(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.waiting) return;
    const { steps } = this;
    this.steps = [];
    for (const [index, [step, t, bytes]] of steps.entries()) {
      this.bytes -= bytes;
      const pending = this.isRecording && this.guarded(() => step(t));
      if (!pending) continue;
      this.steps = [...steps.slice(index + 1), ...this.steps];
      this.waiting = this.resumeAfter(pending);
      break;
    }
    this.flush();
  }

  override async close(): Promise<void> {
    this.catchUp();
    while (this.waiting) await this.waiting;
    await super.close();
  }

  private async resumeAfter(pending: Promise<void>): Promise<void> {
    await pending.catch((error: unknown) => this.fail(`of a fault (${messageOf(error)})`));
    this.waiting = undefined;
    this.catchUp();
  }

  guarded<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.fail(`of a fault (${messageOf(error)})`);
      return undefined;
    }
  }

  private fail(reason: string): void {
    this.steps = [];
    this.flush();
    if (this.isRecording) this.file!.stop(reason);
  }
}
