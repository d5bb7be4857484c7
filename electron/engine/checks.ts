/** Checks values against a server's schemas, and says whose fault a mismatch is. */
import vm from 'node:vm';
import type { Verdict } from '../../shared/api.ts';
import type { Note } from '../../shared/capture/view.ts';
import { formatBytes, messageOf } from '../../shared/format.ts';
import type { JsonSpan } from '../../shared/json/span.ts';
import { tokensOf } from '../../shared/json/write.ts';
import { isRounded } from '../../shared/schema/problems.ts';
import { describeViolations, violationsOf } from '../../shared/schema/validate.ts';

const DEADLINE_MS = 1000;
const MAY_BE_SLOW = /pattern|format|ref"|\\u/i;
const MAX_CHECKED_LENGTH = 5_000_000;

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

function outputNote(schema: JsonSpan, structured: JsonSpan | undefined): Note {
  const title = 'The server broke its own outputSchema';
  if (!structured)
    return {
      severity: 'error',
      title,
      text: 'It declares one, but sent no structuredContent. A host may refuse the result.',
      evidence: [],
    };
  const { violations, unchecked } = validate(schema.raw, structured.raw);
  if (violations.length > 0)
    return {
      severity: 'error',
      title,
      text: 'The arguments are not the cause. A host may refuse the result.',
      evidence: [['structuredContent', describeViolations(violations)]],
    };
  return {
    severity: 'info',
    title: unchecked ? `structuredContent was not checked, as ${unchecked}` : 'structuredContent matches outputSchema',
    text: '',
    evidence: [],
  };
}

/** `result` is undefined when the server answered with an error. A failed call's output is never checked: its message matters more. */
export function notesOnCall(tool: JsonSpan | undefined, args: string, result: JsonSpan | undefined): Note[] {
  const notes: Note[] = [];
  const failed = !result || result.get('isError')?.raw === 'true';
  const input = tool?.get('inputSchema');
  const { violations } = input ? validate(input.raw, args) : { violations: [] };
  if (violations.length > 0) {
    const blame = failed
      ? ({
          severity: 'info',
          title: "The arguments break the tool's schema",
          text: 'That is the likely cause.',
        } as const)
      : ({
          severity: 'warning',
          title: 'The server accepted arguments that its own schema forbids',
          text: 'An agent can send these too.',
        } as const);
    notes.push({ ...blame, evidence: [['Arguments', describeViolations(violations)]] });
  }
  const output = tool?.get('outputSchema');
  const structured = result?.get('structuredContent');
  if (output?.type === 'object' && !failed) notes.push(outputNote(output, structured));
  const text =
    structured && structured.raw.length < MAX_CHECKED_LENGTH && /\d{16}/.test(structured.raw) ? structured.raw : '';
  const rounded = [...tokensOf(text)].find(([token]) => isRounded(token))?.[0];
  if (rounded)
    notes.push({
      severity: 'warning',
      title: `A JavaScript host will round ${rounded}`,
      text: 'Integers above 2^53 are safe only as strings.',
      evidence: [],
    });
  return notes;
}
