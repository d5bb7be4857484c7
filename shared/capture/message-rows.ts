/** Gives each JSON-RPC message its row: a reply joins its request, and what a call causes nests under it. */
import { asObject } from '../json/value.ts';
import { missingModernFields } from '../protocol/calls.ts';
import { isOptionalList, listOfMethod, problemsOf } from '../protocol/catalog.ts';
import { type Message, subjectOf } from '../protocol/message.ts';
import { eraOf, MODERN_ERROR_CODES } from '../protocol/revisions.ts';
import { type FollowUps, statusOfResult } from './follow-ups.ts';
import { type Arrival, type Connection, type Key, keyOf, keyOfValue, type OpenRequest, opposite } from './pairing.ts';
import type { ProblemId } from './problems.ts';
import { isPartial } from './record.ts';
import { NONE, type RowTable, type Status } from './tables.ts';

function statusOfReply(method: string, reply: Message): Status {
  if (method === 'server/discover') {
    const isModern = Array.isArray(reply.body.supportedVersions) || MODERN_ERROR_CODES.includes(reply.body.code);
    if (!isModern) return 'declined';
  }
  if (reply.type === 'error') return isOptionalList(method, reply.body) ? 'declined' : 'error';
  return statusOfResult(reply.body);
}

function isFlawedList(method: string, { type, body }: Message): boolean {
  const list = type === 'result' ? listOfMethod(method) : undefined;
  if (!list) return false;
  const items = body[list];
  return !Array.isArray(items) || items.some((item) => problemsOf(list, item).length > 0);
}

export class MessageRows {
  constructor(
    private readonly rows: RowTable,
    private readonly followUps: FollowUps,
    private readonly flag: (row: number, id: ProblemId) => void,
  ) {}

  /** Returns the row. */
  add(message: Message, arrival: Arrival): number {
    switch (message.type) {
      case 'request':
        return this.addRequest(message, arrival);
      case 'notification':
        return this.addNotification(message, arrival);
      case 'invalid':
        return this.rows.add(arrival.entry, arrival.size, 'invalid');
      default:
        return this.addReply(message, arrival);
    }
  }

  /** The request stays open, so that a late reply still finds its row. */
  giveUp(connection: Connection, key: Key, status: Status, time: number, isOrderly: boolean = false): void {
    const { rows } = this;
    for (const { row } of connection.open.get(key) ?? []) {
      if (rows.statusOf(row) === 'listening') rows.setStatus(row, isOrderly ? 'cancelled' : status);
      if (rows.statusOf(row) !== 'waiting') continue;
      rows.setStatus(row, status === 'no reply' && this.isDeclinedProbe(row) ? 'declined' : status);
      rows.duration.set(row, time - rows.startOf(row));
      connection.working.delete(row);
      this.followUps.observeEnd(row, status, time);
    }
  }

  /** Over HTTP, a probe that got no status, or was stopped for want of a token, has learned nothing about the era. */
  private isDeclinedProbe(row: number): boolean {
    const { rows } = this;
    if (rows.methodOf(row) !== 'server/discover') return false;
    const status = rows.httpStatus.get(row);
    const isHttp = rows.entries.exchange.get(rows.first.get(row)) > 0;
    return status === 0 ? !isHttp : status !== 401 && status !== 403;
  }

  /** The call that a server's request belongs to. stdio does not say, so there it nests only when there is no doubt. */
  private causeOf(request: Message, { record, connection }: Arrival): number | undefined {
    const exchange = connection.exchanges.get(record.exchange);
    if (exchange?.requestKey) return this.rows.rootOf(exchange.row);
    const [only] = request.method !== 'ping' && connection.working.size === 1 ? connection.working : [];
    return only === undefined ? undefined : this.rows.rootOf(only);
  }

  private addRequest(message: Message, arrival: Arrival): number {
    const { rows } = this;
    const { record, entry, size, connection } = arrival;
    const { from } = record;
    const parent =
      this.followUps.parentOf(record, message) ?? (from === 'server' ? this.causeOf(message, arrival) : undefined);
    const row = rows.add(entry, size, 'request', message.method, parent);
    const isStream = message.method === 'subscriptions/listen';
    rows.setStatus(row, isStream ? 'listening' : 'waiting');
    const subject = subjectOf(message.body);
    if (subject !== undefined) rows.subject.set(row, rows.subjects.numberOf(subject));
    if (message.method === 'tools/call') rows.tool.set(row, rows.tools.numberOf(subject));
    if (from === 'client') {
      if (!isStream) connection.working.add(row);
      connection.isModern = eraOf(message.body) === 'modern';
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

  private addNotification(message: Message, { record, entry, size, connection }: Arrival): number {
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

  /** Closes the oldest open request that a reply answers, and returns its row. */
  private settle(reply: Message, { record, connection }: Arrival): number | undefined {
    const ownKey = keyOf(opposite(record.from), reply.id);
    // An HTTP response answers its own request, even when the server could not read the id.
    const carried =
      reply.type === 'error' && record.from === 'server'
        ? connection.exchanges.get(record.exchange)?.requestKey
        : undefined;
    const key = connection.open.has(ownKey) ? ownKey : (carried ?? ownKey);
    const sameId = connection.open.get(key);
    const request = sameId?.shift();
    if (!request) return undefined;
    if (sameId!.length === 0) connection.open.delete(key);
    if (request.progressKey) connection.byProgressToken.delete(request.progressKey);
    connection.working.delete(request.row);
    return request.row;
  }

  private addUnmatched(reply: Message, { entry, size }: Arrival): number {
    const row = this.rows.add(entry, size, 'reply');
    if (reply.type === 'error') this.rows.setStatus(row, 'error');
    // An error without an id is how a server says that it could not read a frame.
    if (reply.id !== undefined) this.flag(row, 'orphan');
    return row;
  }

  private addReply(reply: Message, arrival: Arrival): number {
    const row = this.settle(reply, arrival);
    if (row === undefined) return this.addUnmatched(reply, arrival);
    const { rows } = this;
    const { record, entry, size, connection } = arrival;
    const method = rows.methodOf(row);
    rows.attach(row, entry, size);
    rows.duration.set(row, record.t - rows.startOf(row));
    const isAwaited = rows.statusOf(row) === 'waiting' || method === 'subscriptions/listen';
    rows.setStatus(row, isAwaited ? statusOfReply(method, reply) : 'late');
    if (record.from === 'server') this.followUps.observeReply(record, row, entry, reply);
    if (isPartial(record)) return row;
    const isModernResult = connection.isModern && record.from === 'server' && rows.statusOf(row) === 'ok';
    if (isModernResult && missingModernFields(method, reply.body).length > 0) this.flag(row, 'incomplete');
    if (isFlawedList(method, reply)) this.flag(row, 'badEntry');
    return row;
  }
}
