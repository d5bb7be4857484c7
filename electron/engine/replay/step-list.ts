/** A comparison as the Replay tab asks for it: a page of steps, or one step. */
import type { Side, StepDetail, StepPage, StepQuery, StepRow } from '../../../shared/api/replay.ts';
import { clip } from '../../../shared/format.ts';
import { embeddedJson } from '../../../shared/json/embedded.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { syntaxProblem } from '../../../shared/json/value.ts';
import { indent, tokensOf } from '../../../shared/json/write.ts';
import { withIgnored } from '../../../shared/replay/ignore.ts';
import { totalsOf } from '../../../shared/replay/report.ts';
import { describeRow } from '../view/describe-row.ts';
import type { Comparison } from './comparison.ts';
import { nameAt, reportedAt } from './reported.ts';
import type { Step } from './script.ts';

const SHOWN_LENGTH = 20_000;
const SHOWN_CHANGES = 200;
/** The filter reaches the others. */
const MAX_WRITERS = 300;

/** JSON in text is shown as it is compared: by its structure. */
function unfolded(json: string): string {
  return Array.from(
    tokensOf(json),
    ([token]) => (/^"\s*[[{]/.test(token) && !syntaxProblem(token) && embeddedJson(JsonSpan.of(token))?.raw) || token,
  ).join('');
}

export class StepList {
  private matched: { filter?: string; indexes: number[]; writers: string[] } = { indexes: [], writers: [] };

  constructor(readonly comparison: Comparison) {}

  page({ filter, onlyChanged, ignored }: StepQuery, wantedStart: number, count: number): StepPage {
    const { comparison } = this;
    const { steps, added, outcomes } = comparison;
    if (this.matched.filter !== filter) {
      const indexes = comparison.matching(filter);
      const names = indexes
        .filter((index) => !comparison.wasReadOnly(steps[index]!))
        .map((index) => nameAt(comparison, index));
      this.matched = {
        filter,
        indexes,
        writers: [...new Set(names.map(({ method, subject }) => (method === 'tools/call' ? subject : method)))].slice(
          0,
          MAX_WRITERS,
        ),
      };
    }
    const results = new Map(
      Array.from(outcomes, ([index, outcome]) => [
        index,
        outcome.verdict === 'changed' ? withIgnored(outcome, nameAt(comparison, index), ignored) : outcome,
      ]),
    );
    const all = this.matched.indexes.concat(added.map((_, nth) => steps.length + nth));
    const shown = onlyChanged ? all.filter((index) => /changed|failed/.test(results.get(index)?.verdict ?? '')) : all;
    const start = Math.max(0, Math.min(wantedStart, shown.length - count));
    return {
      total: shown.length,
      start,
      steps: shown.slice(start, start + count).map((index) => this.row(index, ignored)),
      totals: totalsOf(results.values()),
      writers: this.matched.writers,
    };
  }

  detail(index: number, ignored: string[]): StepDetail | null {
    const { comparison } = this;
    const before = comparison.steps[index];
    const after = comparison.outcomes.get(index)?.after;
    if (!before && !after) return null;
    const [old, fresh] = comparison.sidesOf(before, after);
    const side = (step: Step | undefined, span: JsonSpan | undefined): Side | undefined =>
      step && {
        row: step.rows[0]!,
        json: span && clip(indent(unfolded(span.raw.slice(0, SHOWN_LENGTH))), SHOWN_LENGTH),
      };
    const result = reportedAt(comparison, index, ignored);
    const changes = result?.changes ?? [];
    const shown = [true, false].flatMap((isReal) =>
      changes.filter(({ aside }) => !aside === isReal).slice(0, SHOWN_CHANGES),
    );
    return {
      ...nameAt(comparison, index),
      result: result && { ...result, changes: shown },
      moreChanges: changes.length - shown.length,
      before: side(before, old),
      after: side(after, fresh),
    };
  }

  private row(index: number, ignored: string[]): StepRow {
    const { comparison } = this;
    const own = comparison.steps[index];
    const step = own ?? comparison.added[index - comparison.steps.length]!;
    const { changes = [], ...result } = reportedAt(comparison, index, ignored) ?? {};
    return {
      ...nameAt(comparison, index),
      ...result,
      row: own?.rows[0],
      hint:
        step.kind === 'call'
          ? describeRow((own ? comparison.before : comparison.after).reader, step.rows[0]!).hint
          : '',
      isHandshake: step.kind === 'handshake',
      mayWrite: own !== undefined && !comparison.wasReadOnly(own),
      differences: changes.filter(({ aside }) => !aside).length,
    };
  }
}
