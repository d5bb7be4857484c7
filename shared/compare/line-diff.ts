import { diffLines } from 'diff';
import type { DiffLine } from '../capture/view.ts';
import { clip, plural } from '../format.ts';

const CONTEXT_LINES = 2;
const MAX_LINES = 2000;
const DEADLINE_MS = 500;

/** The lines that differ, with a little around them. Empty when the texts are the same. */
export function lineDiff(before: string, after: string): DiffLine[] {
  if (before === after) return [];
  const whole = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const changes = diffLines(before, after, { timeout: DEADLINE_MS }) ?? whole;
  const lines = changes.flatMap(({ value, added, removed }, index): DiffLine[] => {
    let texts = value.replace(/\n$/, '').split('\n');
    const [lead, tail] = [index === 0 ? 0 : CONTEXT_LINES, index === changes.length - 1 ? 0 : CONTEXT_LINES];
    const hidden = texts.length - lead - tail;
    if (!added && !removed && hidden > 1)
      texts = texts.toSpliced(lead, hidden, `… ${plural(hidden, 'unchanged line')}`);
    return texts.map((text) => ({ mark: added ? '+' : removed ? '-' : ' ', text: clip(text, 2000) }));
  });
  return lines.length > MAX_LINES
    ? [...lines.slice(0, MAX_LINES), { mark: ' ', text: `… ${plural(lines.length - MAX_LINES, 'more line')}` }]
    : lines;
}
