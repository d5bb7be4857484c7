/**
 * Sits in a tap's stream of lines or of server-sent events. While the gate is idle, chunks pass untouched. While it
 * is active, each line or event is put to it whole, and those after a held one keep flowing.
 */
import { Transform, type TransformCallback } from 'node:stream';
import type { Sender } from '../../../shared/breakpoints/frame-filter.ts';
import { MAX_FRAME_BYTES } from '../../../shared/limits.ts';
import type { Passing, Wire } from './caught.ts';
import { frameIn, type Framing } from './framing.ts';
import type { Gate, OpenCalls } from './gate.ts';

export interface ValveOptions {
  gate: Gate;
  wire: Wire;
  calls: OpenCalls;
  from: Sender;
  framing: Framing;
  answer: Passing['answer'];
}

export class Valve extends Transform {
  private gathered: Buffer[] = [];
  private gatheredBytes = 0;
  /** The beginning of a line or event has gone on, so nothing may come between it and its end. */
  private isMidway = false;
  private queued: Buffer[] = [];
  private waiting = 0;
  private isShut = false;
  private finish: TransformCallback | undefined;

  constructor(private readonly options: ValveOptions) {
    super();
    const { gate } = options;
    const onChange = (): void => void (gate.isActive || this.passGathered());
    gate.on('change', onChange);
    this.once('close', () => gate.off('change', onChange));
  }

  /** Adds a frame of the gate's own. */
  inject(bytes: Buffer): void {
    this.send(this.options.framing.wrap(bytes));
  }

  /** Nothing more goes on. */
  shut(): void {
    this.isShut = true;
    this.finishIfIdle();
  }

  override _transform(chunk: Buffer, _: string, done: TransformCallback): void {
    const { gate, framing } = this.options;
    let at = 0;
    while (at < chunk.length && !this.isShut) {
      if (!gate.isActive && this.queued.length === 0) {
        const rest = at === 0 ? chunk : chunk.subarray(at);
        this.isMidway = !framing.skip(rest);
        this.push(rest);
        break;
      }
      const end = framing.next(chunk, at);
      this.takePiece(chunk.subarray(at, (at = end < 0 ? chunk.length : end)), end >= 0);
    }
    done();
  }

  override _flush(done: TransformCallback): void {
    this.finish = done;
    this.finishIfIdle();
  }

  private takePiece(piece: Buffer, isEnd: boolean): void {
    if (this.isMidway) {
      this.push(piece);
      this.isMidway = !isEnd;
      if (isEnd) for (const unit of this.queued.splice(0)) this.push(unit);
      return;
    }
    this.gathered.push(piece);
    this.gatheredBytes += piece.length;
    if (isEnd) this.screen(this.takeGathered());
    else if (this.gatheredBytes > MAX_FRAME_BYTES) this.passGathered();
  }

  private screen(unit: Buffer): void {
    const { gate, wire, calls, from, framing, answer } = this.options;
    const frame = frameIn(framing.payloadOf(unit));
    if (!frame) return void this.push(unit);
    const settle = (bytes?: Buffer): void => {
      if (bytes) this.send(bytes);
      this.waiting--;
      this.finishIfIdle();
    };
    this.waiting++;
    const isCaught = gate.catches(wire, calls, {
      ...frame,
      from,
      forward: (altered) => settle(altered ? framing.wrap(altered, unit) : unit),
      answer: (reply) => settle(void answer(reply)),
      drop: settle,
    });
    if (!isCaught) settle(unit);
  }

  private send(unit: Buffer): void {
    if (this.isShut || this.destroyed) return;
    if (this.isMidway) this.queued.push(unit);
    else this.push(unit);
  }

  private takeGathered(): Buffer {
    this.gatheredBytes = 0;
    return Buffer.concat(this.gathered.splice(0));
  }

  private passGathered(): void {
    if (this.gathered.length === 0 || this.isShut) return;
    this.isMidway = true;
    this.push(this.takeGathered());
  }

  /** The stream's end waits for the frames that came before it. */
  private finishIfIdle(): void {
    const { finish } = this;
    if (!finish || (this.waiting > 0 && !this.isShut)) return;
    for (const unit of this.queued.splice(0)) this.push(unit);
    // An unfinished last line would run into any frame that came after it.
    this.passGathered();
    this.isShut = true;
    this.finish = undefined;
    finish();
  }
}
