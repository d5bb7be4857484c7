/** Follows the latest connection of a capture: the phases of its handshake, and its catalog. */
import { formatDuration } from '../format.ts';
import { asArray, asObject, asString } from '../json/value.ts';
import { LIST_NAMES, type ListName, listOfMethod, LISTS } from '../protocol/catalog.ts';
import type { Message } from '../protocol/message.ts';
import { type Opening, type Phase, PHASE_OUTCOMES, PhaseReader } from './phases.ts';
import { beginsConnection, type CaptureRecord, isFailure, isPartial } from './record.ts';
import type { RowTable } from './tables.ts';

export interface ListPages {
  /** The entries that hold the replies. */
  entries: number[];
  count: number;
}

export class SessionTracker {
  /** Kept across a restart until the new lists arrive, so that an open form stays open. */
  readonly lists: Partial<Record<ListName, ListPages>> = {};
  /** The lists as they were before the last restart. */
  earlierLists: Partial<Record<ListName, ListPages>> | undefined;
  private opening: Opening = { listRows: [] };
  /** Through a tap, several connections are open at once. */
  private followed: number | undefined;
  private readonly listers = new Map<ListName, number | undefined>();
  private readonly laterPages = new Set<number>();
  private readonly listed = new Map<ListName, number>();

  constructor(private readonly rows: RowTable) {}

  get handshakeRow(): number | undefined {
    return this.opening.handshake;
  }

  get failureRow(): number | undefined {
    return this.opening.failure;
  }

  /** The probe's row, until the handshake is over. stderr is another pipe, so it may lag a little. */
  probeOpenAt(t: number): number | undefined {
    const { probe, handshake, exitedOnProbe } = this.opening;
    const isOver = handshake !== undefined && t > this.rows.startOf(handshake) + this.rows.duration.get(handshake) + 1;
    return isOver || exitedOnProbe ? undefined : probe;
  }

  observe(record: CaptureRecord, row: number, entry: number, message?: Message): void {
    if (!this.follows(record)) return message && this.observeList(record, message, row, entry);
    if (!message) return this.observeEvent(record, row);
    const { opening } = this;
    const method = this.rows.methodOf(row);
    if (record.from === 'server' && message.type !== 'invalid') opening.firstReply ??= { row, t: record.t };
    if (message.type === 'notification') {
      if (method === 'notifications/initialized') opening.initialized = row;
    } else if (message.type === 'request') {
      if (record.from === 'client') this.observeRequest(method, message, row);
    } else if (message.type === 'result' && !isPartial(record)) this.observeResult(message, row);
    this.observeList(record, message, row, entry);
  }

  private follows(record: CaptureRecord): boolean {
    const { conn, data } = record;
    // One that a tap joined midway has no handshake to show in place of this one's.
    if (beginsConnection(record) && !(asObject(data).joined && this.followed !== undefined)) this.followed = conn;
    return this.followed === undefined || conn === undefined || conn === this.followed;
  }

  /** The catalog is the latest listing, whichever connection asked for it. */
  private observeList({ conn, from }: CaptureRecord, { type, body }: Message, row: number, entry: number): void {
    const list = type === 'notification' ? undefined : listOfMethod(this.rows.methodOf(row));
    if (!list) return;
    if (type === 'request' && from === 'client' && body.cursor !== undefined) this.laterPages.add(row);
    if (type !== 'result') return;
    const earlier = this.laterPages.delete(row) ? this.lists[list] : undefined;
    if (earlier && this.listers.get(list) !== conn) return;
    this.listers.set(list, conn);
    const pages = earlier ?? (this.lists[list] = { entries: [], count: 0 });
    pages.entries.push(entry);
    pages.count += asArray(body[list]).length;
  }

  private observeEvent(record: CaptureRecord, row: number): void {
    if (record.kind === 'http') return this.observeHttp(record, row);
    if (record.kind !== 'event') return;
    const data = asObject(record.data);
    const { opening } = this;
    if (
      (record.event === 'launch' || (record.event === 'connect' && data.transport === undefined)) &&
      opening.listRows.length > 0
    )
      this.earlierLists = { ...this.lists };
    if (record.event === 'launch' || (record.event === 'failure' && data.stage === 'launch')) {
      const carried = data.after === 'probe-exit' ? { probe: opening.probe, exitedOnProbe: true } : {};
      const launch = record.event === 'launch' ? { row, t: record.t, ms: Number(data.ms) || 0 } : undefined;
      this.opening = { ...carried, launch, listRows: [] };
      this.listed.clear();
    }
    if (record.event === 'connect' && data.transport === undefined) {
      this.opening = {
        steps: new Map([['Connect', { name: 'Connect', outcome: 'waiting', detail: 'connecting', ms: 0, row }]]),
        listRows: [],
      };
      this.listed.clear();
    }
    const step =
      record.event === 'auth' ? asString(data.step) : record.event === 'connect' ? asString(data.transport) : undefined;
    const outcome = PHASE_OUTCOMES.find((known) => known === data.outcome) ?? 'ok';
    if (step) opening.steps?.set(step, { name: step, outcome, detail: asString(data.detail) ?? '', ms: 0, row });
    if (record.event === 'exit') opening.exit = { row, t: record.t };
    if (isFailure(record)) this.opening.failure ??= row;
  }

  private observeHttp(record: CaptureRecord, row: number): void {
    const { steps } = this.opening;
    if (steps?.get('Connect')?.outcome !== 'waiting' || record.from === 'client') return;
    const { connect, tls } = asObject(asObject(record.data).ms);
    const ms = Number(tls ?? connect) || 0;
    const took =
      connect === undefined && tls === undefined ? 'connected' : `${formatDuration(ms)}${tls ? ' with TLS' : ''}`;
    const detail = record.part === 'error' ? 'failed' : took;
    steps.set('Connect', { name: 'Connect', outcome: record.part === 'error' ? 'failed' : 'ok', detail, ms, row });
  }

  private observeRequest(method: string, request: Message, row: number): void {
    const { opening } = this;
    if (opening.handshake === undefined && method === 'server/discover') opening.probe = row;
    if (method === 'initialize') opening.initialize = row;
    const list = listOfMethod(method);
    if (!list) return;
    if (request.body.cursor === undefined) this.listed.set(list, (this.listed.get(list) ?? 0) + 1);
    if (this.listed.get(list) === 1) opening.listRows.push(row);
  }

  private observeResult(result: Message, row: number): void {
    const { opening } = this;
    if (row === opening.initialize || (row === opening.probe && this.rows.statusOf(row) === 'ok')) {
      opening.handshake = row;
      opening.version = asString(result.body.protocolVersion);
      const capabilities = asObject(result.body.capabilities);
      for (const list of LIST_NAMES) if (!capabilities[LISTS[list].capability]) delete this.lists[list];
    }
  }

  phases(): Phase[] {
    return new PhaseReader(this.rows, this.opening, this.lists).phases();
  }
}
