import { MAX_NESTING } from '../limits.ts';
import { JsonSpan } from './span.ts';
import { syntaxProblem } from './value.ts';

/** The object or array that a string holds as text. */
export function embeddedJson({ string: text }: JsonSpan): JsonSpan | undefined {
  if (text === undefined || !/^\s*[[{]/.test(text) || syntaxProblem(text)) return undefined;
  const span = JsonSpan.of(text);
  return span.depth <= MAX_NESTING ? span : undefined;
}
