/** Pairs records into rows. Live and saved captures both come through `add`. */
import { appLabelOf } from '../apps/event.ts';
import { type Intervention, Interventions } from '../breakpoints/interventions.ts';
import { asObject, asString } from '../json/value.ts';
import { type Frame, isReply } from '../protocol/message.ts';
import { PROBE_COMPLAINT } from '../protocol/revisions.ts';
import { Names } from './column.ts';
import { FollowUps } from './follow-ups.ts';
import { addHttp } from './http-rows.ts';
import { MessageRows } from './message-rows.ts';
import { type Arrival, Connection, keyOf, opposite } from './pairing.ts';
import { bitOf, type ProblemId } from './problems.ts';
import { type CaptureRecord, isAnnotation, isFailure, isPartial, SIDES } from './record.ts';
import { RowNotes } from './row-notes.ts';
import { SessionTracker } from './session.ts';
import { EntryTable, type Place, type RowKind, RowTable, type Status } from './tables.ts';

export interface Incoming {
  record: CaptureRecord;
  place: Place;
  /** Bytes that crossed the wire. */
  size: number;
  frame?: Frame;
}

/** Of a record that holds no message. */
function rowKindOf({ kind }: CaptureRecord): RowKind {
  if (kind === 'frame' || kind === 'noise') return 'noise';
  return kind === 'stderr' ? 'stderr' : 'event';
}

function problemOfNoise({ from, exchange }: CaptureRecord): ProblemId {
  if (from === 'client') return 'clientNoise';
  return exchange ? 'streamNoise' : 'noise';
}

function statusOfGivingUp({ event, data }: CaptureRecord): Status {
  const { attempt, cancelled } = asObject(data);
  if (attempt) return 'declined';
  if (cancelled) return 'cancelled';
  return event === 'timeout' ? 'timed out' : 'no reply';
}

export class Timeline {
  readonly entries = new EntryTable();
  readonly rows = new RowTable(this.entries);
  readonly followUps = new FollowUps(this.rows);
  readonly session = new SessionTracker(this.rows);
  readonly notes = new RowNotes(this.rows);
  readonly interventions = new Interventions(this.rows);
  /** How many rows have each problem, and the first of them. */
  readonly problems = new Map<ProblemId, { count: number; row: number }>();
  readonly totals = { frames: 0, bytes: 0, end: 0 };
  private readonly messages = new MessageRows(this.rows, this.followUps, (row, id) => this.flag(row, id));
  private readonly connections = new Map<number | undefined, Connection>();
  private readonly connectionNames = new Names();

  add(incoming: Incoming): void {
    const { record } = incoming;
    if (isAnnotation(record)) return this.notes.add(record);
    let connection = this.connections.get(record.conn);
    if (!connection)
      this.connections.set(record.conn, (connection = new Connection(this.connectionNames.numberOf(`${record.conn}`))));
    const firstRow = this.rows.count;
    this.addTraffic(incoming, connection);
    for (let row = firstRow; row < this.rows.count; row++) this.rows.connection.set(row, connection.number);
  }

  private addTraffic(incoming: Incoming, connection: Connection): void {
    const { record, place, size, frame } = incoming;
    this.totals.end = Math.max(this.totals.end, record.t);
    this.totals.bytes += size;
    if (record.from === 'tapline' && record.data?.caught !== undefined)
      return this.addIntervention(incoming, connection);
    if (!frame) {
      const entry = this.entries.add(place, record.t, record.from, 0, record.exchange);
      const arrival = { record, entry, size, connection };
      if (record.kind === 'http') this.session.observe(record, addHttp(this.rows, arrival), entry);
      else if (record.kind !== 'stderr' || !this.foldsUnderProbe(arrival)) this.addOther(arrival);
      return;
    }

    this.totals.frames++;
    frame.messages.forEach((message, part) => {
      const entry = this.entries.add(place, record.t, record.from, part, record.exchange);
      const row = this.messages.add(message, { record, entry, size: part === 0 ? size : 0, connection });
      this.interventions.remember(entry, message, size);
      if (record.from === 'client' && record.exchange && part === 0) {
        connection.exchanges.set(record.exchange, {
          row,
          requestKey: message.type === 'request' ? keyOf('client', message.id) : undefined,
        });
      }
      if (message.flaw) this.flag(row, 'invalid');
      if (frame.tooDeep) this.flag(row, 'tooDeep');
      if (record.base64 !== undefined) this.flag(row, 'encoding');
      if (record.raw?.charCodeAt(0) === 0xfeff) this.flag(row, 'bom');
      if (record.end !== undefined && record.end !== '\n') this.flag(row, record.end === '' ? 'unterminated' : 'crlf');
      this.session.observe(record, row, entry, message);
    });
  }

  addUnreadable(place: Place): void {
    const entry = this.entries.add(place, this.totals.end, 'tapline', 0);
    this.flag(this.rows.add(entry, place.length, 'invalid'), 'unreadable');
  }

  private addIntervention(incoming: Incoming, connection: Connection): void {
    const { record, place } = incoming;
    const entry = this.entries.add(place, record.t, 'tapline', 0);
    const one = this.interventions.of(record);
    if (one && record.kind !== 'event') {
      one.substitute = entry;
      this.interventions.link(this.addSubstitute(incoming, entry, one, connection), one);
      if (one.withheld && this.rows.last.get(one.row) === entry) this.rows.duration.set(one.row, one.withheld.duration);
      // The call shows it as its reply, but rules must not take it for the server's.
      if (isPartial(record) && this.rows.first.get(this.entries.row.get(entry)) !== entry)
        this.entries.row.set(entry, one.eventRow);
      return;
    }
    const altered = this.interventions.addEvent(record, entry, connection);
    if (altered !== undefined) this.flag(altered, 'altered');
  }

  /** It counts as a frame of the side that it stands in for, but no flaw in it is held against that side. */
  private addSubstitute(
    { record, size, frame }: Incoming,
    entry: number,
    one: Intervention,
    connection: Connection,
  ): number {
    const from = record.data!.as === 'client' ? 'client' : 'server';
    const message = frame?.messages[0];
    const isRequest = message?.type === 'request';
    const isAwaited = message && isReply(message) && connection.open.has(keyOf(opposite(from), message.id));
    if (!isRequest && !isAwaited) return this.rows.add(entry, size, 'event', 'sent instead', this.rows.rootOf(one.row));
    this.entries.from.set(entry, SIDES.indexOf(from));
    if (!isRequest || one.type !== 'request' || message.id !== one.id || from !== one.from)
      return this.messages.add(message!, { record: { ...record, from }, entry, size, connection });
    this.interventions.replaceRequest(one, entry, message);
    return one.row;
  }

  private addOther({ record, entry, size, connection }: Arrival): void {
    const kind = rowKindOf(record);
    const data = asObject(record.data);
    // A request that Tapline withdrew was not given up on, so this reads and folds as a cancellation does.
    const withdrawn = data.cancelled ? connection.open.get(keyOf('client', asString(data.id)))?.[0] : undefined;
    const row = withdrawn
      ? this.rows.add(entry, size, kind, 'cancelled', this.rows.rootOf(withdrawn.row))
      : this.rows.add(entry, size, kind, record.event === 'app' ? appLabelOf(record.raw ?? '') : undefined);
    if (kind === 'noise') this.flag(row, problemOfNoise(record));
    if (isFailure(record)) this.flag(row, 'failure');
    if (record.event === 'warning') this.flag(row, 'warning');
    if (record.event === 'timeout' || record.event === 'unanswered' || (record.event === 'breakpoint' && data.id)) {
      const status = statusOfGivingUp(record);
      this.messages.giveUp(connection, keyOf('client', asString(data.id)), status, record.t);
      this.followUps.abandon(record.conn, asString(data.id), status, record.t);
    }
    if (record.event === 'exit' || record.event === 'disconnect') {
      for (const key of connection.open.keys())
        this.messages.giveUp(connection, key, 'no reply', record.t, !isFailure(record));
      this.followUps.abandon(record.conn, undefined, 'no reply', record.t);
      this.connections.delete(record.conn);
    }
    this.session.observe(record, row, entry);
  }

  /** Some servers log a hundred lines about the probe, which would bury their own. */
  private foldsUnderProbe({ record: { t, raw = '' }, entry, size, connection }: Arrival): boolean {
    const probe = this.session.probeOpenAt(t);
    if (probe === undefined || (connection.complaint === undefined && !PROBE_COMPLAINT.test(raw))) return false;
    if (connection.complaint === undefined)
      connection.complaint = this.rows.add(entry, size, 'stderr', undefined, probe);
    else this.rows.attach(connection.complaint, entry, size);
    return true;
  }

  private flag(row: number, id: ProblemId): void {
    const bits = this.rows.problems.get(row);
    if (bits & bitOf(id)) return;
    this.rows.problems.set(row, bits | bitOf(id));
    const seen = this.problems.get(id);
    if (seen) seen.count++;
    else this.problems.set(id, { count: 1, row });
  }
}
