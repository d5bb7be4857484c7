import type { Masker } from '../../../shared/secrets/masker.ts';
import type { Failure, Stage } from '../failure.ts';
import { clipBytes } from './pages.ts';

const MAX_SENTENCE_BYTES = 1000;
const MAX_EVIDENCE_BYTES = 4500;

const NEXT: Partial<Record<Stage, string>> = {
  input: 'Only the user can give answers, with --elicit or --sample in the arguments of `tapline mcp`.',
  auth: 'Only the user can give credentials, in the arguments of `tapline mcp`.',
};

/** Output ends with what matters. */
function tailOf(text: string, bytes: number): string {
  const all = Buffer.from(text);
  if (all.length <= bytes) return text;
  const tail = all.toString('utf8', all.length - bytes);
  return `…${tail.replace(/^\ufffd+/, '')}`;
}

/** Each part is masked before it is cut, since half of a secret would not be found. */
export function diagnosisOf({ stage, message, evidence, fix }: Failure, masker: Masker, capture: string): string {
  const sentence = (text: string): string => clipBytes(masker.text(text), MAX_SENTENCE_BYTES);
  const texts = evidence.map(([, text]) => masker.text(text));
  const long = texts.filter(({ length }) => length > MAX_EVIDENCE_BYTES / texts.length / 4).length;
  const share = Math.floor(MAX_EVIDENCE_BYTES / (long + 1));
  return [
    sentence(message),
    ...(fix ? [`Fix: ${sentence(fix)}`] : []),
    `${NEXT[stage] ?? 'When it is fixed, call restart_server.'} query_capture shows the whole run: capture ${capture}`,
    ...evidence.map(([label], n) => `${label}:${texts[n]!.includes('\n') ? '\n' : ' '}${tailOf(texts[n]!, share)}`),
  ].join('\n');
}
