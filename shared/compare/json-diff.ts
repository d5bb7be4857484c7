/** The changes between two JSON values, as lines to show. */
import type { DiffLine } from '../capture/view.ts';
import { clip } from '../format.ts';
import type { JsonSpan } from '../json/span.ts';
import { type JsonChange, jsonChanges } from './json-changes.ts';
import { lineDiff } from './line-diff.ts';

export interface Difference {
  pointer: string;
  lines: DiffLine[];
}

const MAX_DIFFERENCES = 200;
const SHOWN_LENGTH = 1000;

function linesOf({ before, after }: JsonChange): DiffLine[] {
  if (before?.type === 'string' && after?.type === 'string') return lineDiff(before.string!, after.string!);
  const line = (mark: DiffLine['mark'], span: JsonSpan | undefined): DiffLine[] =>
    span ? [{ mark, text: clip(span.raw, SHOWN_LENGTH) }] : [];
  return [...line('-', before), ...line('+', after)];
}

export function jsonDiff(before: JsonSpan | undefined, after: JsonSpan | undefined): Difference[] {
  const differences: Difference[] = [];
  for (const change of jsonChanges(before, after))
    if (differences.push({ pointer: change.pointer, lines: linesOf(change) }) === MAX_DIFFERENCES) break;
  return differences;
}
