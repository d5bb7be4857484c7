/** Pairs records into rows. Live and saved captures both come through `add`. */
import { appLabelOf } from '../apps/event.ts';
import { isReply } from '../breakpoints/frame-filter.ts';
import { type Intervention, Interventions } from '../breakpoints/interventions.ts';
import { asArray, asObject, asString } from '../json/value.ts';
import { missingModernFields } from '../protocol/calls.ts';
import { isOptionalList, listOfMethod, problemsOf } from '../protocol/catalog.ts';
import type { Frame, Message } from '../protocol/message.ts';
import { META, MODERN_ERROR_CODES, PROBE_COMPLAINT } from '../protocol/revisions.ts';
import { Names } from './column.ts';
import { FollowUps, statusOfResult } from './follow-ups.ts';
import { Connection, type Key, keyOf, keyOfValue, type OpenRequest, opposite } from './pairing.ts';
import { bitOf, type ProblemId } from './problems.ts';
import { type CaptureRecord, isAnnotation, isFailure, isPartial, SIDES } from './record.ts';
import { RowNotes } from './row-notes.ts';
import { SessionTracker } from './session.ts';
import { EntryTable, NONE, type Place, RowTable, type Status } from './tables.ts';

export interface Incoming {
  record: CaptureRecord;
  place: Place;
  /** Bytes that crossed the wire. */
  size: number;
  frame?: Frame;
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
    if (!frame)
      return record.kind === 'http' ? this.addHttp(incoming, connection) : this.addOther(incoming, connection);

    this.totals.frames++;
    frame.messages.forEach((message, part) => {
      const entry = this.entries.add(place, record.t, record.from, part, record.exchange);
      const row = this.addMessage(message, entry, part === 0 ? size : 0, record, connection);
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
      return this.addMessage(message!, entry, size, { ...record, from }, connection);
    this.interventions.replaceRequest(one, entry, message);
    return one.row;
  }

  private addHttp({ record, place, size }: Incoming, connection: Connection): void {
    const { rows } = this;
    const entry = this.entries.add(place, record.t, record.from, 0, record.exchange);
    const data = asObject(record.data);
    let exchange = connection.exchanges.get(record.exchange);
    if (exchange) this.entries.row.set(entry, exchange.row);
    else {
      // A redirect, a retry or a resumed stream goes under the exchange that it continues.
      const earlier = typeof data.of === 'number' ? connection.exchanges.get(data.of) : undefined;
      const row = rows.add(
        entry,
        size,
        'http',
        `HTTP ${/^[A-Z]+/.exec(record.raw ?? '')?.[0] ?? ''}`,
        earlier && rows.rootOf(earlier.row),
      );
      rows.setStatus(row, 'waiting');
      connection.exchanges.set(
        record.exchange,
        (exchange = {
          row,
          requestKey: earlier?.requestKey,
          isOptional: data.optional === true || rows.methodOf(rows.rootOf(row)) === 'server/discover',
        }),
      );
    }
    const { row } = exchange;
    const status = record.part === 'head' && record.from === 'server' ? Number(data.status) : undefined;
    if (status) rows.httpStatus.set(row, status);
    const failed = record.part === 'error' || status! >= 400;
    if (rows.kindOf(row) === 'http' && rows.statusOf(row) === 'waiting' && (status || failed)) {
      rows.setStatus(row, !failed ? 'ok' : exchange.isOptional ? 'declined' : 'error');
      rows.duration.set(row, record.t - rows.startOf(row));
    } else if (failed && rows.kindOf(row) === 'notification' && status !== 401) rows.setStatus(row, 'error');
    this.session.observe(record, row, entry);
  }

  private addOther({ record, place, size }: Incoming, connection: Connection): void {
    const entry = this.entries.add(place, record.t, record.from, 0, record.exchange);
    const kind =
      record.kind === 'frame' || record.kind === 'noise' ? 'noise' : record.kind === 'stderr' ? 'stderr' : 'event';
    if (kind === 'stderr' && this.foldsUnderProbe(record, entry, size, connection)) return;
    const data = asObject(record.data);
    // A request that Tapline withdrew was not given up on, so this reads and folds as a cancellation does.
    const withdrawn = data.cancelled ? connection.open.get(keyOf('client', asString(data.id)))?.[0] : undefined;
    const row = withdrawn
      ? this.rows.add(entry, size, kind, 'cancelled', this.rows.rootOf(withdrawn.row))
      : this.rows.add(entry, size, kind, record.event === 'app' ? appLabelOf(record.raw ?? '') : undefined);
    if (kind === 'noise')
      this.flag(row, record.from === 'client' ? 'clientNoise' : record.exchange ? 'streamNoise' : 'noise');
    if (isFailure(record)) this.flag(row, 'failure');
    if (record.event === 'warning') this.flag(row, 'warning');
    if (record.event === 'timeout' || record.event === 'unanswered' || (record.event === 'breakpoint' && data.id)) {
      const status = data.attempt
        ? 'declined'
        : data.cancelled
          ? 'cancelled'
          : record.event === 'timeout'
            ? 'timed out'
            : 'no reply';
      this.giveUp(connection, keyOf('client', asString(data.id)), status, record.t);
      this.followUps.abandon(record.conn, asString(data.id), status, record.t);
    }
    if (record.event === 'exit' || record.event === 'disconnect') {
      for (const key of connection.open.keys()) this.giveUp(connection, key, 'no reply', record.t, !isFailure(record));
      this.followUps.abandon(record.conn, undefined, 'no reply', record.t);
      this.connections.delete(record.conn);
    }
    this.session.observe(record, row, entry);
  }

  /** Some servers log a hundred lines about the probe, which would bury their own. */
  private foldsUnderProbe(
    { t, raw = '' }: CaptureRecord,
    entry: number,
    size: number,
    connection: Connection,
  ): boolean {
    const probe = this.session.probeOpenAt(t);
    if (probe === undefined || (connection.complaint === undefined && !PROBE_COMPLAINT.test(raw))) return false;
    if (connection.complaint === undefined)
      connection.complaint = this.rows.add(entry, size, 'stderr', undefined, probe);
    else this.rows.attach(connection.complaint, entry, size);
    return true;
  }

  private addMessage(
    message: Message,
    entry: number,
    size: number,
    record: CaptureRecord,
    connection: Connection,
  ): number {
    switch (message.type) {
      case 'request':
        return this.addRequest(message, entry, size, record, connection);
      case 'notification':
        return this.addNotification(message, entry, size, record, connection);
      case 'invalid':
        return this.rows.add(entry, size, 'invalid');
      default:
        return this.addReply(message, entry, size, record, connection);
    }
  }

  /** The call that a server's request belongs to. stdio does not say, so there it nests only when there is no doubt. */
  private causeOf(request: Message, record: CaptureRecord, connection: Connection): number | undefined {
    const exchange = connection.exchanges.get(record.exchange);
    if (exchange?.requestKey) return this.rows.rootOf(exchange.row);
    const [only] = request.method !== 'ping' && connection.working.size === 1 ? connection.working : [];
    return only === undefined ? undefined : this.rows.rootOf(only);
  }

  private addRequest(
    message: Message,
    entry: number,
    size: number,
    record: CaptureRecord,
    connection: Connection,
  ): number {
    const { rows } = this;
    const { from } = record;
    const parent =
      this.followUps.parentOf(record, message) ??
      (from === 'server' ? this.causeOf(message, record, connection) : undefined);
    const row = rows.add(entry, size, 'request', message.method, parent);
    const isStream = message.method === 'subscriptions/listen';
    rows.setStatus(row, isStream ? 'listening' : 'waiting');
    const subject = asString(message.body.name) ?? asString(message.body.uri);
    if (subject !== undefined) rows.subject.set(row, rows.subjects.numberOf(subject));
    if (message.method === 'tools/call') rows.tool.set(row, rows.tools.numberOf(subject));
    if (from === 'client') {
      if (!isStream) connection.working.add(row);
      connection.isModern = META.protocolVersion in asObject(message.body._meta);
    }

    const request: OpenRequest = { row, progressRow: NONE };
    const token = asObject(message.body._meta).progressToken;
    if (token !== undefined) connection.byProgressToken.set((request.progressKey = keyOfValue(from, token)), request);
    const key = keyOf(from, message.id);
    const sameId = connection.open.get(key);
    if (sameId) {
      sameId.push(request);
      this.flag(row, 'reusedId');
    } else connection.open.set(key, [request]);
    return row;
  }

  private addNotification(
    message: Message,
    entry: number,
    size: number,
    record: CaptureRecord,
    connection: Connection,
  ): number {
    const { rows } = this;
    if (message.method === 'notifications/progress') {
      const request = connection.byProgressToken.get(keyOfValue(opposite(record.from), message.body.progressToken));
      if (request) {
        if (request.progressRow === NONE)
          request.progressRow = rows.add(entry, size, 'progress', message.method, rows.rootOf(request.row));
        else rows.attach(request.progressRow, entry, size);
        return request.progressRow;
      }
    }
    if (message.method === 'notifications/cancelled') {
      const key = keyOfValue(record.from, message.body.requestId);
      const request = connection.open.get(key)?.[0];
      this.giveUp(connection, key, 'cancelled', record.t);
      if (request) return rows.add(entry, size, 'notification', message.method, rows.rootOf(request.row));
    }
    return rows.add(entry, size, 'notification', message.method, this.followUps.parentOf(record, message));
  }

  private addReply(
    message: Message,
    entry: number,
    size: number,
    record: CaptureRecord,
    connection: Connection,
  ): number {
    const { rows } = this;
    const ownKey = keyOf(opposite(record.from), message.id);
    // An HTTP response answers its own request, even when the server could not read the id.
    const carried =
      message.type === 'error' && record.from === 'server'
        ? connection.exchanges.get(record.exchange)?.requestKey
        : undefined;
    const key = connection.open.has(ownKey) ? ownKey : (carried ?? ownKey);
    const sameId = connection.open.get(key);
    const request = sameId?.shift();
    if (!request) {
      const row = rows.add(entry, size, 'reply');
      if (message.type === 'error') rows.setStatus(row, 'error');
      // An error without an id is how a server says that it could not read a frame.
      if (message.id !== undefined) this.flag(row, 'orphan');
      return row;
    }
    const { row } = request;
    if (sameId!.length === 0) connection.open.delete(key);
    if (request.progressKey) connection.byProgressToken.delete(request.progressKey);
    connection.working.delete(row);
    rows.attach(row, entry, size);
    rows.duration.set(row, record.t - rows.startOf(row));
    rows.setStatus(
      row,
      rows.statusOf(row) === 'waiting' || rows.methodOf(row) === 'subscriptions/listen'
        ? statusOfReply(rows.methodOf(row), message)
        : 'late',
    );
    if (record.from === 'server') this.followUps.observeReply(record, row, entry, message);
    if (isPartial(record)) return row;
    if (
      connection.isModern &&
      record.from === 'server' &&
      rows.statusOf(row) === 'ok' &&
      missingModernFields(rows.methodOf(row), message.body).length > 0
    )
      this.flag(row, 'incomplete');

    const list = message.type === 'result' ? listOfMethod(rows.methodOf(row)) : undefined;
    if (
      list &&
      (!Array.isArray(message.body[list]) ||
        asArray(message.body[list]).some((item) => problemsOf(list, item).length > 0))
    ) {
      this.flag(row, 'badEntry');
    }
    return row;
  }

  /** The request stays open, so that a late reply still finds its row. */
  private giveUp(connection: Connection, key: Key, status: Status, time: number, isOrderly: boolean = false): void {
    const { rows } = this;
    for (const { row } of connection.open.get(key) ?? []) {
      if (rows.statusOf(row) === 'listening') rows.setStatus(row, isOrderly ? 'cancelled' : status);
      if (rows.statusOf(row) !== 'waiting') continue;
      // A probe that was stopped for want of a token has said nothing about the era.
      const isDeclined = rows.methodOf(row) === 'server/discover' && ![401, 403].includes(rows.httpStatus.get(row));
      rows.setStatus(row, status === 'no reply' && isDeclined ? 'declined' : status);
      rows.duration.set(row, time - rows.startOf(row));
      connection.working.delete(row);
      this.followUps.observeEnd(row, status, time);
    }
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

function statusOfReply(method: string, reply: Message): Status {
  if (method === 'server/discover') {
    const isModern = Array.isArray(reply.body.supportedVersions) || MODERN_ERROR_CODES.includes(reply.body.code);
    if (!isModern) return 'declined';
  }
  if (reply.type === 'error') return isOptionalList(method, reply.body) ? 'declined' : 'error';
  return statusOfResult(reply.body);
}
