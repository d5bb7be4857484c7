/** Where the traffic of two runs parts. Each request of the host's is set against the same request in Tapline's run. */
import type { Status } from '../capture/tables.ts';
import { clip, formatCount, plural } from '../format.ts';
import type { JsonSpan } from '../json/span.ts';
import { type Difference, jsonDiff } from './json-diff.ts';
import { MAX_COMPARED_REQUESTS, type Run, type RunFact, type RunSide, type Step } from './run-facts.ts';

/** What follows from the protocol version, which is compared by itself. */
const ENVELOPE = /^\/(?:_meta|resultType|ttlMs|cacheScope|protocolVersion)(?:\/|$)/;
const FAILED: Status[] = ['error', 'tool error', 'no reply', 'timed out'];
const SHOWN_DIFFERENCES = 10;

const labelOf = ({ method, subject }: Step): string => clip(`${method} ${subject}`.trim(), 120);

function canonical(span: JsonSpan): string {
  if (!span.isContainer) return span.raw;
  const parts = Array.from(span.children(), (child) => `${JSON.stringify(child.key)}:${canonical(child)}`);
  return `${span.type}(${(span.type === 'object' ? parts.toSorted() : parts).join()})`;
}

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
    if (step === host.opening) yield [step, own.opening];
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

function replyDifferences(step: Step, twin: Step): Difference[] {
  if (step.method !== twin.method || step.status !== twin.status) return [];
  const [before, after] = [twin, step].map((one) => one.reply()).map((end) => end?.get('result') ?? end?.get('error'));
  return before && after ? jsonDiff(before, after).filter(({ pointer }) => !ENVELOPE.test(pointer)) : [];
}

function endingFact(host: Run, own: Run): RunFact[] {
  const failed = [host, own].find(({ failure }) => failure);
  if (!failed) return [];
  const side = ({ failure, stderr, opening }: Run): RunSide =>
    failure
      ? { text: [failure.text, ...stderr].join('\n'), row: failure.row }
      : { text: 'No failure', row: opening?.row };
  const last = failed.steps.findLast(({ row }) => row < failed.failure!.row);
  const when = last && failed.steps.length <= MAX_COMPARED_REQUESTS ? ` after ${labelOf(last)}` : '';
  const where =
    host.failure && own.failure ? 'in both runs' : `${host.failure ? 'under the host' : 'in Tapline'}${when}`;
  const effect =
    host.failure && own.failure
      ? 'If the two messages agree, the failure is reproduced.'
      : 'Its last words are below. What else differs may say why.';
  return [{ title: `The server fails ${where}`, weight: 'symptom', effect, host: side(host), own: side(own) }];
}

function noiseFact({ noise }: Run, own: Run): RunFact[] {
  if (!noise || own.noise) return [];
  const effect = 'Some hosts disconnect at text on stdout that is no message. Send it to stderr.';
  return [
    { title: 'Stray text on stdout under the host', weight: 'symptom', effect, host: noise, own: { text: 'None' } },
  ];
}

/** The first of each kind, in the order that they happened under the host. A harmless one then hides no failure. */
export function trafficFacts(host: Run, own: Run): RunFact[] {
  const first: { outcome?: RunFact; reply?: RunFact } = {};
  let compared = 0;
  const hasFailed = (step: Step | undefined, { failure }: Run): boolean =>
    // A request that the end of the run cut short is told with that end, or is no failure at all.
    step !== undefined &&
    FAILED.includes(step.status) &&
    (step.status !== 'no reply' || (!failure && step !== host.steps.at(-1)));
  for (const [step, twin] of pairs(host, own)) {
    const sides = (): Pick<RunFact, 'host' | 'own'> => ({ host: outcomeOf(step), own: outcomeOf(twin) });
    if (twin) compared++;
    if ((hasFailed(step, host) && (!twin || twin.status === 'ok')) || (hasFailed(twin, own) && step.status === 'ok')) {
      const title = `${labelOf(step)} fails ${step.status === 'ok' ? 'in Tapline' : 'under the host'}`;
      const effect = twin
        ? 'The same request ends another way, so the cause lies in the launch, the handshake or the server’s state.'
        : 'Tapline’s run has no such request. Open its row and run it here, to see whether its arguments are the cause.';
      first.outcome ??= { title, weight: 'symptom', effect, ...sides() };
    } else if (twin && !first.reply) {
      const differences = replyDifferences(step, twin).slice(0, SHOWN_DIFFERENCES);
      const effect = 'Lines marked + are what the host got, and − what Tapline got.';
      if (differences.length > 0)
        first.reply = {
          title: `The reply to ${labelOf(step)} differs`,
          weight: 'symptom',
          effect,
          ...sides(),
          differences,
        };
    }
  }
  const facts = [...noiseFact(host, own), ...Object.values(first), ...endingFact(host, own)];
  if (facts.length > 0) return facts.toSorted((a, b) => (a.host.row ?? 0) - (b.host.row ?? 0));
  const limit = host.steps.length > MAX_COMPARED_REQUESTS ? `, of the first ${formatCount(MAX_COMPARED_REQUESTS)}` : '';
  const side = { text: `No difference in the ${plural(compared, 'request')} that both sent${limit}` };
  return [{ title: 'Traffic', weight: 'same', effect: '', host: side, own: side }];
}
