/** The index of a capture: where each record lies in the file, and which row shows it. No payloads. */
import { Column, Names } from './column.ts';
import { type Side, SIDES } from './record.ts';

export const NONE = -1;

export const ROW_KINDS = [
  'request',
  'notification',
  'progress',
  'reply',
  'invalid',
  'noise',
  'stderr',
  'event',
  'http',
] as const;
export type RowKind = (typeof ROW_KINDS)[number];

export const STATUSES = [
  '',
  'waiting',
  'ok',
  'error',
  'tool error',
  'declined',
  'cancelled',
  'timed out',
  'no reply',
  'late',
  'needs input',
  'working',
  'listening',
] as const;
export type Status = (typeof STATUSES)[number];

export interface Place {
  offset: number;
  length: number;
}

/** An entry is a record, or one message of a record that holds a batch. */
export class EntryTable {
  count = 0;
  readonly offset = new Column(Float64Array);
  readonly length = new Column(Int32Array);
  readonly time = new Column(Float64Array);
  readonly from = new Column(Uint8Array);
  readonly part = new Column(Int32Array);
  readonly exchange = new Column(Int32Array);
  readonly row = new Column(Int32Array);
  /** The next entry of the same row, or zero after the last. */
  readonly next = new Column(Int32Array);

  add(place: Place, time: number, from: Side, part: number, exchange?: number): number {
    const entry = this.count++;
    this.offset.set(entry, place.offset);
    this.length.set(entry, place.length);
    this.time.set(entry, time);
    this.from.set(entry, SIDES.indexOf(from));
    if (exchange) this.exchange.set(entry, exchange);
    if (part > 0) this.part.set(entry, part);
    return entry;
  }

  sideOf(entry: number): Side {
    return SIDES[this.from.get(entry)]!;
  }

  placeOf(entry: number): Place {
    return { offset: this.offset.get(entry), length: this.length.get(entry) };
  }
}

export class RowTable {
  count = 0;
  readonly methods = new Names();
  readonly tools = new Names();
  readonly subjects = new Names();
  /** Rows as they are shown: by time, but each nested row under its parent. */
  readonly order = new Column(Int32Array);
  readonly first = new Column(Int32Array);
  readonly last = new Column(Int32Array);
  readonly entryCount = new Column(Int32Array);
  readonly parent = new Column(Int32Array);
  readonly method = new Column(Int32Array);
  readonly tool = new Column(Int32Array);
  readonly size = new Column(Float64Array);
  /** Of its first record alone. */
  readonly firstSize = new Column(Float64Array);
  /** The same number for all rows of one `conn`. */
  readonly connection = new Column(Int32Array);
  /** How long a request took; NONE while it has not ended, and for other rows. */
  readonly duration = new Column(Float64Array);
  /** A bit for each of PROBLEM_IDS. */
  readonly problems = new Column(Int32Array);
  readonly httpStatus = new Column(Uint16Array);
  /** What a request is about: a tool, a prompt or a URI. Numbered in `subjects`. */
  readonly subject = new Column(Int32Array);
  /** The row with a request's latest progress, or zero. */
  readonly progress = new Column(Int32Array);
  private requestCount = 0;
  private readonly requests = new Column(Int32Array);
  private readonly kind = new Column(Uint8Array);
  private readonly status = new Column(Uint8Array);

  constructor(readonly entries: EntryTable) {}

  add(entry: number, size: number, kind: RowKind, method?: string, parent: number = NONE): number {
    const row = this.count++;
    this.first.set(row, entry);
    this.firstSize.set(row, size);
    this.kind.set(row, ROW_KINDS.indexOf(kind));
    this.method.set(row, this.methods.numberOf(method));
    this.parent.set(row, parent);
    this.duration.set(row, NONE);
    if (parent !== NONE) this.tool.set(row, this.tool.get(parent));
    if (kind === 'request') this.requests.set(this.requestCount++, row);
    if (kind === 'progress') this.progress.set(parent, row);
    this.order.insert(this.placeUnder(parent, row), row, row);
    this.attach(row, entry, size);
    return row;
  }

  attach(row: number, entry: number, size: number): void {
    if (this.first.get(row) !== entry) this.entries.next.set(this.last.get(row), entry);
    this.entries.row.set(entry, row);
    this.last.set(row, entry);
    this.entryCount.set(row, this.entryCount.get(row) + 1);
    this.size.set(row, this.size.get(row) + size);
  }

  /** Newest first, without a walk over the notifications between them. */
  *latestRequests(): Generator<number> {
    for (let nth = this.requestCount - 1; nth >= 0; nth--) yield this.requests.get(nth);
  }

  /** The row's nth entry, from zero. */
  entryOf(row: number, nth: number): number {
    if (nth >= this.entryCount.get(row) - 1) return this.last.get(row);
    let entry = this.first.get(row);
    for (let step = 0; step < nth; step++) entry = this.entries.next.get(entry);
    return entry;
  }

  kindOf(row: number): RowKind {
    return ROW_KINDS[this.kind.get(row)]!;
  }

  statusOf(row: number): Status {
    return STATUSES[this.status.get(row)]!;
  }

  setStatus(row: number, status: Status): void {
    this.status.set(row, STATUSES.indexOf(status));
  }

  methodOf(row: number): string {
    return this.methods.all[this.method.get(row)]!;
  }

  toolOf(row: number): string {
    return this.tools.all[this.tool.get(row)]!;
  }

  startOf(row: number): number {
    return this.entries.time.get(this.first.get(row));
  }

  sideOf(row: number): Side {
    return this.entries.sideOf(this.first.get(row));
  }

  /** Rows nest one level deep, so a row under a nested one goes under its parent. */
  rootOf(row: number): number {
    const parent = this.parent.get(row);
    return parent === NONE ? row : parent;
  }

  private placeUnder(parent: number, length: number): number {
    if (parent === NONE) return length;
    let position = length;
    const belongs = (row: number): boolean => row === parent || this.parent.get(row) === parent;
    while (position > 0 && !belongs(this.order.get(position - 1))) position--;
    return position;
  }
}

/** The request has not come to its end. */
export const isOpen = (status: Status): boolean =>
  status === 'waiting' || status === 'working' || status === 'needs input';
