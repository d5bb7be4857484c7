/** A server's patterns are compiled and read here, and never run. */
import { childPointer } from '../../json/pointer.ts';
import { isObject, type JsonObject } from '../../json/value.ts';
import type { Rule } from '../rule.ts';
import { isCatastrophic } from './backtracking.ts';
import { type Flag, RULES } from './rules.ts';
import { show } from './values.ts';

type Problem = [rule: Rule, message: string];

/** A generator writes the same few patterns into many tools, so each is judged once. */
export type JudgedPatterns = Map<string, Problem | undefined>;

function compileError(pattern: string, flags: string): string | undefined {
  try {
    RegExp(pattern, flags);
    return undefined;
  } catch (error) {
    return (error as Error).message.split(': ').at(-1);
  }
}

function problemOf(pattern: string): Problem | undefined {
  const error = compileError(pattern, 'u');
  if (error && compileError(pattern, ''))
    return [RULES['invalid-pattern'], `${show(pattern)} does not compile: ${error}.`];
  if (isCatastrophic(pattern))
    return [
      RULES['catastrophic-pattern'],
      `${show(pattern)} can match the same text in many ways, so a short value can stall a validator.`,
    ];
  return error
    ? [RULES['non-unicode-pattern'], `${show(pattern)} does not compile with the u flag: ${error}.`]
    : undefined;
}

export function checkPatterns(schema: JsonObject, pointer: string, judged: JudgedPatterns, flag: Flag): void {
  const check = (pattern: string, at: string): void => {
    if (!judged.has(pattern)) judged.set(pattern, problemOf(pattern));
    const problem = judged.get(pattern);
    if (problem) flag(problem[0], at, problem[1]);
  };
  if (typeof schema.pattern === 'string') check(schema.pattern, `${pointer}/pattern`);
  if (isObject(schema.patternProperties))
    for (const pattern in schema.patternProperties)
      check(pattern, childPointer(`${pointer}/patternProperties`, pattern));
}
