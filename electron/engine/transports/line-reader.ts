/** Cuts a byte stream into lines, keeping each line's terminator. */
import { isUtf8 } from 'node:buffer';

export interface LineHandler {
  /** A long line stays in the chunks that it came in, since joining them takes time. */
  line(chunks: Buffer[], end: string, readAt: number): void;
  /** If given, it takes the lines that came whole in one chunk of UTF-8, which are decoded all at once. */
  text?(line: string, end: string, readAt: number): void;
  /** Whether an unfinished line, after a pause, should be handed over as it is. */
  isWhole(text: string): boolean;
  /** The line passed the limit. It gets the beginning, and the rest is skipped. */
  overflow(beginning: Buffer, readAt: number): void;
}

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const PAUSE_MS = 250;
/** A longer unfinished line is a large frame on its way, and is left to arrive. */
const MAX_PAUSED_BYTES = 2_000_000;
const MAX_TEXT_BYTES = 1_000_000;
const OVERFLOW_KEPT_BYTES = 65_536;

export class LineReader {
  private pending: Buffer[] = [];
  private pendingBytes = 0;
  private skipping = false;
  private readAt = 0;
  private pause: NodeJS.Timeout | undefined;

  constructor(
    private readonly handler: LineHandler,
    private readonly maxBytes: number,
  ) {}

  push(chunk: Buffer, readAt: number): void {
    this.readAt = readAt;
    let start = 0;
    for (let at = chunk.indexOf(LINE_FEED); at >= 0; at = chunk.indexOf(LINE_FEED, start)) {
      this.hold(chunk.subarray(start, at));
      const chunks = this.take();
      const last = chunks.at(-1);
      if (this.skipping) this.skipping = false;
      else if (last?.[last.length - 1] === CARRIAGE_RETURN)
        this.handler.line(chunks.with(chunks.length - 1, last.subarray(0, -1)), '\r\n', readAt);
      else this.handler.line(chunks, '\n', readAt);
      start = this.takeText(chunk, at + 1, start === 0);
    }
    if (start < chunk.length) this.hold(chunk.subarray(start));
    if (this.pendingBytes === 0) return;
    // The immediate lets bytes that arrived during a busy moment be read first.
    this.pause ??= setTimeout(
      () => setImmediate((seen) => seen === this.readAt && this.releaseIfWhole(), this.readAt),
      PAUSE_MS,
    ).unref();
    this.pause.refresh();
  }

  end(): void {
    if (this.pendingBytes > 0) this.handler.line(this.take(), '', this.readAt);
  }

  /** Returns where the bytes that it left begin. */
  private takeText(chunk: Buffer, start: number, isWorthTrying: boolean): number {
    const end = isWorthTrying && this.handler.text ? chunk.lastIndexOf(LINE_FEED) : -1;
    if (end <= start || end - start > Math.min(this.maxBytes, MAX_TEXT_BYTES) || !isUtf8(chunk.subarray(start, end)))
      return start;
    for (const line of chunk.toString('utf8', start, end).split('\n'))
      if (line.endsWith('\r')) this.handler.text!(line.slice(0, -1), '\r\n', this.readAt);
      else this.handler.text!(line, '\n', this.readAt);
    return end + 1;
  }

  private hold(bytes: Buffer): void {
    if (this.skipping || bytes.length === 0) return;
    this.pending.push(bytes);
    this.pendingBytes += bytes.length;
    if (this.pendingBytes <= this.maxBytes) return;
    const beginning = Buffer.concat(this.pending, Math.min(this.maxBytes, OVERFLOW_KEPT_BYTES));
    this.pending = [];
    this.pendingBytes = 0;
    this.skipping = true;
    this.handler.overflow(beginning, this.readAt);
  }

  private take(): Buffer[] {
    const chunks = this.pending;
    this.pending = [];
    this.pendingBytes = 0;
    return chunks;
  }

  private releaseIfWhole(): void {
    if (this.pendingBytes > MAX_PAUSED_BYTES) return;
    const bytes = Buffer.concat(this.pending);
    if (isUtf8(bytes) && this.handler.isWhole(bytes.toString())) this.end();
  }
}
