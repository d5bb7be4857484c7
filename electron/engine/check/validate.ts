/** Checks a value against a server's schema, within a deadline. */
import vm from 'node:vm';
import { formatBytes, messageOf } from '../../../shared/format.ts';
import { type Verdict, violationsOf } from '../../../shared/schema/validate.ts';

const DEADLINE_MS = 1000;
const MAY_BE_SLOW = /pattern|format|ref"|\\u/i;
export const MAX_CHECKED_LENGTH = 5_000_000;

/** Making a context takes a millisecond, so one serves every check. */
let timed: { script: vm.Script; context: vm.Context } | undefined;

/** A schema's pattern may never finish, and only a script's timeout can interrupt one. */
export function validate(schema: string, value: string): Verdict {
  if (value.length > MAX_CHECKED_LENGTH)
    return { violations: [], unchecked: `it is over ${formatBytes(MAX_CHECKED_LENGTH)}` };
  try {
    // A deadline costs a thread, which a small value of a plain schema does not need.
    if (schema.length * value.length < 10_000_000 && !MAY_BE_SLOW.test(schema))
      return { violations: violationsOf(schema, value) };
    const { script, context } = (timed ??= { script: new vm.Script('check()'), context: vm.createContext() });
    context.check = (): Verdict['violations'] => violationsOf(schema, value);
    return { violations: script.runInContext(context, { timeout: DEADLINE_MS }) as Verdict['violations'] };
  } catch (error) {
    const isLate = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    return {
      violations: [],
      isLate,
      unchecked: isLate
        ? `checking took over ${DEADLINE_MS / 1000} s`
        : `the schema cannot be used: ${messageOf(error).split(/\n| +Absolute URI/)[0]}`,
    };
  }
}
