/** The rows that match a filter, in the order they are shown. Kept up to date as the capture grows. */
import { compileFilter, type Term } from '../../../shared/capture/filter.ts';
import type { CaptureReader } from '../capture/reader.ts';
import { TextSearch } from './text-search.ts';

export class RowFilter {
  private readonly searches = new Map<string, TextSearch>();
  private matches: Int32Array | undefined;
  private room = new Int32Array();
  /** Entries and notes only ever add to this. */
  private matchedRevision = -1;

  /** Searches that the previous filter had under way carry on. */
  constructor(
    private readonly reader: CaptureReader,
    private readonly terms: Term[],
    previous?: RowFilter,
  ) {
    for (const term of terms) {
      if (term.field === 'text')
        this.searches.set(term.text, previous?.searches.get(term.text) ?? new TextSearch(reader, term.text));
    }
  }

  get isSearching(): boolean {
    return [...this.searches.values()].some((search) => !search.isDone);
  }

  /** From 0 to 1. */
  get progress(): number {
    return Math.min(1, ...Array.from(this.searches.values(), (search) => search.progress));
  }

  /** Searches one more slice. False when there is nothing more for now. */
  advance(): boolean {
    if (!this.isSearching) return false;
    for (const search of this.searches.values()) search.advance();
    this.matchedRevision = -1;
    return true;
  }

  get count(): number {
    return this.current()?.length ?? this.reader.timeline.rows.count;
  }

  at(position: number): number {
    return this.current()?.[position] ?? this.reader.timeline.rows.order.get(position);
  }

  positionOf(row: number): number {
    for (let position = this.count - 1; position >= 0; position--) if (this.at(position) === row) return position;
    return -1;
  }

  /** Undefined when every row matches. */
  private current(): Int32Array | undefined {
    const { rows, entries, notes } = this.reader.timeline;
    const revision = entries.count + notes.revision;
    if (this.terms.length === 0 || this.matchedRevision === revision) return this.matches;
    const test = compileFilter(
      this.terms,
      rows,
      (text, negated) => {
        const search = this.searches.get(text)!;
        // A row that has not been searched yet is left out either way.
        return negated ? (row) => search.has(row) || !search.hasReached(row) : (row) => search.has(row);
      },
      notes,
    );
    if (this.room.length < rows.count) this.room = new Int32Array(Math.ceil(rows.count * 1.1));
    const matches = this.room;
    let count = 0;
    for (let position = 0; position < rows.count; position++) {
      const row = rows.order.get(position);
      if (test(row)) matches[count++] = row;
    }
    this.matchedRevision = revision;
    return (this.matches = matches.subarray(0, count));
  }
}
