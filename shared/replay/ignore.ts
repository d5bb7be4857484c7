/** Paths that the user does not want compared: `/pointer`, or `NAME:/pointer` for one tool, prompt, URI or method. */
import type { Change, StepName, StepResult } from './changes.ts';

const RULE = /^(?:([^/].*?):)?(\/(?!\/).*)$/s;

export function ignoreProblem(rule: string): string | undefined {
  return RULE.test(rule)
    ? undefined
    : `${JSON.stringify(rule)} is not a path to ignore. Write /structuredContent/updated, or TOOL:/content/*/text for one tool.`;
}

export const ruleFor = ({ method, subject }: StepName, pointer: string): string =>
  `${subject || method}:${pointer || '/*'}`;

function covers(rule: string, step: StepName, pointer: string): boolean {
  const [, name, path] = RULE.exec(rule) ?? [];
  if (path === undefined || (name !== undefined && name !== step.subject && name !== step.method)) return false;
  const steps = pointer.split('/');
  const matches = (wanted: string): boolean =>
    wanted.split('/').every((one, index) => one === '*' || one === steps[index]);
  // A path copied from a frame starts one level higher.
  return matches(path) || (path.startsWith('/result/') && matches(path.slice('/result'.length)));
}

export function withIgnored(result: StepResult, step: StepName, rules: string[]): StepResult {
  if (rules.length === 0 || result.verdict !== 'changed' || result.changes.length === 0) return result;
  const isIgnored = ({ pointer, twin }: Change): boolean =>
    rules.some((rule) => covers(rule, step, pointer) || (twin !== undefined && covers(rule, step, twin)));
  const changes = result.changes.map((change): Change =>
    !change.aside && isIgnored(change) ? { ...change, aside: 'ignored' } : change,
  );
  return { ...result, changes, verdict: changes.every(({ aside }) => aside) ? 'same' : 'changed' };
}
