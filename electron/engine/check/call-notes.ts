/** Holds a call against its tool's schemas, and says whose fault a mismatch is. */
import type { Note } from '../../../shared/capture/view.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { tokensOf } from '../../../shared/json/write.ts';
import { isRounded } from '../../../shared/schema/problems.ts';
import { describeViolations } from '../../../shared/schema/validate.ts';
import { MAX_CHECKED_LENGTH, validate } from './validate.ts';

const LIKELY_CAUSE = {
  severity: 'info',
  title: "The arguments break the tool's schema",
  text: 'That is the likely cause.',
} as const;
const WRONGLY_ACCEPTED = {
  severity: 'warning',
  title: 'The server accepted arguments that its own schema forbids',
  text: 'An agent can send these too.',
} as const;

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
    const blame = failed ? LIKELY_CAUSE : WRONGLY_ACCEPTED;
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
