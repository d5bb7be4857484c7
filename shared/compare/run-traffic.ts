/** Where the traffic of two runs parts. Each request of the host's is set against the same request in Tapline's run. */
import type { Status } from '../capture/tables.ts';
import { clip, formatCount, plural } from '../format.ts';
import { canonical } from '../json/canonical.ts';
import { JsonSpan } from '../json/span.ts';
import { objectOf } from '../json/write.ts';
import { listOfMethod } from '../protocol/catalog.ts';
import { type Difference, jsonDiff } from './json-diff.ts';
import { MAX_COMPARED_REQUESTS, type Run, type RunFact, type RunSide, type Step } from './run-facts.ts';

/** What follows from the protocol version, which is compared by itself. */
const ENVELOPE = /^\/(?:_meta|resultType|ttlMs|cacheScope|protocolVersion)(?:\/|$)/;
const MISHAPS: Partial<Record<Status, string>> = {
  error: 'fails',
  'tool error': 'fails',
  'no reply': 'gets no reply',
  'timed out': 'times out',
  cancelled: 'is cancelled',
  late: 'is answered too late',
  waiting: 'has no reply yet',
};
const HANDSHAKE = /^(?:initialize|server\/discover)$/;
const SHOWN_DIFFERENCES = 10;

const labelOf = ({ method, subject }: Step): string => clip(`${method} ${subject}`.trim(), 120);

function keyOf(step: Step): string {
  const params = [...(step.request().get('params')?.children() ?? [])].filter(
    ({ key, raw }) => key !== '_meta' && raw !== '{}',
  );
  return [step.method, ...params.map((param) => `${param.key}:${canonical(param)}`).toSorted()].join();
}

/** A repeated request meets its repeats in turn. */
function* pairs(host: Run, own: Run): Generator<[Step, Step | undefined]> {
  const twins = new Map<string, Step[]>();
  for (const step of own.steps) {
    const key = keyOf(step);
    twins.set(key, [...(twins.get(key) ?? []), step]);
  }
  for (const step of host.steps.slice(0, MAX_COMPARED_REQUESTS)) {
    // A modern client may open with any request.
    if (step === host.opening && HANDSHAKE.test(step.method)) yield [step, own.opening];
    else if (step.method !== 'server/discover') yield [step, twins.get(keyOf(step))?.shift()];
  }
}

function outcomeOf(step: Step | undefined): RunSide {
  if (!step) return { text: 'Not sent' };
  const reply = step.status === 'ok' ? undefined : step.reply();
  const detail = reply?.get('error')?.get('message') ?? reply?.get('result')?.get('content')?.items[0]?.get('text');
  const status = step.status === 'ok' ? 'answered' : step.status;
  return { text: [`${labelOf(step)}: ${status}`, clip(detail?.string ?? '', 500)].join('\n').trim(), row: step.row };
}

/** A list's entries by name, so that a tool that is missing does not shift all those after it. */
function contentOf(step: Step): JsonSpan | undefined {
  const end = step.reply();
  const result = end?.get('result');
  const list = listOfMethod(step.method);
  const entries = list && result?.get(list);
  if (!list || entries?.type !== 'array') return result ?? end?.get('error');
  const byName = new Map<string, string>();
  for (const [at, entry] of entries.items.entries()) {
    const name = (entry.get('uri') ?? entry.get('name'))?.string ?? '';
    byName.set(byName.has(name) ? `${name} (${at})` : name, entry.raw);
  }
  return JsonSpan.of(objectOf([[list, objectOf(byName)]]));
}

function replyDifferences(step: Step, twin: Step): Difference[] {
  if (step.method !== twin.method || step.status !== twin.status) return [];
  const [before, after] = [twin, step].map(contentOf);
  return before && after ? jsonDiff(before, after).filter(({ pointer }) => !ENVELOPE.test(pointer)) : [];
}

function endingFact(host: Run, own: Run): RunFact[] {
  const failed = [host, own].find(({ failure }) => failure);
  if (!failed) return [];
  const side = ({ failure, stderr }: Run): RunSide =>
    failure ? { text: [failure.text, ...stderr].join('\n'), row: failure.row } : { text: 'No failure' };
  const last = failed.steps.findLast(({ row }) => row < failed.failure!.row);
  const when = last && failed.steps.length <= MAX_COMPARED_REQUESTS ? ` after ${labelOf(last)}` : '';
  const where =
    host.failure && own.failure ? 'in both runs' : `${host.failure ? 'under the host' : 'in Tapline'}${when}`;
  const effect =
    host.failure && own.failure
      ? 'If the two messages agree, the failure is reproduced.'
      : 'One of the differences below is the likely cause.';
  return [{ title: `The server fails ${where}`, weight: 'symptom', effect, host: side(host), own: side(own) }];
}

function noiseFact({ noise }: Run, own: Run): RunFact[] {
  if (!noise || own.noise) return [];
  const effect = 'Some hosts disconnect at text on stdout that is no message. Send it to stderr.';
  return [
    { title: 'Stray text on stdout under the host', weight: 'symptom', effect, host: noise, own: { text: 'None' } },
  ];
}

function mishapOf(step: Step | undefined, { failure }: Run): string | undefined {
  // A request that a failure cut short is told with that failure.
  return !step || (step.status === 'no reply' && failure) ? undefined : MISHAPS[step.status];
}

function outcomeFact(step: Step, twin: Step | undefined, host: Run, own: Run): RunFact | undefined {
  const theirs = (twin ? twin.status === 'ok' : step.status !== 'waiting') && mishapOf(step, host);
  const ours = step.status === 'ok' && mishapOf(twin, own);
  if (!theirs && !ours) return undefined;
  return {
    title: `${labelOf(step)} ${theirs ? `${theirs} under the host` : `${ours} in Tapline`}`,
    weight: 'symptom',
    effect: twin
      ? 'The same request ends another way, so the cause lies in the launch, the handshake or the server’s state.'
      : 'Tapline’s run has no such request. Send it from Tapline, to see whether its arguments are the cause.',
    host: outcomeOf(step),
    own: outcomeOf(twin),
  };
}

function replyFact(step: Step, twin: Step | undefined): RunFact | undefined {
  const differences = twin ? replyDifferences(step, twin).slice(0, SHOWN_DIFFERENCES) : [];
  if (differences.length === 0) return undefined;
  return {
    title: `The reply to ${labelOf(step)} differs`,
    weight: 'symptom',
    effect: 'Lines marked + are what the host got, and − what Tapline got.',
    host: outcomeOf(step),
    own: outcomeOf(twin),
    differences,
  };
}

/** The first of each kind, in the order that they happened under the host. A harmless one then hides no failure. */
export function trafficFacts(host: Run, own: Run): RunFact[] {
  let outcome: RunFact | undefined;
  let reply: RunFact | undefined;
  let compared = 0;
  for (const [step, twin] of pairs(host, own)) {
    if (twin) compared++;
    outcome ??= outcomeFact(step, twin, host, own);
    reply ??= replyFact(step, twin);
  }
  const facts = [...noiseFact(host, own), outcome, reply, ...endingFact(host, own)].filter((one) => one !== undefined);
  if (facts.length > 0) return facts.toSorted((a, b) => (a.host.row ?? Infinity) - (b.host.row ?? Infinity));
  const limit = host.steps.length > MAX_COMPARED_REQUESTS ? `, of the first ${formatCount(MAX_COMPARED_REQUESTS)}` : '';
  const side = { text: `No difference in the ${plural(compared, 'request')} that both sent${limit}` };
  return [{ title: 'Traffic', weight: 'same', effect: '', host: side, own: side }];
}
