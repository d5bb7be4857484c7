/** One probe from start to end. */
import { randomInt } from 'node:crypto';
import type { ProbeRequest, ProbeStatus } from '../../../shared/api/probe.ts';
import { clip, messageOf, plural } from '../../../shared/format.ts';
import { describeRun } from '../../../shared/probe/report.ts';
import { type Ask, type AskAnswer, elicitResult } from '../../../shared/protocol/asks.ts';
import type { Connection } from '../client/connection.ts';
import { UsageError } from '../failure.ts';
import { Caller, Over, type ProbeHost } from './caller.ts';
import { Investigator } from './investigator.ts';
import { Subject } from './subject.ts';
import { Turns } from './turns.ts';

const CALLS_FOR_A_MIX = 20;
const MAX_MIXES = 5000;

/** The answer to a server's own questions. A sign-in is still the user's. */
export function declined({ kind }: Ask): AskAnswer | undefined {
  if (kind === 'elicitation') return elicitResult('decline');
  return kind === 'sampling' ? { refusal: 'A probe does not sample' } : undefined;
}

export class Prober {
  readonly status: ProbeStatus;
  readonly caller: Caller;
  /** What ended it, if it failed. */
  error: unknown;
  private readonly over = new AbortController();
  private readonly investigator: Investigator;
  private readonly subjects: Subject[] = [];
  private readonly began = performance.now();

  /** Throws when there is nothing that it may call. */
  constructor(
    connection: Connection,
    private readonly request: ProbeRequest,
    private readonly host: ProbeHost,
  ) {
    const seed = request.seed ?? randomInt(1_000_000);
    const status: ProbeStatus = (this.status = {
      state: 'running',
      seed,
      calls: 0,
      progress: 0,
      restarts: 0,
      ms: 0,
      activity: '',
      tools: [],
      skipped: [],
      findings: [],
    });
    this.caller = new Caller(connection, host, request, status, this.over.signal);
    this.investigator = new Investigator(this.caller, host, status, request.timeout * 1000);
    const { names } = connection.tools;
    const listed = clip(names.join(', '), 400);
    const unknown = request.tools?.find((name) => !names.includes(name));
    if (names.length === 0) throw new UsageError('The server lists no tools, so there is nothing to probe.');
    if (unknown !== undefined) throw new UsageError(`The server lists no tool named ${unknown}; it has ${listed}.`);
    const mixes = Math.min(Math.ceil(request.calls / CALLS_FOR_A_MIX), MAX_MIXES);
    for (const name of names) {
      const reason = request.tools?.includes(name) === false ? 'it was not chosen' : this.caller.objectionTo(name);
      if (reason) status.skipped.push({ tool: name, reason });
      else
        this.subjects.push(
          new Subject(name, connection.tools.find(name)!, status, (schema, from) =>
            host.background.worker.probeCases(schema, seed, mixes, from),
          ),
        );
    }
    if (this.subjects.length === 0)
      throw new UsageError(
        `No tool is marked read-only, so none was called. Set annotations.readOnlyHint on those that change nothing, or name each that may be called with --tool. The server has ${listed}.`,
      );
  }

  /** The status, with its clock and progress brought up to date. */
  get current(): ProbeStatus {
    const { status, subjects } = this;
    if (status.state === 'running') {
      status.ms = performance.now() - this.began;
      const covered =
        subjects.reduce((sum, { isDone, taken, total }) => sum + (isDone ? 1 : taken / total), 0) / subjects.length;
      status.progress = Math.min(1, Math.max(covered, this.spent));
    }
    // These hold the names of tools. Findings are masked as they are made.
    const { tools, skipped, activity } = status;
    return { ...status, ...this.host.masker.value({ tools, skipped, activity }) };
  }

  /** `problem` says why, unless the user asked for it. */
  stop(problem?: string): void {
    if (this.status.state === 'running') this.status.problem ??= problem;
    this.over.abort(new Over('stopped'));
  }

  /** However it ends, the status holds what was found. */
  async run(): Promise<void> {
    const { status, caller, request, host } = this;
    const timer = setTimeout(() => this.over.abort(new Over('out of time')), request.seconds * 1000);
    caller.connection.event(
      'probe',
      `A probe of ${plural(this.subjects.length, 'tool')} begins, with seed ${status.seed}.`,
      { seed: status.seed },
    );
    let state: ProbeStatus['state'];
    try {
      state = await new Turns(this.subjects, caller, this.investigator, status, request, () => this.spent).run();
    } catch (error) {
      state = error instanceof Over ? error.state : 'failed';
      if (state === 'failed') status.problem = host.masker.text(messageOf((this.error = error)));
    }
    clearTimeout(timer);
    this.investigator.findings.dropImplied();
    Object.assign(status, this.current, { state });
    caller.connection.event(
      'probe',
      `The probe has ${plural(status.findings.length, 'finding')}. ${describeRun(status)}`,
    );
    host.progressed();
  }

  /** The larger share that is used up, of the calls and of the time. */
  private get spent(): number {
    return Math.max(
      this.status.calls / this.request.calls,
      (performance.now() - this.began) / 1000 / this.request.seconds,
    );
  }
}
