/** Follows the latest connection of a capture: the phases of its handshake, and its catalog. */
import { formatDuration, plural } from '../format.ts';
import { asArray, asObject, asString } from '../json/value.ts';
import { LIST_NAMES, type ListName, listOfMethod, LISTS } from '../protocol/catalog.ts';
import type { Message } from '../protocol/message.ts';
import { bitOf } from './problems.ts';
import { beginsConnection, type CaptureRecord, isFailure, isPartial } from './record.ts';
import type { RowTable, Status } from './tables.ts';

const PHASE_OUTCOMES = ['ok', 'skipped', 'waiting', 'failed'] as const;

export interface Phase {
  name: string;
  outcome: (typeof PHASE_OUTCOMES)[number];
  detail: string;
  ms: number;
  row: number;
}

export interface ListPages {
  /** The entries that hold the replies. */
  entries: number[];
  count: number;
}

interface Moment {
  row: number;
  t: number;
}

interface Opening {
  launch?: Moment & { ms: number };
  /** Over HTTP: reaching the server, each step of OAuth, and each transport tried. By name. */
  steps?: Map<string, Phase>;
  firstReply?: Moment;
  probe?: number;
  exitedOnProbe?: boolean;
  initialize?: number;
  initialized?: number;
  /** The request whose reply holds the server's identity. */
  handshake?: number;
  version?: string;
  /** The pages of the first listing. Later ones are no part of the handshake. */
  listRows: number[];
  failure?: number;
  exit?: Moment;
}

const ON_PURPOSE = 'broken on purpose';

const OUTCOMES: Partial<Record<Status, Phase['outcome']>> = { ok: 'ok', waiting: 'waiting', declined: 'skipped' };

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
    const { launch, probe, initialize, initialized, failure, version } = this.opening;
    if (!launch && !this.opening.steps && failure !== undefined && probe === undefined && initialize === undefined) {
      return [{ name: 'Launch', outcome: 'failed', detail: 'could not start', ms: 0, row: failure }];
    }
    const phases: Phase[] = [...(this.opening.steps?.values() ?? [])];
    if (launch) {
      phases.push({ name: 'Launch', outcome: 'ok', detail: formatDuration(launch.ms), ms: launch.ms, row: launch.row });
      phases.push(this.startUpPhase(launch));
    }
    if (probe !== undefined) phases.push(this.probePhase(probe));
    if (initialize !== undefined) phases.push(this.requestPhase(initialize, version && `agreed on ${version}`));
    if (initialized !== undefined)
      phases.push({ name: 'initialized', outcome: 'ok', detail: 'sent', ms: 0, row: initialized });
    if (this.opening.listRows.length > 0) phases.push(this.catalogPhase());
    return phases;
  }

  private startUpPhase(launch: Moment): Phase {
    const { firstReply, exit, failure, probe, exitedOnProbe } = this.opening;
    const name = 'Server start-up';
    if (firstReply) {
      const ms = firstReply.t - launch.t;
      const ignoredProbe = probe !== undefined && !exitedOnProbe && this.rows.entryCount.get(probe) === 1;
      const detail = `${formatDuration(ms)} ${ignoredProbe ? 'with the wait for the probe' : 'to its first reply'}`;
      return { name, outcome: 'ok', detail, ms, row: firstReply.row };
    }
    if (!exit && failure === undefined)
      return { name, outcome: 'waiting', detail: 'no reply yet', ms: 1000, row: launch.row };
    const ms = (exit?.t ?? this.rows.startOf(failure!)) - launch.t;
    const outcome = failure === undefined ? 'skipped' : 'failed';
    return {
      name,
      outcome,
      detail: `ended after ${formatDuration(ms)} without a reply`,
      ms,
      row: failure ?? exit!.row,
    };
  }

  private probePhase(row: number): Phase {
    const phase = this.requestPhase(row, 'modern era');
    const { exitedOnProbe, initialize } = this.opening;
    if (initialize === undefined || phase.outcome === 'ok') return phase;
    const answered = this.rows.entryCount.get(row) > 1 || this.rows.httpStatus.get(row) > 0;
    const detail = `${exitedOnProbe ? 'exited' : answered ? 'declined' : 'no answer'}, so initialize`;
    return { ...phase, outcome: 'skipped', detail, ms: 0 };
  }

  private requestPhase(row: number, success: string | undefined): Phase {
    const { rows } = this;
    const status = rows.statusOf(row);
    // Time spent waiting for the process to come up belongs to start-up.
    const began = Math.max(rows.startOf(row), this.opening.launch ? (this.opening.firstReply?.t ?? Infinity) : 0);
    const ms = Math.max(0, rows.startOf(row) + rows.duration.get(row) - began);
    if (this.wasBroken(row)) return { name: rows.methodOf(row), outcome: 'skipped', detail: ON_PURPOSE, ms, row };
    const detail = status === 'ok' ? [ms > 0 && formatDuration(ms), success].filter(Boolean).join(' · ') : status;
    return { name: rows.methodOf(row), outcome: OUTCOMES[status] ?? 'failed', detail, ms, row };
  }

  /** It failed because of a breakpoint or a fault. */
  private wasBroken(row: number): boolean {
    const outcome = OUTCOMES[this.rows.statusOf(row)] ?? 'failed';
    return outcome === 'failed' && (this.rows.problems.get(row) & bitOf('altered')) !== 0;
  }

  private catalogPhase(): Phase {
    const { rows } = this;
    const { listRows } = this.opening;
    const outcomeOf = (row: number): Phase['outcome'] => OUTCOMES[rows.statusOf(row)] ?? 'failed';
    const failed = listRows.find((row) => outcomeOf(row) === 'failed');
    const ms =
      listRows.reduce((end, row) => Math.max(end, rows.startOf(row) + rows.duration.get(row)), 0) -
      rows.startOf(listRows[0]!);
    const phase = { name: 'Catalog', ms: Math.max(0, ms), row: failed ?? listRows[0]! };
    if (failed !== undefined && this.wasBroken(failed)) return { ...phase, outcome: 'skipped', detail: ON_PURPOSE };
    if (failed !== undefined)
      return { ...phase, outcome: 'failed', detail: `${rows.methodOf(failed)}: ${rows.statusOf(failed)}` };
    if (listRows.some((row) => outcomeOf(row) === 'waiting'))
      return { ...phase, outcome: 'waiting', detail: 'listing' };
    const counts = LIST_NAMES.filter((list) => this.lists[list]?.count).map((list) =>
      plural(this.lists[list]!.count, LISTS[list].noun),
    );
    return {
      ...phase,
      outcome: 'ok',
      detail: [formatDuration(ms), ...(counts.length > 0 ? counts : ['empty'])].join(' · '),
    };
  }
}
