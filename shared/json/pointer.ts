import type { JsonSpan } from './span.ts';

export const childPointer = (pointer: string, key: string | number): string =>
  `${pointer}/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;

/** Takes a pointer with no percent-encoding left in it. */
export const keysOfPointer = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

export function atPointer(
  root: JsonSpan,
  pointer: string,
  child: (span: JsonSpan, key: string) => JsonSpan | undefined = (span, key) => span.get(key),
): JsonSpan | undefined {
  let span: JsonSpan | undefined = root;
  for (const key of keysOfPointer(pointer))
    span = span && (span.type === 'array' ? span.items[Number(key)] : child(span, key));
  return span;
}
