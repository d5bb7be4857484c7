/** Pairs records into rows. Live and saved captures both come through `add`. */
import { asArray, asObject, asString } from '../json/value.ts';
import { isOptionalList, listOfMethod, problemsOf } from '../protocol/catalog.ts';
import type { Frame, Message } from '../protocol/message.ts';
import { MODERN_ERROR_CODES } from '../protocol/revisions.ts';
import { bitOf, type ProblemId } from './problems.ts';
import type { CaptureRecord, Side } from './record.ts';
import { SessionTracker } from './session.ts';
import { EntryTable, NONE, type Place, RowTable, type Status } from './tables.ts';

export interface Incoming {
  record: CaptureRecord;
  place: Place;
  /** Bytes that crossed the wire. */
  size: number;
  frame?: Frame;
}

interface OpenRequest {
  row: number;
  progressKey?: string;
  progressRow: number;
}

/** Requests are paired by connection, direction, and the id's type and value. */
class Connection {
  readonly open = new Map<string, OpenRequest[]>();
  readonly byProgressToken = new Map<string, OpenRequest>();
  /** The client's requests that the server is still working on. */
  readonly working = new Set<number>();
}

const opposite = (side: Side): Side => (side === 'client' ? 'server' : 'client');
const keyOf = (sender: Side, id: string | undefined): string => sender[0]! + id;

export class Timeline {
  readonly entries = new EntryTable();
  readonly rows = new RowTable(this.entries);
  readonly session = new SessionTracker(this.rows);
  /** How many rows have each problem, and the first of them. */
  readonly problems = new Map<ProblemId, { count: number; row: number }>();
  readonly totals = { frames: 0, bytes: 0, end: 0 };
  private readonly connections = new Map<number | undefined, Connection>();

  add(incoming: Incoming): void {
    const { record, place, size, frame } = incoming;
    let connection = this.connections.get(record.conn);
    if (!connection) this.connections.set(record.conn, (connection = new Connection()));
    this.totals.end = Math.max(this.totals.end, record.t);
    this.totals.bytes += size;
    if (!frame) return this.addOther(incoming, connection);

    this.totals.frames++;
    frame.messages.forEach((message, part) => {
      const entry = this.entries.add(place, record.t, record.from, part);
      const row = this.addMessage(message, entry, part === 0 ? size : 0, record, connection);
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

  private addOther({ record, place, size }: Incoming, connection: Connection): void {
    const entry = this.entries.add(place, record.t, record.from, 0);
    const kind =
      record.kind === 'frame' || record.kind === 'noise'
        ? 'noise'
        : record.kind === 'stderr' || record.kind === 'http'
          ? record.kind
          : 'event';
    const row = this.rows.add(entry, size, kind);
    const data = asObject(record.data);
    if (kind === 'noise') this.flag(row, 'noise');
    if (record.event === 'failure' || (record.event === 'exit' && data.unexpected === true)) this.flag(row, 'failure');
    if (record.event === 'warning') this.flag(row, 'warning');
    if (record.event === 'timeout') this.giveUp(connection, keyOf('client', asString(data.id)), 'timed out', record.t);
    if (record.event === 'exit') {
      for (const key of connection.open.keys()) this.giveUp(connection, key, 'no reply', record.t);
      this.connections.delete(record.conn);
    }
    this.session.observe(record, row, entry);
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
        return this.addRequest(message, entry, size, record.from, connection);
      case 'notification':
        return this.addNotification(message, entry, size, record, connection);
      case 'invalid':
        return this.rows.add(entry, size, 'invalid');
      default:
        return this.addReply(message, entry, size, record, connection);
    }
  }

  private addRequest(message: Message, entry: number, size: number, from: Side, connection: Connection): number {
    const { rows } = this;
    // stdio does not say which call caused a server's request, so it nests only when there is no doubt.
    const [onlyCall] =
      from === 'server' && message.method !== 'ping' && connection.working.size === 1 ? connection.working : [];
    const row = rows.add(entry, size, 'request', message.method, onlyCall);
    rows.setStatus(row, 'waiting');
    if (message.method === 'tools/call') rows.tool.set(row, rows.tools.numberOf(asString(message.body.name)));
    if (from === 'client') connection.working.add(row);

    const request: OpenRequest = { row, progressRow: NONE };
    const token = asObject(message.body._meta).progressToken;
    if (token !== undefined)
      connection.byProgressToken.set((request.progressKey = keyOf(from, JSON.stringify(token))), request);
    const sameId = connection.open.get(keyOf(from, message.id));
    if (sameId) {
      sameId.push(request);
      this.flag(row, 'reusedId');
    } else connection.open.set(keyOf(from, message.id), [request]);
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
      const request = connection.byProgressToken.get(
        keyOf(opposite(record.from), JSON.stringify(message.body.progressToken)),
      );
      if (request) {
        if (request.progressRow === NONE)
          request.progressRow = rows.add(entry, size, 'progress', message.method, this.rootOf(request.row));
        else rows.attach(request.progressRow, entry, size);
        return request.progressRow;
      }
    }
    if (message.method === 'notifications/cancelled') {
      const key = keyOf(record.from, JSON.stringify(message.body.requestId));
      const request = connection.open.get(key)?.[0];
      this.giveUp(connection, key, 'cancelled', record.t);
      if (request) return rows.add(entry, size, 'notification', message.method, this.rootOf(request.row));
    }
    return rows.add(entry, size, 'notification', message.method);
  }

  private addReply(
    message: Message,
    entry: number,
    size: number,
    record: CaptureRecord,
    connection: Connection,
  ): number {
    const { rows } = this;
    const key = keyOf(opposite(record.from), message.id);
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
    rows.setStatus(row, rows.statusOf(row) === 'waiting' ? statusOfReply(rows.methodOf(row), message) : 'late');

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
  private giveUp(connection: Connection, key: string, status: Status, time: number): void {
    const { rows } = this;
    for (const { row } of connection.open.get(key) ?? []) {
      if (rows.statusOf(row) !== 'waiting') continue;
      rows.setStatus(row, status === 'no reply' && rows.methodOf(row) === 'server/discover' ? 'declined' : status);
      rows.duration.set(row, time - rows.startOf(row));
      connection.working.delete(row);
    }
  }

  private rootOf(row: number): number {
    const parent = this.rows.parent.get(row);
    return parent === NONE ? row : parent;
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
  return reply.body.isError === true ? 'tool error' : 'ok';
}
