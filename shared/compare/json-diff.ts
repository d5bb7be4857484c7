/** Where two JSON values differ. Key order is no difference, and JSON inside a string is looked into. */
import type { DiffLine } from '../capture/view.ts';
import { clip } from '../format.ts';
import { childPointer } from '../json/pointer.ts';
import { JsonSpan } from '../json/span.ts';
import { syntaxProblem } from '../json/value.ts';
import { MAX_NESTING } from '../limits.ts';
import { lineDiff } from './line-diff.ts';

export interface Difference {
  pointer: string;
  lines: DiffLine[];
}

const MAX_DIFFERENCES = 200;
const SHOWN_LENGTH = 1000;

const inner = (text: string): JsonSpan | undefined =>
  /^\s*[[{]/.test(text) && !syntaxProblem(text) && JsonSpan.of(text).depth <= MAX_NESTING
    ? JsonSpan.of(text)
    : undefined;
const childrenOf = (span: JsonSpan): Map<string | number, JsonSpan> =>
  new Map([...span.children()].map((child, index) => [child.key ?? index, child]));

export function jsonDiff(before: JsonSpan | undefined, after: JsonSpan | undefined): Difference[] {
  const differences: Difference[] = [];
  const compare = (a: JsonSpan | undefined, b: JsonSpan | undefined, pointer: string): void => {
    if (a?.raw === b?.raw || differences.length === MAX_DIFFERENCES) return;
    if (a?.isContainer && a.type === b?.type) {
      const [left, right] = [childrenOf(a), childrenOf(b)];
      for (const key of new Set([...left.keys(), ...right.keys()]))
        compare(left.get(key), right.get(key), childPointer(pointer, key));
      return;
    }
    const [x, y] = [a?.string, b?.string];
    if (x !== undefined && y !== undefined) {
      const [left, right] = [inner(x), inner(y)];
      if (left && right) return compare(left, right, pointer);
      if (x !== y) differences.push({ pointer, lines: lineDiff(x, y) });
      return;
    }
    const line = (mark: DiffLine['mark'], span: JsonSpan | undefined): DiffLine[] =>
      span ? [{ mark, text: clip(span.raw, SHOWN_LENGTH) }] : [];
    differences.push({ pointer, lines: [...line('-', a), ...line('+', b)] });
  };
  compare(before, after, '');
  return differences;
}
