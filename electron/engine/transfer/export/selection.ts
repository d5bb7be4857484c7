/** The rows of a capture that are to be exported, read with their secrets masked. */
import { parseFilter } from '../../../../shared/capture/filter.ts';
import type { CaptureRecord } from '../../../../shared/capture/record.ts';
import { SecretScanner } from '../../../../shared/secrets/scanner.ts';
import { asDuration, parseInstant } from '../../../../shared/transfer/instants.ts';
import { CaptureReader } from '../../capture/reader.ts';
import { RowFilter } from '../../view/row-filter.ts';
import { inSlices, isSliceOver, pause } from '../../work/slices.ts';
import { maskRecord } from '../mask-record.ts';

/** Gives the export in pieces of any size. An empty one lets other work run. */
export type Exporter = (selection: Selection) => Iterable<string>;

/** JSON can hold half a character. URLs and Protocol Buffers cannot. */
export const wellFormed = (text: string): string => Buffer.from(text).toString();

export class Selection {
  readonly reader: CaptureReader;
  readonly scanner = new SecretScanner();
  /** What the format could not hold. */
  readonly notes: string[] = [];
  readonly headerLine: string;
  /** In milliseconds since 1970. */
  readonly start: number;
  rowCount = 0;
  private chosen = new Uint8Array();

  constructor(capture: string) {
    const { file, offset, header } = (this.reader = new CaptureReader(capture));
    this.headerLine = file.read({ offset: 0, length: offset }).toString().trim().split('\n').at(-1)!.trim();
    this.start = Math.max(0, Math.floor(parseInstant(header.started) ?? file.stat().mtimeMs));
  }

  get name(): string {
    return this.scanner.text(this.reader.header.name ?? 'server');
  }

  /** Secrets are learned from the whole capture: a row that is left out may name one that another row repeats. */
  async prepare(query: string): Promise<void> {
    const { reader, scanner } = this;
    const terms = parseFilter(query);
    const filter = new RowFilter(reader, terms);
    await inSlices(() => filter.advance());
    const { rows, entries } = reader.timeline;
    this.chosen = new Uint8Array(rows.count);
    this.rowCount = filter.count;
    for (let position = 0; position < this.rowCount; position++) this.chosen[filter.at(position)] = 1;

    if (reader.header.target) scanner.target(reader.header.target);
    scanner.text(this.headerLine);
    for (let entry = 0; entry < entries.count; entry++) {
      if (entries.part.get(entry) === 0) this.record(entry);
      if (isSliceOver()) await pause();
    }
    for (const note of reader.timeline.notes.byRow.values()) scanner.text(note);
    scanner.startMasking();
    if (reader.cutOff) this.notes.push('The capture is cut off in its last record, which is left out.');
  }

  *rows(): Generator<number> {
    for (let row = 0; row < this.chosen.length; row++) if (this.hasRow(row)) yield row;
  }

  hasRow(row: number): boolean {
    return this.chosen[row] === 1;
  }

  hasEntry(entry: number): boolean {
    return this.hasRow(this.reader.timeline.entries.row.get(entry));
  }

  record(entry: number): CaptureRecord {
    return maskRecord(this.reader.load(entry).record, this.scanner);
  }

  /** Any program may have written the capture, so a time that no format can hold reads as the start. */
  timeOf(entry: number): number {
    return asDuration(this.reader.timeline.entries.time.get(entry)) ?? 0;
  }
}
