/**
 * The user's notes on rows. A note names its record by time, side, and place among those that share both,
 * since masking and editors change a line's bytes, offset and number.
 */
import { asObject } from '../json/value.ts';
import { isDamaged } from './problems.ts';
import { type CaptureRecord, eventLine, SIDES } from './record.ts';
import type { RowTable } from './tables.ts';

interface Anchor {
  t: number;
  from: unknown;
  nth: unknown;
}

const keyOf = ({ t, from, nth }: Anchor): string => `${t} ${from} ${nth}`;

export class RowNotes {
  /** Goes up with each note that is added, changed or removed. */
  revision = 0;
  private readonly placed = new Map<number, string>();
  /** Those read since the last question, so that one pass over the index places them all. */
  private readonly unplaced = new Map<string, { t: number; text: string }>();

  constructor(private readonly rows: RowTable) {}

  add({ t, event, raw = '', data }: CaptureRecord): void {
    if (event !== 'note') return;
    const { from, nth = 0 } = asObject(data);
    this.unplaced.set(keyOf({ t, from, nth }), { t, text: raw });
    this.revision++;
  }

  get byRow(): ReadonlyMap<number, string> {
    if (this.unplaced.size === 0) return this.placed;
    for (const [entry, anchor] of this.anchorsAt(new Set(Array.from(this.unplaced.values(), ({ t }) => t)))) {
      const text = this.unplaced.get(keyOf(anchor))?.text;
      const row = this.rows.entries.row.get(entry);
      if (text) this.placed.set(row, text);
      else if (text === '') this.placed.delete(row);
    }
    this.unplaced.clear();
    return this.placed;
  }

  /** The lines that put these notes on their rows, in a file that holds the rows which `isKept` accepts. */
  linesFor(notes: ReadonlyMap<number, string>, isKept?: (row: number) => boolean): string {
    const { rows } = this;
    const times = new Set(Array.from(notes.keys(), (row) => rows.startOf(row)));
    let lines = '';
    for (const [entry, { t, ...data }] of this.anchorsAt(times, isKept)) {
      const row = rows.entries.row.get(entry);
      if (notes.has(row) && rows.first.get(row) === entry) lines += eventLine(t, 'note', notes.get(row)!, data);
    }
    return lines;
  }

  private *anchorsAt(times: Set<number>, isKept?: (row: number) => boolean): Generator<[entry: number, Anchor]> {
    const { entries } = this.rows;
    const counts = new Map<string, number>();
    for (let entry = 0; entry < entries.count && times.size > 0; entry++) {
      const t = entries.time.get(entry);
      const row = entries.row.get(entry);
      if (!times.has(t) || isDamaged(this.rows, row) || isKept?.(row) === false) continue;
      const from = SIDES[entries.from.get(entry)]!;
      const nth = counts.get(t + from) ?? 0;
      counts.set(t + from, nth + 1);
      yield [entry, { t, from, nth }];
    }
  }
}
