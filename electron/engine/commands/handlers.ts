import * as z from 'zod/mini';
import { syntaxProblem } from '../../../shared/json/value.ts';
import { compact } from '../../../shared/json/write.ts';

/** For each method of the API: the schema of its arguments, and what it does. */
export type Handlers<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...args: infer Args) => infer Result
    ? [z.ZodMiniType<Args>, (...args: Args) => Result | Promise<Result>]
    : never;
};

export const text = z.string();
export const index = z.int().check(z.gte(0));
/** On one line, as a frame needs it. */
export const json = text.check(
  z.refine((value) => !syntaxProblem(value)),
  z.overwrite(compact),
);
