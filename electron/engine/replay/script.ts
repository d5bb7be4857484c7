/** A capture's client side, as the steps that a replay takes. */
import { NONE } from '../../../shared/capture/tables.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { asObject } from '../../../shared/json/value.ts';
import { addTo } from '../../../shared/multimap.ts';
import { listOfMethod } from '../../../shared/protocol/catalog.ts';
import type { CallTimes } from '../../../shared/replay/moments.ts';
import type { CaptureReader } from '../capture/reader.ts';
import { requestAt, subjectAt } from '../capture/recorded-calls.ts';

export interface Step {
  kind: 'handshake' | 'list' | 'call' | 'notification';
  /** One row, or a row for each page of a list. */
  rows: number[];
  /** The row where an earlier replay made the same call once more. */
  again?: number;
}

/** These steer a connection or a call, and a new run sends its own. */
const STEERING = /^(?:notifications\/(?:initialized|cancelled|progress|tasks\/status)|subscriptions\/listen)$/;
const HANDSHAKE = /^(?:initialize|server\/discover)$/;

export class Script {
  /** The requests that are nested under each row. Under NONE are the server's own that belong to no call. */
  private readonly nested = new Map<number, number[]>();
  private scanned = 0;

  /** A view may be closed and opened again, and its rows keep their numbers. */
  constructor(private readonly open: () => CaptureReader) {}

  get reader(): CaptureReader {
    return this.open();
  }

  requestsUnder(parent: number): number[] {
    const { rows } = this.reader.timeline;
    for (; this.scanned < rows.count; this.scanned++) {
      const row = this.scanned;
      const owner = rows.parent.get(row);
      if (rows.kindOf(row) !== 'request' || (owner === NONE && rows.sideOf(row) === 'client')) continue;
      addTo(this.nested, owner, row);
    }
    return this.nested.get(parent) ?? [];
  }

  requestOf(row: number): JsonSpan {
    return requestAt(this.reader, row);
  }

  replyOf(row: number): JsonSpan | undefined {
    const { reader } = this;
    const { rows } = reader.timeline;
    return rows.entryCount.get(row) > 1 ? reader.message(rows.last.get(row)) : undefined;
  }

  nameOf({ rows: [row] }: Step): { method: string; subject: string } {
    const { rows } = this.reader.timeline;
    return { method: rows.methodOf(row!), subject: subjectAt(rows, row!) };
  }

  /** In the capture's own time. A request that never ended takes none. */
  spanOf(step: Step): { start: number; end: number } {
    const { rows } = this.reader.timeline;
    const last = step.rows.at(-1)!;
    return { start: rows.startOf(step.rows[0]!), end: rows.startOf(last) + Math.max(0, rows.duration.get(last)) };
  }

  msOf(step: Step): number {
    const { start, end } = this.spanOf(step);
    return Number((end - start).toFixed(3));
  }

  timesOf(step: Step): CallTimes {
    const since = Date.parse(this.reader.header.started ?? '');
    const { start, end } = this.spanOf(step);
    return { since, sent: since + start, ended: since + end };
  }

  /** The request that was sent with this id, at this time or just after. */
  rowSent({ id, t }: { id: string; t: number }): number | undefined {
    const { rows } = this.reader.timeline;
    for (let row = rows.count - 1; row >= 0 && rows.startOf(row) >= t; row--)
      if (rows.kindOf(row) === 'request' && rows.sideOf(row) === 'client' && this.requestOf(row).get('id')?.raw === id)
        return row;
    return undefined;
  }

  steps(): Step[] {
    const { reader } = this;
    const { rows } = reader.timeline;
    const steps: Step[] = [];
    /** The lists since the last call, by method. Of two in a row, only the later one is kept. */
    const lists = new Map<string, Step>();
    const replaced = new Set<Step>();
    const asides = new Map<unknown, boolean>();
    let isConnected = false;
    for (let row = 0; row < rows.count; row++) {
      const kind = rows.kindOf(row);
      if (kind === 'event') {
        const { record } = reader.load(rows.first.get(row));
        if (record.event === 'replay') asides.set(asObject(record.data).id, asObject(record.data).again === true);
        if (record.event === 'launch' || record.event === 'connect') isConnected = false;
      }
      const method = rows.methodOf(row);
      const isSent = (kind === 'request' || kind === 'notification') && rows.sideOf(row) === 'client';
      if (!isSent || rows.parent.get(row) !== NONE || STEERING.test(method)) continue;

      const id = asides.size > 0 ? this.requestOf(row).get('id')?.raw : undefined;
      if (asides.has(id)) {
        const isSame = ({ rows: [first] }: Step): boolean =>
          rows.method.get(first!) === rows.method.get(row) && rows.subject.get(first!) === rows.subject.get(row);
        const original = asides.get(id) ? steps.findLast(isSame) : undefined;
        if (original) original.again ??= row;
        asides.delete(id);
      } else if (HANDSHAKE.test(method)) {
        // A modern client may ask again at any time, and that begins nothing.
        if (rows.statusOf(row) !== 'ok' || (isConnected && method !== 'initialize')) continue;
        if (steps.at(-1)?.kind === 'handshake') steps.pop();
        steps.push({ kind: 'handshake', rows: [row] });
        lists.clear();
        isConnected = true;
      } else if (listOfMethod(method)) {
        const cursor = this.requestOf(row).get('params')?.get('cursor');
        const earlier = lists.get(method);
        if (cursor && earlier && this.nextCursorOf(earlier)?.raw === cursor.raw) earlier.rows.push(row);
        else if (cursor) steps.push({ kind: 'call', rows: [row] });
        else {
          if (earlier) replaced.add(earlier);
          steps.push({ kind: 'list', rows: [row] });
          lists.set(method, steps.at(-1)!);
        }
      } else {
        steps.push({ kind: kind === 'request' ? 'call' : 'notification', rows: [row] });
        if (method === 'tools/call') for (const [name, list] of lists) if (!this.nextCursorOf(list)) lists.delete(name);
      }
    }
    return steps.filter((step) => !replaced.has(step));
  }

  nextCursorOf(list: Step): JsonSpan | undefined {
    const cursor = this.replyOf(list.rows.at(-1)!)?.get('result')?.get('nextCursor');
    return cursor?.type === 'null' ? undefined : cursor;
  }
}
