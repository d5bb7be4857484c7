/** Pairs the steps of two finished captures, in any order, and compares each pair. */
import { jsonChanges } from '../../../shared/compare/json-changes.ts';
import { canonical } from '../../../shared/json/canonical.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { objectOf } from '../../../shared/json/write.ts';
import { MAX_NESTING } from '../../../shared/limits.ts';
import { addTo } from '../../../shared/multimap.ts';
import { excerptsOf, labelOf } from '../../../shared/replay/changes.ts';
import { ownMembers } from './comparable.ts';
import type { Comparison, Outcome } from './comparison.ts';
import { paramsOf } from './prepare.ts';
import type { Script, Step } from './script.ts';

/** Comparing a step takes about this many times as long as naming it. */
const COMPARING_COST = 4;

function groupBy(steps: Step[], groupOf: (step: Step) => string): Map<string, Step[]> {
  const groups = new Map<string, Step[]>();
  // Reversed, so that the earliest is taken from the end.
  for (const step of steps.toReversed()) addTo(groups, groupOf(step), step);
  return groups;
}

function meaningOf(params: string | undefined): string {
  const span = JsonSpan.of(params ?? '{}');
  if (span.type !== 'object' || span.depth > MAX_NESTING) return span.raw;
  return canonical(JsonSpan.of(objectOf(ownMembers(span, /^_meta$/).filter(([, json]) => json !== '{}'))));
}

const nameOf = (script: Script, step: Step): string =>
  step.kind === 'handshake' ? 'handshake' : labelOf(script.nameOf(step));

const keyOf = (script: Script, step: Step, params: string | undefined): string =>
  step.kind === 'call' ? `${script.nameOf(step).method} ${meaningOf(params)}` : nameOf(script, step);

function markRequestsDiffer(outcome: Outcome, first: string | undefined, second: string | undefined): void {
  const differences = jsonChanges(JsonSpan.of(meaningOf(first)), JsonSpan.of(meaningOf(second)), '/params');
  const changes = Array.from(differences, ({ pointer, before, after }) => ({
    pointer,
    ...excerptsOf(before?.raw, after?.raw),
  }));
  Object.assign(outcome, {
    verdict: 'changed',
    reason: 'The requests differ.',
    changes: [...changes, ...outcome.changes],
  });
}

/** Yields how far it is after each step, so that a caller can do other work between them. */
export function* diffCaptures(comparison: Comparison): Generator<number> {
  const { before, after, steps } = comparison;
  const others = after.steps();
  const total = others.length + steps.length * (1 + COMPARING_COST);
  let done = 0;
  const keys = new Map<Step, string>();
  for (const step of others) {
    keys.set(step, keyOf(after, step, paramsOf(after, step)));
    yield ++done / total;
  }
  const wanted = new Set<string>();
  for (const step of steps) {
    wanted.add(keyOf(before, step, paramsOf(before, step)));
    yield ++done / total;
  }
  const exact = groupBy(others, (step) => keys.get(step)!);
  const similar = groupBy(
    others.filter((step) => !wanted.has(keys.get(step)!)),
    (step) => nameOf(after, step),
  );
  const paired = new Set<Step>();
  const latest = new Map<string, Step>();
  const take = (group: Step[] = []): Step | undefined => {
    while (group.length > 0 && paired.has(group.at(-1)!)) group.pop();
    return group.pop();
  };

  for (const [index, step] of steps.entries()) {
    const { params } = comparison.prepare(index);
    const key = keyOf(before, step, params);
    // How often a client connects or lists is its own affair.
    const same =
      take(exact.get(key)) ?? (step.kind === 'handshake' || step.kind === 'list' ? latest.get(key) : undefined);
    const other = same ?? take(similar.get(nameOf(before, step)));
    if (other) {
      paired.add(other);
      latest.set(key, other);
    }
    if (!other)
      comparison.outcomes.set(index, { verdict: 'changed', reason: 'Only the first capture has this.', changes: [] });
    else if (step.kind === 'notification') comparison.settle(index, 'same', 'A notification has no reply.');
    else {
      const repeat =
        other.again === undefined ? exact.get(keys.get(other)!)?.at(-1) : { kind: other.kind, rows: [other.again] };
      comparison.compare(index, other, {
        isReadOnly: comparison.wasReadOnly(step),
        again: repeat === other ? undefined : repeat,
      });
    }
    if (other && !same) markRequestsDiffer(comparison.outcomes.get(index)!, params, paramsOf(after, other));
    yield (done += COMPARING_COST) / total;
  }
  for (const other of others) {
    if (paired.has(other) || (other.kind !== 'call' && latest.has(keys.get(other)!))) continue;
    const index = steps.length + comparison.added.push(other) - 1;
    comparison.outcomes.set(index, {
      verdict: 'changed',
      reason: 'Only the second capture has this.',
      changes: [],
      after: other,
    });
  }
}
