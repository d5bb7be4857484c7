/** Finds the rows whose records or note hold a text. It reads the file in order, a slice at a time. */
import { Column } from '../../../shared/capture/column.ts';
import { parseRecord } from '../../../shared/capture/record.ts';
import { spellingsOf } from '../../../shared/json/spellings.ts';
import { type CaptureReader, textOf } from '../capture/reader.ts';

const SLICE_BYTES = 100_000;
const MAX_PLAIN_LETTERS = 24;
/** Room for that many letters, however they are escaped. */
const OVERLAP_BYTES = 1000;
const RAW_FIELD = ',"raw":"';

/** A quote inside a string is escaped, so a comma and a quote begin a field. A match just after a backslash may be part of an escape. */
function isInPayload(slice: string, start: number, at: number): boolean {
  const field = slice.lastIndexOf(',"', at);
  if (field < start || !slice.startsWith(RAW_FIELD, field) || at < field + RAW_FIELD.length) return false;
  for (let before = at - 5; before < at; before++)
    if (slice[before] === '\\' && (before === at - 1 || slice[before + 1] === 'u')) return false;
  return true;
}

const casesOf = (char: string): string[] => [...new Set([char, char.toLowerCase(), char.toUpperCase()])];

/** A letter as it may stand in the file, read one byte a character: in UTF-8, in JSON's escapes, or as in a URL. */
function inFile(char: string): string {
  if (char < '\x80') return `[${casesOf(char).join('')}]`;
  // The file doubles each backslash of the payload.
  return `(?:${casesOf(char).map(spellingsOf).join('|').replaceAll('{1,7}', '{1,14}')})`;
}

export class TextSearch {
  private readonly hits = new Column(Uint8Array);
  private searched = 0;
  /** The latest candidate is the whole text. */
  private isCandidateSure = false;
  private readonly exact: RegExp;
  /** The longest word of the text, to pass over most records without parsing them. */
  private readonly plain: RegExp | undefined;
  /** The text is all plain, so that finding that part may settle it. */
  private readonly isPlain: boolean;
  private readonly plainBytes: number;

  constructor(
    private readonly reader: CaptureReader,
    text: string,
  ) {
    // An escaped letter has its case in its digits, which the i flag cannot fold.
    const cases = (char: string): string => casesOf(char).map(spellingsOf).join('|');
    this.exact = new RegExp(
      Array.from(text, (char) => (/[a-z\d]/i.test(char) ? char : `(?:${cases(char)})`)).join(''),
      'i',
    );
    const [longest = ''] = (text.match(/[\p{L}\p{N}]+/gu) ?? []).toSorted(
      (a, b) => Buffer.byteLength(b) - Buffer.byteLength(a),
    );
    const letters = Array.from(longest).slice(0, MAX_PLAIN_LETTERS);
    this.plainBytes = Buffer.byteLength(letters.join(''));
    this.isPlain = letters.join('') === text;
    // The i flag is quicker than classes, but would fold the bytes of UTF-8 too.
    const [pattern, flags] =
      this.plainBytes === letters.length ? [letters.join(''), 'gi'] : [letters.map(inFile).join(''), 'g'];
    this.plain = longest ? new RegExp(`${pattern}|"base64"`, flags) : undefined;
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
    const { byRow } = this.reader.timeline.notes;
    const note = byRow.size > 0 ? byRow.get(row) : undefined;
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
    if (first === last && entries.length.get(first) > SLICE_BYTES) return this.checkLarge(first);

    const bytes = this.reader.file.peek({ offset: base, length: endOf(last) - base });
    // One byte a character keeps the offsets true.
    const slice = bytes.toString('latin1');
    let candidate = -1;
    for (let entry = first; entry <= last; entry++) {
      const start = entries.offset.get(entry) - base;
      if (candidate < start) candidate = this.nextCandidate(slice, start);
      if (candidate === Infinity) break;
      const end = endOf(entry) - base;
      if (candidate >= end) continue;
      if (this.isCandidateSure && isInPayload(slice, start, candidate)) this.hits.set(entries.row.get(entry), 1);
      else this.check(entry, slice.slice(start, end));
    }
  }

  /** Read in pieces, since parsing it would take ten times as long. */
  private checkLarge(entry: number): void {
    const { file, timeline } = this.reader;
    const { offset, length } = timeline.entries.placeOf(entry);
    const pieceAt = (at: number): string =>
      file.peek({ offset: offset + at, length: Math.min(SLICE_BYTES, length - at) }).toString('latin1');
    for (let at = 0; at < length; at += SLICE_BYTES - OVERLAP_BYTES) {
      const piece = pieceAt(at);
      const candidate = this.nextCandidate(piece, 0);
      if (candidate === Infinity) continue;
      // In a later piece, a match with no field before it is still inside the payload, which is all that is large.
      const known = at === 0 || !pieceAt(0).includes(RAW_FIELD) ? '' : RAW_FIELD;
      const isSure =
        this.isCandidateSure && (at === 0 || candidate > 5) && isInPayload(known + piece, 0, known.length + candidate);
      return isSure ? this.hits.set(timeline.entries.row.get(entry), 1) : this.check(entry);
    }
  }

  private nextCandidate(slice: string, from: number): number {
    if (!this.plain) return from;
    this.plain.lastIndex = from;
    if (!this.plain.test(slice)) return Infinity;
    const end = this.plain.lastIndex;
    const isBinary = slice[end - 1] === '"';
    this.isCandidateSure = this.isPlain && !isBinary;
    // Asking for the match itself would cost more than finding it. An escaped one only starts earlier.
    return isBinary ? end - 1 : end - this.plainBytes;
  }

  private check(entry: number, line?: string): void {
    const row = this.reader.timeline.entries.row.get(entry);
    if (this.hits.get(row) === 1) return;
    const record = line && parseRecord(Buffer.from(line, 'latin1').toString());
    if (this.exact.test(record ? textOf(record) : this.reader.load(entry).text)) this.hits.set(row, 1);
  }
}
