/** Where two JSON values differ. Key order is no difference, and JSON inside a string is looked into. */
import { embeddedJson } from '../json/embedded.ts';
import { childPointer } from '../json/pointer.ts';
import type { JsonSpan } from '../json/span.ts';

/** A side is absent where only the other has the value. */
export interface JsonChange {
  pointer: string;
  before?: JsonSpan;
  after?: JsonSpan;
}

type Pair = [key: string | number, before: JsonSpan | undefined, after: JsonSpan | undefined];

function* pairedMembers(before: JsonSpan, after: JsonSpan): Generator<Pair> {
  const [left, right] = [before, after].map(({ members }) => new Map(members.map((one) => [one.key!, one])));
  for (const key of new Set([...left!.keys(), ...right!.keys()])) yield [key, left!.get(key), right!.get(key)];
}

/** An item that was put in or taken out is one change, and not a change to each item after it. */
function* pairedItems({ items: left }: JsonSpan, { items: right }: JsonSpan): Generator<Pair> {
  let tail = 0;
  const shorter = left.length === right.length ? 0 : Math.min(left.length, right.length);
  let head = 0;
  while (head < shorter && left[head]!.raw === right[head]!.raw) head++;
  while (head + tail < shorter && left.at(-1 - tail)!.raw === right.at(-1 - tail)!.raw) tail++;
  const at = (items: JsonSpan[], index: number): JsonSpan | undefined =>
    index < items.length - tail ? items[index] : undefined;
  for (let index = head; index < Math.max(left.length, right.length) - tail; index++)
    yield [index, at(left, index), at(right, index)];
}

export function* jsonChanges(
  before: JsonSpan | undefined,
  after: JsonSpan | undefined,
  pointer: string = '',
): Generator<JsonChange> {
  if (before?.raw === after?.raw) return;
  if (before?.isContainer && before.type === after?.type) {
    for (const [key, left, right] of (before.type === 'array' ? pairedItems : pairedMembers)(before, after))
      if (left?.raw !== right?.raw) yield* jsonChanges(left, right, childPointer(pointer, key));
    return;
  }
  if (before?.type === 'string' && after?.type === 'string') {
    const left = embeddedJson(before);
    const right = left && embeddedJson(after);
    if (right) return yield* jsonChanges(left, right, pointer);
    if (before.string === after.string) return;
  }
  yield { pointer, before, after };
}
