/** A replay or a diff for people, for programs and for test runners. */
import { formatCount, formatDuration, oneLine, plural } from '../format.ts';
import { junitOf, type TestCase } from '../junit.ts';
import { ASIDE, type Change, labelOf, type StepName, type StepResult, type Verdict } from './changes.ts';
import type { CarriedValue } from './minted.ts';

export type ReportedStep = StepName & StepResult;

export type Totals = Record<Verdict, number> & { setAside: number };

const SHOWN_IN_STEP = 20;

export function totalsOf(results: Iterable<StepResult>): Totals {
  const totals = { same: 0, changed: 0, skipped: 0, failed: 0, 'not compared': 0, setAside: 0 };
  for (const { verdict, changes } of results) {
    totals[verdict]++;
    totals.setAside += changes.filter(({ aside }) => aside).length;
  }
  return totals;
}

export function describeTotals({ setAside, ...counts }: Totals): string {
  return [
    ...Object.entries(counts).flatMap(([verdict, count]) =>
      count > 0 || verdict === 'same' || verdict === 'changed' ? `${formatCount(count)} ${verdict}` : [],
    ),
    ...(setAside > 0 ? [`${plural(setAside, 'value')} set aside`] : []),
  ].join(', ');
}

export function describeLatency({ msBefore, msAfter }: Pick<StepResult, 'msBefore' | 'msAfter'>): string {
  return [msBefore, msAfter].flatMap((ms) => (ms === undefined ? [] : formatDuration(ms))).join(' → ');
}

export const describeCarried = ({ key, before, after }: CarriedValue): string =>
  `sent ${key}: ${after} in place of ${before}`;

function changeLines({ changes, carried = [] }: StepResult): string[] {
  const lines = [...changes.filter(({ aside }) => !aside), ...changes.filter(({ aside }) => aside)]
    .slice(0, SHOWN_IN_STEP)
    .flatMap(({ pointer, before, after, aside }) =>
      aside
        ? `set aside ${oneLine(pointer, 200)}: ${ASIDE[aside]}`
        : [oneLine(pointer || '/', 200), ...(before ? [`  - ${before}`] : []), ...(after ? [`  + ${after}`] : [])],
    );
  lines.unshift(...carried.slice(0, SHOWN_IN_STEP).map((value) => oneLine(describeCarried(value), 300)));
  const rest = changes.length - SHOWN_IN_STEP;
  return rest > 0 ? [...lines, `and ${formatCount(rest)} more, which --json lists`] : lines;
}

export function asText(steps: ReportedStep[]): string {
  const lines = steps.flatMap((step) => [
    `${step.verdict.padEnd(13)}${oneLine(labelOf(step), 200).padEnd(44)} ${describeLatency(step)}`.trimEnd(),
    ...[...(step.reason ? [oneLine(step.reason, 1000)] : []), ...changeLines(step)].map((line) => `    ${line}`),
  ]);
  return [...lines, '', describeTotals(totalsOf(steps))].join('\n');
}

/** The same change in several calls of one tool is listed once, with a count. */
function folded(steps: ReportedStep[], changesOf: (step: ReportedStep) => Change[]): object[] {
  const seen = new Map<string, { count: number }>();
  for (const step of steps)
    for (const { pointer, before, after, aside } of changesOf(step)) {
      const { index, method, subject } = step;
      const key = JSON.stringify([method, subject, pointer, before, after]);
      const entry = {
        step: index + 1,
        method,
        subject: subject || undefined,
        pointer,
        before,
        after,
        reason: aside ? ASIDE[aside] : step.reason,
        count: 0,
      };
      (seen.get(key) ?? seen.set(key, entry).get(key)!).count++;
    }
  return [...seen.values()];
}

/** A call that only one side made is a difference as a whole. */
function differencesOf({ verdict, changes }: StepResult): Change[] {
  return verdict === 'changed' && changes.length === 0 ? [{ pointer: '' }] : changes.filter(({ aside }) => !aside);
}

export function asJson(steps: ReportedStep[]): string {
  const { same, changed, skipped, failed } = totalsOf(steps);
  return JSON.stringify({
    same,
    changed,
    skipped,
    failed,
    differences: folded(steps, differencesOf),
    setAside: folded(steps, ({ changes }) => changes.filter(({ aside }) => aside)),
    steps: steps.map(({ index, method, subject, verdict, reason, carried, msBefore, msAfter }) => ({
      step: index + 1,
      method,
      subject: subject || undefined,
      verdict,
      reason,
      carried,
      msBefore,
      msAfter,
    })),
  });
}

const OUTCOMES: Partial<Record<Verdict, TestCase['outcome']>> = {
  changed: 'failure',
  failed: 'error',
  skipped: 'skipped',
  'not compared': 'skipped',
};

export function asJUnit(steps: ReportedStep[], suite: string, file: string): string {
  return junitOf(
    suite,
    file,
    steps.map((step) => ({
      name: `${step.index + 1}. ${oneLine(labelOf(step), 200)}`,
      seconds: (step.msAfter ?? 0) / 1000,
      outcome: OUTCOMES[step.verdict],
      message: step.reason ?? plural(differencesOf(step).length, 'difference'),
      text: changeLines(step).join('\n'),
    })),
    ['failure', 'error', 'skipped'],
  );
}
