/** Crashes and silences in words, and what tells one such fault from another. */
import { formatDuration } from '../../../shared/format.ts';
import { childPointer } from '../../../shared/json/pointer.ts';
import type { Symptom } from '../../../shared/probe/judge.ts';
import { traceIn } from '../../../shared/probe/traces.ts';
import type { Kind } from '../../../shared/probe/variants.ts';
import type { Failure } from '../failure.ts';
import type { Crash, Sent, Silence } from './caller.ts';
import { isPlainest } from './subject.ts';

const FAMILIES: Partial<Record<Kind, Kind>> = { missing: 'wrong type', negative: 'empty' };
const SHOWN_LINES = 5;

const pointerOf = ({ changes }: Sent): string | undefined => (changes.length === 1 ? changes[0]!.pointer : undefined);

/** Without a stack trace, faults are told apart by the argument and by what was odd about it. */
function causeIn(sent: Sent): string {
  if (sent.subject.failsPlainly || isPlainest(sent)) return '';
  const { pointer, kind } = sent.changes[0]!;
  return sent.changes.length > 1 ? 'mix' : `${pointer} ${FAMILIES[kind] ?? kind}`;
}

const stderrOf = ({ evidence }: Failure): string => evidence[0]?.[1] ?? '';
const howOf = ({ stage, message }: Failure): string =>
  stage !== 'exit' ? 'The server could no longer be reached' : message.replace(/(?: during .*|\.)$/s, '');

/** Only the end of stderr is looked at, since an earlier call may have logged a trace and lived. */
export const frameOf = ({ failure }: Crash): string | undefined =>
  traceIn(stderrOf(failure).split('\n').slice(-18).join('\n'))?.frame;

export const isSameCrash = (a: Crash, b: Crash): boolean =>
  howOf(a.failure) === howOf(b.failure) && frameOf(a) === frameOf(b);

export type Proof = 'repeated' | 'untested' | 'not alone';

const PROOFS: Record<Proof, string> = {
  repeated: '',
  untested: ' The call was not repeated, so an earlier one may be the cause.',
  'not alone': ' No single call did it again, so it may take several, or be chance. This was the last one.',
};

export function crashSymptom(crash: Crash, sent: Sent, proof: Proof): Symptom {
  const how = howOf(crash.failure);
  const lines = stderrOf(crash.failure)
    .split('\n')
    .filter((line) => line.trim());
  const start = Math.max(
    0,
    lines.findLastIndex((line) => /^\S*(?:Error|Exception|panic)\b/.test(line)),
  );
  return {
    rule: 'crash',
    key: `${how} ${frameOf(crash) ?? (proof === 'not alone' ? proof : causeIn(sent))}`,
    message: `${how}${crash.isAfterReply ? ', just after it had answered' : ''}.${PROOFS[proof]}`,
    pointer: proof === 'repeated' ? pointerOf(sent) : undefined,
    // Python names the exception last, and the others first.
    evidence: (start > 0 && start < lines.length - 2
      ? lines.slice(start, start + SHOWN_LINES)
      : lines.slice(-SHOWN_LINES)
    ).join('\n'),
  };
}

export function silenceSymptom({ ms, isWedged, hasProgressed }: Silence, sent: Sent, proof: Proof): Symptom {
  const waited = `No reply came in ${formatDuration(ms)}`;
  const wait = sent.subject.waitIn(sent.args);
  if (wait !== undefined)
    return {
      rule: 'asked-to-wait',
      key: '',
      pointer: childPointer('', wait),
      message: `${waited}, which this argument seems to ask for. Other long waits were not tried.`,
    };
  const own = { key: causeIn(sent), pointer: pointerOf(sent) };
  if (hasProgressed) return { rule: 'slow', message: `${waited}, but the tool reported progress.`, ...own };
  if (proof !== 'repeated')
    return { rule: 'slow', message: `${waited}. The probe ended before it could wait longer.`, ...own };
  return {
    rule: 'hang',
    message: `${waited}, ${isWedged ? 'and the server stopped answering altogether' : 'though the server answered other requests'}.`,
    ...own,
  };
}

export const wedgeSymptom = (sent: Sent): Symptom => ({
  rule: 'hang',
  key: causeIn(sent),
  pointer: pointerOf(sent),
  message: 'The server answered this call, and then no other request.',
});
