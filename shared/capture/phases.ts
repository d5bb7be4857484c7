/** Words the phases of a connection's start, from the launch to the catalog. */
import { formatDuration, plural } from '../format.ts';
import { LIST_NAMES, type ListName, LISTS } from '../protocol/catalog.ts';
import { bitOf } from './problems.ts';
import type { RowTable, Status } from './tables.ts';

export const PHASE_OUTCOMES = ['ok', 'skipped', 'waiting', 'failed'] as const;

export interface Phase {
  name: string;
  outcome: (typeof PHASE_OUTCOMES)[number];
  detail: string;
  ms: number;
  row: number;
}

interface Moment {
  row: number;
  t: number;
}

/** What has been seen of one connection's start. A plain number is a row. */
export interface Opening {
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

export class PhaseReader {
  constructor(
    private readonly rows: RowTable,
    private readonly opening: Opening,
    private readonly lists: Partial<Record<ListName, { count: number }>>,
  ) {}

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
    const reaction = answered ? 'declined' : 'no answer';
    const detail = `${exitedOnProbe ? 'exited' : reaction}, so initialize`;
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
    return { name: rows.methodOf(row), outcome: this.outcomeOf(row), detail, ms, row };
  }

  private outcomeOf(row: number): Phase['outcome'] {
    return OUTCOMES[this.rows.statusOf(row)] ?? 'failed';
  }

  /** It failed because of a breakpoint or a fault. */
  private wasBroken(row: number): boolean {
    return this.outcomeOf(row) === 'failed' && (this.rows.problems.get(row) & bitOf('altered')) !== 0;
  }

  private catalogPhase(): Phase {
    const { rows } = this;
    const { listRows } = this.opening;
    const failed = listRows.find((row) => this.outcomeOf(row) === 'failed');
    const ms =
      listRows.reduce((end, row) => Math.max(end, rows.startOf(row) + rows.duration.get(row)), 0) -
      rows.startOf(listRows[0]!);
    const phase = { name: 'Catalog', ms: Math.max(0, ms), row: failed ?? listRows[0]! };
    if (failed !== undefined && this.wasBroken(failed)) return { ...phase, outcome: 'skipped', detail: ON_PURPOSE };
    if (failed !== undefined)
      return { ...phase, outcome: 'failed', detail: `${rows.methodOf(failed)}: ${rows.statusOf(failed)}` };
    if (listRows.some((row) => this.outcomeOf(row) === 'waiting'))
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
