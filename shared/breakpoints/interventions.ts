/**
 * Shows on the timeline what breakpoints and faults did. A call's row holds the request as it arrived at the other
 * side and the reply as it came back, and times only the peer. What never arrived is shown with its event.
 */
import { type Connection, keyOf, opposite } from '../capture/pairing.ts';
import type { CaptureRecord, Side } from '../capture/record.ts';
import { NONE, type RowTable, type Status } from '../capture/tables.ts';
import { asObject, asString } from '../json/value.ts';
import { type Message, subjectOf } from '../protocol/message.ts';

/** A `breakpoint` event's `action`, with the label of its row. */
export const ACTIONS = {
  hold: 'held',
  delay: 'delayed',
  forward: 'forwarded',
  edit: 'edited',
  drop: 'dropped',
  answer: 'answered',
  error: 'error injected',
  cut: 'cut short',
  disconnect: 'cut off',
} as const;
export type Action = keyof typeof ACTIONS;

export interface Intervention {
  /** The caught frame. */
  entry: number;
  row: number;
  from: Side;
  id?: string;
  type?: string;
  /** The row of the latest event about it. */
  eventRow: number;
  /** What went on in its place, or back to its sender. */
  substitute?: number;
  /** How a reply's row stood before the reply was withheld. */
  withheld?: { status: Status; duration: number };
}

/** A note shows this much of a frame. A longer original can be opened from the row of its event. */
export const NOTED_LENGTH = 2000;
/** An event follows its frame within one chunk of a pipe, which holds fewer than this. */
const RECENT = 4096;

export class Interventions {
  /** By the row of the frame, and by those of its events and its substitute. */
  readonly byRow = new Map<number, Set<Intervention>>();
  private readonly byNumber = new Map<string, Intervention>();
  private readonly unforwarded = new Map<string, Intervention>();
  private readonly caught = new Set<number>();
  private readonly names: (string | undefined)[] = [];
  private readonly sizes = new Float64Array(RECENT);

  constructor(private readonly rows: RowTable) {}

  remember(entry: number, { id, method }: Message, size: number): void {
    this.names[entry % RECENT] = id ?? method;
    this.sizes[entry % RECENT] = size;
  }

  /** What an event or a substitute is about. */
  of({ conn, data }: CaptureRecord): Intervention | undefined {
    return this.byNumber.get(`${conn} ${asObject(data).caught}`);
  }

  /** What was done to a row's frame of this type, unless it has gone on as it came. */
  on(row: number, type: 'request' | 'reply'): Intervention | undefined {
    return this.unforwarded.get(`${row} ${type}`);
  }

  link(row: number, one: Intervention): void {
    if (!this.byRow.get(row)?.add(one)) this.byRow.set(row, new Set([one]));
  }

  /** Gives the row of the frame that was altered, if one was. */
  addEvent(record: CaptureRecord, entry: number, connection: Connection): number | undefined {
    const { rows } = this;
    const action = asString(asObject(record.data).action) as Action;
    const one = this.of(record) ?? this.begin(record, entry, connection);
    const label = Object.hasOwn(ACTIONS, action) ? ACTIONS[action] : undefined;
    const row = rows.add(entry, 0, 'event', label, one && rows.rootOf(one.row));
    if (!one) return undefined;
    one.eventRow = row;
    if (action === 'hold' || action === 'delay') return undefined;
    if (action === 'forward') return void this.forward(one, record.t, connection);
    for (const linked of [one.row, row]) this.link(linked, one);
    if (one.type === 'request' && (action === 'answer' || action === 'error'))
      rows.entries.time.set(one.entry, record.t);
    const hasLeftItsRow = one.type === 'reply' || (one.type === 'request' && action === 'edit');
    if (hasLeftItsRow && rows.entries.length.get(one.entry) > NOTED_LENGTH) {
      rows.attach(row, one.entry, 0);
      // Rules still judge it as part of its call.
      rows.entries.row.set(one.entry, one.row);
    }
    return one.row;
  }

  /** The server's reply is to the edited request, so that one becomes the row's. */
  replaceRequest({ row }: Intervention, entry: number, { method, body }: Message): void {
    const { rows } = this;
    const subject = subjectOf(body);
    if (rows.last.get(row) === rows.first.get(row)) rows.last.set(row, entry);
    rows.first.set(row, entry);
    rows.entries.row.set(entry, row);
    rows.method.set(row, rows.methods.numberOf(method));
    rows.subject.set(row, rows.subjects.numberOf(subject));
    rows.tool.set(row, rows.tools.numberOf(method === 'tools/call' ? subject : undefined));
  }

  private begin(record: CaptureRecord, before: number, connection: Connection): Intervention | undefined {
    const data = asObject(record.data);
    const entry = this.find(data, before, connection);
    if (entry === undefined) return undefined;
    const row = this.rows.entries.row.get(entry);
    const [from, id, type] = [data.from as Side, asString(data.id), asString(data.type)];
    const one: Intervention = { entry, row, from, id, type, eventRow: NONE };
    this.caught.add(entry);
    this.unforwarded.set(`${row} ${type}`, one);
    this.byNumber.set(`${record.conn} ${data.caught}`, one);
    if (type === 'reply' && this.rows.kindOf(row) === 'request') this.withhold(one, connection);
    return one;
  }

  private find(data: Record<string, unknown>, before: number, connection: Connection): number | undefined {
    const { rows } = this;
    let likely: number | undefined;
    for (let entry = before - 1; entry >= Math.max(0, before - RECENT); entry--) {
      if (this.names[entry % RECENT] !== (data.id ?? data.method) || this.caught.has(entry)) continue;
      const row = rows.entries.row.get(entry);
      const isRequest = rows.kindOf(row) === 'request' && rows.first.get(row) === entry;
      const isFrame = !['event', 'stderr', 'noise', 'http'].includes(rows.kindOf(row));
      if (!isFrame || isRequest !== (data.type === 'request') || rows.entries.sideOf(entry) !== data.from) continue;
      if (rows.connection.get(row) !== connection.number) continue;
      // Only its size tells a notification from the others of its burst.
      if (data.id !== undefined || this.sizes[entry % RECENT] === data.size) return entry;
      likely ??= entry;
    }
    return likely;
  }

  private withhold(one: Intervention, connection: Connection): void {
    const { rows } = this;
    const { row } = one;
    one.withheld = { status: rows.statusOf(row), duration: rows.duration.get(row) };
    rows.last.set(row, rows.first.get(row));
    rows.entryCount.set(row, 1);
    if (one.withheld.status === 'late') return;
    rows.setStatus(row, 'waiting');
    rows.duration.set(row, NONE);
    connection.open.set(keyOf(opposite(one.from), one.id), [{ row, progressRow: NONE }]);
  }

  private forward({ row, entry, type, from, id, withheld }: Intervention, t: number, connection: Connection): void {
    const { rows } = this;
    this.unforwarded.delete(`${row} ${type}`);
    if (type === 'request' && rows.statusOf(row) === 'waiting') rows.entries.time.set(entry, t);
    if (!withheld) return;
    connection.open.delete(keyOf(opposite(from), id));
    rows.attach(row, entry, 0);
    rows.setStatus(row, rows.statusOf(row) === 'waiting' ? withheld.status : 'late');
    rows.duration.set(row, withheld.duration);
  }
}
