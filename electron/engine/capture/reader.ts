/** Indexes a capture file as it grows, and fetches a record when it is asked for. */
import { constants } from 'node:buffer';
import { summariseAppEvent } from '../../../shared/apps/event.ts';
import {
  type CaptureHeader,
  type CaptureRecord,
  CUT_MARK,
  isAnnotation,
  isFiller,
  parseRecord,
} from '../../../shared/capture/record.ts';
import { summariseMessage, type Summary, summary } from '../../../shared/capture/summary.ts';
import type { Place } from '../../../shared/capture/tables.ts';
import { Timeline } from '../../../shared/capture/timeline.ts';
import { withoutColours } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asObject, asString } from '../../../shared/json/value.ts';
import { type Identity, identityOf } from '../../../shared/protocol/identity.ts';
import { type Frame, parseFrame, spanOfMessage } from '../../../shared/protocol/message.ts';
import { openCapture } from './header.ts';
import { type Digested, digestedAt, forgetDigested } from './just-digested.ts';
import type { LineFile } from './line-file.ts';

export interface Loaded {
  record: CaptureRecord;
  text: string;
  /** Means something only for a frame. */
  span: JsonSpan;
}

/** What a row needs from a record. */
export interface Gist {
  summary: Summary;
  flaw?: string;
  event?: string;
}

/** Reading a longer record again would slow scrolling, so its gist is kept. */
const LARGE_RECORD_BYTES = 16_384;
/** The large records last used stay loaded, so that a result just indexed opens at once. */
const KEPT_LARGE_RECORDS = 2;
/** A row's records are asked for several times over. */
const RECENT_RECORDS = 6;

export function textOf(record: CaptureRecord): string {
  return record.raw ?? Buffer.from(record.base64 ?? '', 'base64').toString();
}

export function sizeOf(record: CaptureRecord): number {
  if (record.kind === 'event') return 0;
  return record.raw === undefined ? Buffer.byteLength(record.base64 ?? '', 'base64') : Buffer.byteLength(record.raw);
}

const frameOf = (record: CaptureRecord, text: string): Frame | undefined =>
  record.kind === 'frame' ? parseFrame(text) : undefined;

export class CaptureReader {
  readonly timeline = new Timeline();
  readonly header: CaptureHeader;
  readonly file: LineFile;
  /** Where the header ends. */
  readonly recordsStart: number;
  /** Everything before this is indexed. */
  offset: number;
  private endsMidRecord = false;
  private hasCutMark = false;
  private handshake: { row?: number; identity?: Identity } = {};
  private readonly gists = new Map<number, Gist>();
  private readonly recent: { offset: number; loaded: Loaded }[] = [];
  private readonly kept = new Map<number, Loaded>();

  constructor(path: string) {
    ({ file: this.file, header: this.header, offset: this.offset } = openCapture(path));
    this.recordsStart = this.offset;
  }

  /** The recording ends in the middle of a record. */
  get cutOff(): boolean {
    return this.endsMidRecord || this.hasCutMark;
  }

  /** From the latest handshake. */
  get identity(): Identity | undefined {
    const { rows, session } = this.timeline;
    const row = session.handshakeRow;
    if (row !== this.handshake.row) {
      const identity =
        row === undefined ? undefined : identityOf(this.message(rows.first.get(row)), this.message(rows.last.get(row)));
      this.handshake = { row, identity };
    }
    return this.handshake.identity;
  }

  /** Indexes one more chunk. False when there is nothing more for now. */
  advance(): boolean {
    const digested = digestedAt(this.file, this.offset);
    if (digested) return this.takeDigested(digested);
    const next = this.file.visitTexts(this.offset, (place, text) => {
      const line = text ?? this.lineAt(place);
      if (this.add(line, place) || isFiller(line)) return;
      if (line.trimEnd().endsWith(CUT_MARK)) this.hasCutMark = true;
      else this.timeline.addUnreadable(place);
    });
    if (next > this.offset) {
      this.offset = next;
      return true;
    }
    // An editor may drop the last line feed. A crash, or a write under way, leaves part of a record.
    const tail = { offset: this.offset, length: Math.max(0, this.file.stat().size - this.offset) };
    const line = this.lineAt(tail);
    const isWhole = this.add(line, tail);
    if (isWhole) this.offset += tail.length;
    this.endsMidRecord = !isWhole && !isFiller(line);
    return false;
  }

  load(entry: number): Loaded {
    const { entries } = this.timeline;
    if (!(entry >= 0 && entry < entries.count)) throw new Error('The capture has no such record.');
    const place = entries.placeOf(entry);
    const kept = this.kept.get(place.offset) ?? this.recent.find(({ offset }) => offset === place.offset)?.loaded;
    if (kept) return kept;
    const line = this.lineAt(place);
    const record = parseRecord(line) ?? { t: entries.time.get(entry), from: 'tapline', kind: 'noise', raw: line };
    return this.keep(place, record, textOf(record));
  }

  /** Lets go of the large records, but for one that is on screen. Returns about how many bytes that frees. */
  release(shown?: number): number {
    const offset = shown === undefined ? undefined : this.timeline.entries.offset.get(shown);
    let freed = 0;
    for (const [key, { text }] of this.kept) if (key !== offset && this.kept.delete(key)) freed += text.length;
    return freed;
  }

  /** The one message of a frame that an entry stands for. */
  message(entry: number): JsonSpan {
    return spanOfMessage(this.load(entry).span, this.timeline.entries.part.get(entry));
  }

  gist(entry: number): Gist {
    const known = this.gists.get(entry);
    if (known) return known;
    const { record, text } = this.load(entry);
    return this.gistOf(entry, record, text, frameOf(record, text));
  }

  /** By entry. It counts from the start of the file, so ask for all at once. */
  lineNumbersOf(entries: number[]): Map<number, number> {
    const offsetOf = (entry: number): number => this.timeline.entries.offset.get(entry);
    const wanted = [...new Set(entries)].toSorted((a, b) => b - a);
    const numbers = new Map<number, number>();
    let number = 1;
    for (let offset = 0, next = -1; wanted.length > 0 && next !== offset;) {
      next = offset;
      offset = this.file.visitLines(offset, (place) => {
        while (wanted.length > 0 && offsetOf(wanted.at(-1)!) <= place.offset) numbers.set(wanted.pop()!, number);
        number++;
      });
    }
    // The last line may have no line feed.
    for (const entry of wanted) numbers.set(entry, number);
    return numbers;
  }

  private lineAt(place: Place): string {
    if (place.length > constants.MAX_STRING_LENGTH) return 'This line is too long to read.';
    return this.file.text(place);
  }

  private add(line: string, place: Place): boolean {
    const record = isFiller(line) ? undefined : parseRecord(line);
    if (record) this.index(record, place);
    return record !== undefined;
  }

  private takeDigested({ record, frame, length }: Digested): boolean {
    if (this.file.stat().size < this.offset + length) return false;
    forgetDigested();
    this.index(record, { offset: this.offset, length: length - 1 }, frame);
    this.offset += length;
    return true;
  }

  private index(record: CaptureRecord, place: Place, parsed?: Frame): void {
    const text = textOf(record);
    const frame = parsed ?? frameOf(record, text);
    const first = this.timeline.entries.count;
    this.timeline.add({ record, place, size: sizeOf(record), frame });
    if (place.length > LARGE_RECORD_BYTES && !isAnnotation(record)) {
      this.keep(place, record, text, frame?.span);
      // The clone lets go of the text, which a slice of it would hold in memory.
      this.gists.set(first, structuredClone(this.gistOf(first, record, text, frame)));
    }
  }

  private keep(place: Place, record: CaptureRecord, text: string, span: JsonSpan = JsonSpan.of(text)): Loaded {
    const loaded = { record, text, span };
    if (place.length > LARGE_RECORD_BYTES) this.kept.set(place.offset, loaded);
    else if (this.recent.unshift({ offset: place.offset, loaded }) > RECENT_RECORDS) this.recent.pop();
    if (this.kept.size > KEPT_LARGE_RECORDS) this.kept.delete(this.kept.keys().next().value!);
    return loaded;
  }

  private gistOf(entry: number, record: CaptureRecord, text: string, frame: Frame | undefined): Gist {
    const { entries, rows } = this.timeline;
    const part = entries.part.get(entry);
    const message = frame?.messages[part];
    if (record.kind === 'http') {
      const { url, purpose } = asObject(record.data);
      return { summary: summary(asString(url)?.replace(/^\w+:\/\/[^/]+/, '') ?? text, asString(purpose)) };
    }
    if (record.event === 'app') return { summary: summariseAppEvent(text), event: record.event };
    if (!message) return { summary: summary(withoutColours(text.slice(0, 1000))), event: record.event };
    return {
      summary: summariseMessage(message, text, part, rows.methodOf(entries.row.get(entry))),
      flaw: message.flaw,
    };
  }
}
