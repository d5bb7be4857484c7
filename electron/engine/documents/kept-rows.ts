/** Widens a choice of rows to all that they need in a capture of their own. */
import { isAnswered } from '../../../shared/capture/latency.ts';
import { asObject } from '../../../shared/json/value.ts';
import { listOfMethod } from '../../../shared/protocol/catalog.ts';
import type { CaptureReader } from '../capture/reader.ts';
import { requestAt } from '../capture/recorded-calls.ts';

/** Each of these replaces the one before it, as a listing does. */
const SETTINGS = new Set(['server/discover', 'initialize', 'notifications/initialized', 'logging/setLevel']);
/** Each of these adds to those before it. */
const SUBSCRIPTIONS = new Set([
  'subscriptions/listen',
  'notifications/subscriptions/acknowledged',
  'resources/subscribe',
  'resources/unsubscribe',
]);
/** These say where a capture's rows came from. */
const ORIGINS = new Set(['import', 'trim']);

/** The rows that set one thing up: a launch, a step of the handshake, or the pages of a list. */
interface SetUp {
  rows: number[];
  isNeeded: boolean;
}

export class KeptRows {
  /** By root, since a row and those nested under it stay together. */
  private readonly roots: Uint8Array;

  constructor(
    private readonly reader: CaptureReader,
    chosen: Iterable<number>,
  ) {
    this.roots = new Uint8Array(reader.timeline.rows.count);
    for (const row of chosen) this.add(row);
    this.addSetUp();
    this.addCarriers();
    this.addEndings();
  }

  readonly has = (row: number): boolean => this.roots[this.reader.timeline.rows.rootOf(row)] === 1;

  private add(row: number): void {
    this.roots[this.reader.timeline.rows.rootOf(row)] = 1;
  }

  private eventOf(row: number): string {
    const { rows } = this.reader.timeline;
    return (rows.kindOf(row) === 'event' && this.reader.load(rows.first.get(row)).record.event) || '';
  }

  /** What a row sets up, and whether it replaces the earlier rows that did. */
  private roleOf(row: number): [thing: string, replaces: boolean] | undefined {
    const { rows } = this.reader.timeline;
    const method = rows.methodOf(row);
    const event = this.eventOf(row);
    if (ORIGINS.has(event)) this.add(row);
    if (event === 'launch' || event === 'connect') return ['launch', false];
    if (SUBSCRIPTIONS.has(method)) return ['subscription', false];
    if (SETTINGS.has(method) || method.endsWith('/list_changed')) return [method, true];
    if (!listOfMethod(method)) return undefined;
    const isLaterPage = requestAt(this.reader, row).get('params')?.get('cursor') !== undefined;
    return [method, !isLaterPage && rows.statusOf(row) === 'ok'];
  }

  /** For each kept row, what was in force on its connection; and a handshake or list that only came after it. */
  private addSetUp(): void {
    const { rows } = this.reader.timeline;
    const connections = new Map<number, { latest: Map<string, SetUp>; isUsed: boolean }>();
    const all: SetUp[] = [];
    for (let row = 0; row < rows.count; row++) {
      const isChosen = this.has(row) && rows.rootOf(row) === row;
      const [thing, replaces] = this.roleOf(row) ?? [];
      const number = rows.connection.get(row);
      const connection = connections.get(number) ?? { latest: new Map<string, SetUp>(), isUsed: false };
      connections.set(number, connection);
      const { latest, isUsed } = connection;
      if (thing && (replaces || !latest.has(thing))) {
        const isOpening = !latest.has(thing) && thing !== 'subscription' && !thing.endsWith('/list_changed');
        all.push({ rows: [], isNeeded: isUsed && isOpening });
        latest.set(thing, all.at(-1)!);
      }
      if (thing) latest.get(thing)!.rows.push(row);
      if (!isChosen) continue;
      connection.isUsed = true;
      for (const setUp of latest.values()) setUp.isNeeded = true;
    }
    for (const setUp of all) if (setUp.isNeeded) for (const row of setUp.rows) this.add(row);
  }

  /** The HTTP exchange that a kept message came in, and the rest of its batch. */
  private addCarriers(): void {
    const { entries } = this.reader.timeline;
    for (let hasGrown = true; hasGrown;) {
      hasGrown = false;
      const need = (row: number): void => {
        hasGrown ||= !this.has(row);
        this.add(row);
      };
      const openers = new Map<number, number>();
      for (let entry = 0; entry < entries.count; entry++) {
        const row = entries.row.get(entry);
        const exchange = entries.exchange.get(entry);
        if (exchange && !openers.has(exchange)) openers.set(exchange, row);
        if (exchange && this.has(row)) need(openers.get(exchange)!);
        const batch = entries.row.get(entry - entries.part.get(entry));
        if (this.has(row) || this.has(batch)) [row, batch].forEach(need);
      }
    }
  }

  /** The timeout or the exit that ended the wait for a kept request. */
  private addEndings(): void {
    const { rows } = this.reader.timeline;
    const unanswered = new Map<number, Set<unknown>>();
    for (let row = 0; row < rows.count; row++) {
      const connection = rows.connection.get(row);
      const status = rows.statusOf(row);
      const isGivenUp = !isAnswered(rows, row) || status === 'late';
      if (rows.kindOf(row) === 'request' && this.has(row) && isGivenUp) {
        const ids = unanswered.get(connection) ?? new Set();
        unanswered.set(connection, ids.add(requestAt(this.reader, row).get('id')?.raw));
      }
      const ids = unanswered.get(connection);
      const event = ids?.size ? this.eventOf(row) : '';
      if (event === 'exit' || event === 'disconnect') this.add(row);
      if (event !== 'timeout' && event !== 'unanswered') continue;
      if (ids!.delete(asObject(this.reader.load(rows.first.get(row)).record.data).id)) this.add(row);
    }
  }
}
