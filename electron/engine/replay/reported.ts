/** A comparison's steps as the fronts show them. */
import type { StepName } from '../../../shared/replay/changes.ts';
import { withIgnored } from '../../../shared/replay/ignore.ts';
import { withoutSecrets } from '../../../shared/replay/masked.ts';
import type { ReportedStep } from '../../../shared/replay/report.ts';
import type { Comparison } from './comparison.ts';

export function nameAt({ steps, added, before, after }: Comparison, index: number): StepName {
  return { index, ...(steps[index] ? before.nameOf(steps[index]) : after.nameOf(added[index - steps.length]!)) };
}

/** Undefined until the step has been taken. */
export function reportedAt(comparison: Comparison, index: number, ignored: string[]): ReportedStep | undefined {
  const outcome = comparison.outcomes.get(index);
  if (!outcome) return undefined;
  const { after: _, ...result } = outcome;
  const name = nameAt(comparison, index);
  return { ...name, ...withIgnored(result, name, ignored) };
}

export function reported(comparison: Comparison, ignored: string[]): ReportedStep[] {
  return withoutSecrets(
    [...comparison.outcomes.keys()].toSorted((a, b) => a - b).map((index) => reportedAt(comparison, index, ignored)!),
  );
}

/** Why the replay's own capture cannot stand in for the recording, if it cannot. */
export function baselineProblem({ steps, outcomes }: Comparison): string | undefined {
  const isKept = (index: number): boolean => {
    const { verdict, after } = outcomes.get(index) ?? {};
    return verdict === 'changed'
      ? after === undefined || outcomes.get(index)!.msAfter !== undefined
      : verdict === 'same' || verdict === 'not compared';
  };
  const lost = [...steps.keys()].filter((index) => !isKept(index)).length;
  return lost > 0
    ? `The new baseline would lack ${lost} of the ${steps.length} steps, which did not run or got no reply.`
    : undefined;
}
