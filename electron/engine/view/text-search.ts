/** Finds the rows whose records or note hold a text. It reads the file in order, a slice at a time. */
import { Column } from '../../../shared/capture/column.ts';
import { parseRecord } from '../../../shared/capture/record.ts';
import { spellingsOf } from '../../../shared/json/spellings.ts';
import { type CaptureReader, textOf } from '../capture/reader.ts';

const SLICE_BYTES = 1_000_000;

export class TextSearch {
  private readonly hits = new Column(Uint8Array);
  private searched = 0;
  private readonly exact: RegExp;
  /** A part of the text that no serialiser escapes, to pass over most records without parsing them. */
  private readonly plain: RegExp | undefined;

  constructor(
    private readonly reader: CaptureReader,
    text: string,
  ) {
    // An escaped letter has its case in its digits, which the i flag cannot fold.
    const cases = (char: string): string =>
      [...new Set([char, char.toLowerCase(), char.toUpperCase()])].map(spellingsOf).join('|');
    this.exact = new RegExp(
      Array.from(text, (char) => (/[a-z\d]/i.test(char) ? char : `(?:${cases(char)})`)).join(''),
      'i',
    );
    const longest = text.match(/[a-z\d]+/gi)?.toSorted((a, b) => b.length - a.length)[0];
    this.plain = longest ? new RegExp(`${longest}|"base64"`, 'gi') : undefined;
  }

  get isDone(): boolean {
    return this.searched === this.reader.timeline.entries.count;
  }

  get progress(): number {
    return this.isDone ? 1 : this.searched / this.reader.timeline.entries.count;
  }

  /** Whether the row is known to match. */
  has(row: number): boolean {
    if (this.hits.get(row) === 1) return true;
    const note = this.reader.timeline.notes.byRow.get(row);
    return note !== undefined && this.exact.test(note);
  }

  /** Whether the search has got as far as the row, so that a miss means something. */
  hasReached(row: number): boolean {
    return this.reader.timeline.rows.last.get(row) < this.searched;
  }

  advance(): void {
    if (this.isDone) return;
    const { entries } = this.reader.timeline;
    const endOf = (entry: number): number => entries.offset.get(entry) + entries.length.get(entry);
    const first = this.searched;
    const base = entries.offset.get(first);
    let last = first;
    while (last + 1 < entries.count && endOf(last + 1) - base < SLICE_BYTES) last++;
    this.searched = last + 1;
    if (first === last) return this.check(first);

    const bytes = this.reader.file.read({ offset: base, length: endOf(last) - base });
    // One byte a character keeps the offsets true.
    const slice = bytes.toString('latin1');
    let candidate = -1;
    for (let entry = first; entry <= last; entry++) {
      const start = entries.offset.get(entry) - base;
      if (candidate < start) candidate = this.nextCandidate(slice, start);
      if (candidate < endOf(entry) - base) this.check(entry, bytes.subarray(start, endOf(entry) - base));
    }
  }

  private nextCandidate(slice: string, from: number): number {
    if (!this.plain) return from;
    this.plain.lastIndex = from;
    return this.plain.exec(slice)?.index ?? Infinity;
  }

  private check(entry: number, line?: Buffer): void {
    const row = this.reader.timeline.entries.row.get(entry);
    if (this.hits.get(row) === 1) return;
    const record = line && parseRecord(line.toString());
    if (this.exact.test(record ? textOf(record) : this.reader.load(entry).text)) this.hits.set(row, 1);
  }
}
