/** A recording held against another run, step by step. Both are read from their captures, so both are masked alike. */
import { parseFilter } from '../../../shared/capture/filter.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { isReadOnlyTool, onlyReads } from '../../../shared/protocol/calls.ts';
import { excerptsOf, type StepResult } from '../../../shared/replay/changes.ts';
import { judge } from '../../../shared/replay/judge.ts';
import { type CarriedValue, idsIn, type Loss, Minted } from '../../../shared/replay/minted.ts';
import { eraAt } from '../capture/recorded-calls.ts';
import { definitionsOf } from '../view/catalog-view.ts';
import { RowFilter } from '../view/row-filter.ts';
import { comparableOf, expectedChange, hasLooseQuestions, type Leniency } from './comparable.ts';
import { type Opening, openingOf, prepare, type PreparedStep } from './prepare.ts';
import { Provenance } from './provenance.ts';
import type { Script, Step } from './script.ts';

/** Steps that match a timeline filter, less some by their row. */
export interface Choice {
  filter: string;
  without: number[];
}

export interface PlannedStep {
  index: number;
  start: number;
  end: number;
  isHandshake: boolean;
}

export interface Sent {
  id: string;
  t: number;
}

/** What the runner did for a step. */
export interface Attempt {
  /** One request, or one for each page. None for a handshake. */
  sent: Sent[];
  isReadOnly: boolean;
  /** The same call made once more, or 'never' if it could not be. */
  again?: Sent[] | 'never';
  /** Why no reply came. */
  failure?: string;
}

export interface Outcome extends StepResult {
  after?: Step;
}

type Untimed = Omit<StepResult, 'msBefore' | 'msAfter'>;

function withoutRecordedResult(script: Script, step: Step, fresh?: JsonSpan, failure?: string): Untimed {
  const status = script.reader.timeline.rows.statusOf(step.rows.at(-1)!).replace(/^waiting$/, 'no reply');
  const now = fresh ? 'There is one now.' : (failure ?? 'There is none now either.');
  return { verdict: 'not compared', reason: `The recording has no result (${status}). ${now}`, changes: [] };
}

/** One side has an error or no reply, so there are no parts to compare. */
function changedAsAWhole(old: JsonSpan, fresh?: JsonSpan, failure?: string): Untimed {
  const reason = fresh ? undefined : (failure ?? 'There is no result now.');
  return { verdict: 'changed', reason, changes: [{ pointer: '', ...excerptsOf(old.raw, fresh?.raw) }] };
}

export class Comparison {
  readonly steps: Step[];
  /** By the index of the step. */
  readonly outcomes = new Map<number, Outcome>();
  /** Steps that only the other run has. They are numbered after the recording's. */
  readonly added: Step[] = [];
  private readonly minted = new Minted();
  private readonly carried = new Map<number, CarriedValue[]>();
  /** Every step before this one has been prepared, or passed over. */
  private reached = 0;
  private hasSkipped = false;
  readonly provenance: Provenance;
  private readOnlyTools: Set<string | undefined> | undefined;

  constructor(
    readonly before: Script,
    readonly after: Script,
  ) {
    this.steps = before.steps();
    this.provenance = new Provenance(before, this.steps);
  }

  /** By the recording's own catalog. A replay asks the live server before it calls anything. */
  wasReadOnly(step: Step): boolean {
    const { method, subject } = this.before.nameOf(step);
    this.readOnlyTools ??= new Set(
      definitionsOf(this.before.reader, 'tools')
        .filter(isReadOnlyTool)
        .map((tool) => tool.get('name')?.string),
    );
    return method === 'tools/call' ? this.readOnlyTools.has(subject) : onlyReads(method);
  }

  /** A handshake goes with the steps that follow it. */
  matching(filter: string): number[] {
    const rows = new RowFilter(this.before.reader, parseFilter(filter));
    while (rows.advance());
    const { rows: table } = this.before.reader.timeline;
    const isMatch = new Uint8Array(table.count);
    for (let position = 0; position < rows.count; position++) isMatch[table.rootOf(rows.at(position))] = 1;
    return this.withHandshakes([...this.steps.keys()].filter((index) => isMatch[this.steps[index]!.rows[0]!]));
  }

  plan({ filter, without }: Choice): PlannedStep[] {
    const left = new Set(without);
    const all = this.matching(filter);
    const chosen = all.filter(
      (index) => !left.has(this.steps[index]!.rows[0]!) && this.steps[index]!.kind !== 'handshake',
    );
    return (left.size === 0 ? all : this.withHandshakes(chosen)).map((index) => {
      const step = this.steps[index]!;
      return Object.assign(this.before.spanOf(step), { index, isHandshake: step.kind === 'handshake' });
    });
  }

  opening(index: number): Opening {
    return openingOf(this.before, this.steps[index]!);
  }

  /** Passes over one of the steps that are left out before this one. False when there is none. */
  passTowards(index: number): boolean {
    if (this.reached >= index) return false;
    const passed = this.steps[this.reached]!;
    if (passed.kind === 'call' && !this.wasReadOnly(passed)) this.lose(this.reached, 'gone');
    this.reached++;
    return true;
  }

  prepare(index: number): PreparedStep {
    while (this.passTowards(index));
    this.reached = index + 1;
    const step = prepare(this.before, this.steps[index]!);
    if (!step.params) return step;
    const { params, values, loss } = this.minted.carry(step.params, step.subject);
    if (values.length > 0) this.carried.set(index, values);
    return { ...step, params, loss };
  }

  /** For a step that was not sent, or that has no reply to compare. */
  settle(index: number, verdict: StepResult['verdict'], reason: string): void {
    this.outcomes.set(index, { verdict, reason, changes: [] });
    this.hasSkipped ||= verdict === 'skipped';
    if (this.steps[index]!.kind === 'call') this.lose(index, 'unsent');
  }

  /** False when the call should be made once more first. */
  judge(index: number, { sent, again, isReadOnly, failure }: Attempt): boolean {
    const { kind } = this.steps[index]!;
    const stepOf = (places: Sent[]): Step | undefined => {
      const rows =
        kind === 'handshake'
          ? [this.after.reader.timeline.session.handshakeRow]
          : places.map((place) => this.after.rowSent(place));
      return rows.length > 0 && !rows.includes(undefined) ? { kind, rows: rows as number[] } : undefined;
    };
    const after = stepOf(sent);
    if (!after) {
      this.settle(index, 'failed', failure ?? 'The reply could not be recorded, so it could not be compared.');
      return true;
    }
    const repeated = Array.isArray(again) ? stepOf(again) : undefined;
    return this.compare(index, after, {
      isReadOnly,
      again: repeated,
      mayAsk: again === undefined && kind !== 'handshake',
      failure,
    });
  }

  compare(
    index: number,
    after: Step,
    how: { isReadOnly: boolean; again?: Step; mayAsk?: boolean; failure?: string },
  ): boolean {
    const step = this.steps[index]!;
    const leniency = this.leniencyFor(step, after);
    const [old, fresh] = this.sidesOf(step, after);
    const end = (result: Untimed, learned?: Set<string>): true => {
      if (result.verdict === 'changed') this.lose(index, 'gone', fresh, learned);
      this.outcomes.set(index, {
        ...result,
        after,
        carried: this.carried.get(index),
        msBefore: old && this.before.msOf(step),
        msAfter: fresh && this.after.msOf(after),
      });
      if (old) this.provenance.see(old);
      return true;
    };
    if (!old) return end(withoutRecordedResult(this.before, step, fresh, how.failure));
    if (!fresh || !old.get('error') !== !fresh.get('error')) return end(changedAsAWhole(old, fresh, how.failure));
    const judgement = judge({
      subject: this.before.nameOf(step).subject,
      before: old,
      after: fresh,
      past: this.before.timesOf(step),
      now: this.after.timesOf(after),
      isReadOnly: how.isReadOnly,
      again: how.again && comparableOf(this.after, how.again, leniency),
      beforeAgain:
        step.again === undefined ? undefined : comparableOf(this.before, { ...step, rows: [step.again] }, leniency),
      minted: this.minted,
      usesOf: (value) => this.provenance.usesOf(value, index),
      wasSeen: (value) => this.provenance.wasSeen(value),
    });
    if (judgement.isDoubtful && how.mayAsk) return false;
    const learned = judgement.learn();
    this.carryTaskId(step, after);
    const { changes } = judgement;
    for (const change of changes) change.aside ??= expectedChange(change, step, leniency.acrossEras);
    if (changes.every(({ aside }) => aside)) return end({ verdict: 'same', changes });
    const reason = this.hasSkipped ? 'An earlier step that may write was not sent, which may be the cause.' : undefined;
    return end({ verdict: 'changed', changes, reason }, learned);
  }

  sidesOf(before: Step | undefined, after: Step | undefined): [JsonSpan | undefined, JsonSpan | undefined] {
    const leniency = before && after ? this.leniencyFor(before, after) : { acrossEras: false, withoutQuestions: false };
    return [before && comparableOf(this.before, before, leniency), after && comparableOf(this.after, after, leniency)];
  }

  /** Marks the handles of a step's recorded result that this run has not given again, or replaced. */
  private lose(index: number, loss: Loss, fresh?: JsonSpan, replaced?: Set<string>): void {
    const [old] = this.sidesOf(this.steps[index], undefined);
    const handles = old ? this.provenance.handlesIn(old, index) : [];
    const given = new Set(
      fresh && handles.length > 0
        ? Array.from(idsIn(fresh, this.before.nameOf(this.steps[index]!).subject), ([id]) => id)
        : [],
    );
    for (const [id, origin] of handles)
      if (!replaced?.has(id) && !given.has(id)) this.minted.add(id, { ...origin, loss });
  }

  private leniencyFor(before: Step, after: Step): Leniency {
    return {
      acrossEras: eraAt(this.before.reader, before.rows[0]!) !== eraAt(this.after.reader, after.rows[0]!),
      withoutQuestions: hasLooseQuestions(this.before) || hasLooseQuestions(this.after),
    };
  }

  /** The result of a task does not name it, but a later list of tasks does. */
  private carryTaskId(before: Step, after: Step): void {
    const idIn = (script: Script, { rows: [row] }: Step): string | undefined => {
      const result = script.requestsUnder(row!).length > 0 ? script.replyOf(row!)?.get('result') : undefined;
      return (result?.get('task') ?? result)?.get('taskId')?.string;
    };
    const [old, fresh] = [idIn(this.before, before), idIn(this.after, after)];
    if (old && fresh) this.minted.add(old, { after: fresh, key: 'taskId', about: new Set(['task']) });
  }

  private withHandshakes(indexes: number[]): number[] {
    const chosen = new Set(indexes);
    let handshake: number | undefined;
    this.steps.forEach(({ kind }, index) => {
      if (kind === 'handshake') handshake = index;
      else if (handshake !== undefined && chosen.has(index)) chosen.add(handshake);
    });
    return [...chosen].toSorted((a, b) => a - b);
  }
}
