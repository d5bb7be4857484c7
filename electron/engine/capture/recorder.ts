/** The one way in: everything that happens on a connection is masked, recorded and handed on, in order. */
import type { CaptureRecord, EventName } from '../../../shared/capture/record.ts';
import { messageOf } from '../../../shared/format.ts';
import type { JsonObject } from '../../../shared/json/value.ts';
import type { LinePiece } from '../../../shared/protocol/split-line.ts';
import type { Masker, Secrets } from '../../../shared/secrets/masker.ts';
import type { CaptureFile } from './capture-file.ts';
import { digest, type Digest, type PackedDigest, unpack, type WireLine } from './digest.ts';
import type { Excerpt } from './excerpt.ts';

/** Digests a line on another thread. */
export type Offload = (line: WireLine, secrets: Secrets) => Promise<PackedDigest>;

/** Digesting this much takes about one screen frame. */
const OFFLOAD_BYTES = 1_000_000;
const EXCERPT_LINE_BYTES = 16_384;

export class Recorder {
  private readonly origin = performance.now();
  private connections = 0;
  private exchanges = 0;
  private unwritten = '';
  /** While a large line is away on the other thread, whatever follows it waits here. */
  private backlog: (() => void)[] | undefined;

  constructor(
    readonly masker: Masker,
    protected readonly file?: CaptureFile,
    private readonly offload?: Offload,
    private readonly excerpt?: Excerpt,
  ) {}

  now(): number {
    return Math.round((performance.now() - this.origin) * 1000) / 1000;
  }

  newConnection(): number {
    return ++this.connections;
  }

  newExchange(): number {
    return ++this.exchanges;
  }

  line(line: WireLine, deliver?: (piece: LinePiece) => void): void {
    let size = line.text?.length ?? 0;
    for (const { length } of line.chunks) size += length;
    if (this.backlog) this.backlog.push(() => this.line(line, deliver));
    else if (this.offload && size > OFFLOAD_BYTES) void this.largeLine(line, this.offload, deliver);
    else if (deliver || this.file?.isRecording || this.excerpt) {
      const isShort = size < EXCERPT_LINE_BYTES;
      const isExcerpted = this.excerpt !== undefined && isShort && (!deliver || this.excerpt.isOpening);
      const { pieces, records } = digest(line, this.file?.isRecording || isExcerpted ? this.masker : undefined);
      if (isExcerpted && typeof records === 'string') this.excerpt!.add(records);
      this.write(records);
      if (deliver) for (const piece of pieces) deliver(piece);
    }
  }

  event(conn: number, event: EventName, text: string, data?: JsonObject, t: number = this.now()): void {
    const record: CaptureRecord = { t, from: 'tapline', kind: 'event', conn, event, raw: text, data };
    const safe = { ...record, raw: this.masker.text(text), data: data && this.masker.value(data) };
    const line = JSON.stringify(safe);
    const written = `${line === JSON.stringify(record) ? line : JSON.stringify({ ...safe, masked: true })}\n`;
    this.inOrder(() => {
      this.excerpt?.add(written);
      this.write(written);
    });
  }

  /** Runs once everything recorded so far has been handed on. */
  inOrder(step: () => void): void {
    if (this.backlog) this.backlog.push(() => this.inOrder(step));
    else step();
  }

  caughtUp(): Promise<void> {
    return new Promise((resolve) => this.inOrder(resolve));
  }

  async close(): Promise<void> {
    await this.caughtUp();
    this.flush();
    this.file?.close();
  }

  private write(records: Digest['records']): void {
    if (!this.file?.isRecording) return;
    if (typeof records !== 'string') {
      this.flush();
      return this.file.append(records);
    }
    // One write for all the lines of a chunk, and still before any promise that they settle.
    if (!this.unwritten) queueMicrotask(() => this.flush());
    this.unwritten += records;
  }

  protected flush(): void {
    const records = this.unwritten;
    this.unwritten = '';
    if (records) this.file?.append(records);
  }

  private async largeLine(line: WireLine, offload: Offload, deliver?: (piece: LinePiece) => void): Promise<void> {
    this.flush();
    const backlog: (() => void)[] = (this.backlog = []);
    try {
      const { pieces, records } = await offload(line, this.masker.secrets);
      await this.file?.appendLarge(records);
      for (const piece of pieces) deliver?.(unpack(piece));
    } catch (error) {
      this.file?.stop(`a large frame could not be read (${messageOf(error)})`);
    }
    this.backlog = undefined;
    for (const step of backlog) step();
  }
}
