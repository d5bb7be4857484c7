import type { JsonSpan } from './span.ts';

export const childPointer = (pointer: string, key: string | number): string =>
  `${pointer}/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;

/** Takes the steps of a pointer that is already decoded. */
export function atPointer(
  root: JsonSpan,
  pointer: string,
  child: (span: JsonSpan, key: string) => JsonSpan | undefined = (span, key) => span.get(key),
): JsonSpan | undefined {
  let span: JsonSpan | undefined = root;
  for (const step of pointer.split('/').slice(1)) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    span = span && (span.type === 'array' ? span.items[Number(key)] : child(span, key));
  }
  return span;
}
