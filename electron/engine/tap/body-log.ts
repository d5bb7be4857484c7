/** Hands a copy of a body to the recording, a moment after it has passed, and decompressed. */
import type { IncomingMessage } from 'node:http';
import type { Transform } from 'node:stream';
import { formatBytes } from '../../../shared/format.ts';
import { MAX_FRAME_BYTES } from '../../../shared/limits.ts';
import { type ChunkReader, decoderFor, eventReader, type ServerEvent } from '../http/bodies.ts';
import type { Tape } from './tape.ts';

export interface BodyListener {
  /** Given for an event stream. */
  onEvent?(event: ServerEvent, t: number): void;
  /** `flaw` says why the body is not all on record. */
  onEnd(chunks: Buffer[], t: number, flaw: string | undefined): void;
}

const OVERFLOW_KEPT_BYTES = 65_536;

export class BodyLog {
  private chunks: Buffer[] = [];
  private size = 0;
  private t = 0;
  private flaw: string | undefined;
  private hasEnded = false;
  private readonly events: ChunkReader | undefined;
  private readonly decoder: Transform | undefined;

  constructor(
    private readonly tape: Tape,
    stream: IncomingMessage,
    private readonly listener: BodyListener,
  ) {
    const { onEvent } = listener;
    this.events =
      onEvent &&
      eventReader(
        MAX_FRAME_BYTES,
        (event) => onEvent(event, this.t),
        () => this.overflow(),
      );
    this.decoder = decoderFor(stream.headers)
      ?.on('data', (chunk: Buffer) => tape.guarded(() => this.take(chunk)))
      .on('error', () => (this.flaw ??= 'cannot be decompressed as its Content-Encoding says'));
    stream.on('data', (chunk: Buffer) => this.hasEnded || tape.later((t) => this.push(chunk, t), chunk.length));
    stream.on('end', () => this.end());
  }

  /** Also for a body that was cut short. */
  end(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.tape.later((t) => {
      // A body's end is noticed only after it has been passed on, and the other side may have run by then.
      if (this.events || this.size === 0) this.t = t;
      this.decoder?.destroy();
      if (!this.flaw) this.events?.end();
      this.listener.onEnd(this.chunks.splice(0), this.t, this.flaw);
    });
  }

  private push(chunk: Buffer, t: number): Promise<void> | undefined {
    const { decoder } = this;
    if (this.flaw) return undefined;
    this.t = t;
    if (!decoder) return void this.take(chunk);
    // Later records wait, or a reply could be written down before the request that it answers.
    return new Promise((resolve) => {
      const done = (): void => resolve(void decoder.off('close', done));
      decoder.once('close', done).write(chunk, () => setImmediate(done));
    });
  }

  private take(chunk: Buffer): void {
    if (this.flaw) return;
    // The original may still be on its way out when a large frame's bytes move to another thread.
    const copy = Buffer.from(chunk);
    if (this.events) return this.events.push(copy);
    this.chunks.push(copy);
    if ((this.size += copy.length) > MAX_FRAME_BYTES) this.overflow();
  }

  private overflow(): void {
    this.flaw = `is over ${formatBytes(MAX_FRAME_BYTES)}, the limit for a frame`;
    this.chunks = this.events ? [] : [Buffer.concat(this.chunks, OVERFLOW_KEPT_BYTES)];
    this.decoder?.destroy();
  }
}
