/** What shows only while a server is in use. */
import { oneLine } from '../../format.ts';
import { asArray, asObject, isObject, type JsonObject, sortedKeys } from '../../json/value.ts';
import { isLaterRound } from '../../protocol/calls.ts';
import { fingerprint, RecentMap } from '../../recent-map.ts';
import { labelsIn } from '../../secrets/masker.ts';
import { kindOfSecretIn } from '../../secrets/shapes.ts';
import type { Observer, Report, Rule } from '../rule.ts';
import { answerOf, jsonOf } from '../wire/watch.ts';
import { SAFETY } from './rules.ts';
import { visitStrings } from './strings.ts';
import { checkText } from './text.ts';

/** The text of these is checked as the catalog. */
const IN_CATALOG: ReadonlySet<unknown> = new Set(['tools/list', 'initialize', 'server/discover']);

export const watchReplies: Observer =
  ({ report }) =>
  ({ record, message, request, tool }) => {
    if (record.from !== 'server' || !message || !request) return;
    const isInCatalog = IN_CATALOG.has(request.method);
    const field = message.error ? 'error' : 'result';
    // A result often holds the same text twice, as content and as structuredContent.
    const fired: Rule[] = [];
    const reportOnce: Report = (rule, found) => {
      if (fired.includes(rule)) return;
      fired.push(rule);
      report(rule, found);
    };
    visitStrings(message[field], `/${field}`, (text, at) => {
      if (!isInCatalog) checkText(text, `The ${field}`, () => ({ tool, pointer: at() }), reportOnce);
      const kind = kindOfSecretIn(text);
      if (kind)
        reportOnce(SAFETY['secret-in-result'], { message: `The ${field} seems to hold ${kind}.`, tool, pointer: at() });
      const label = record.masked && labelsIn(text)[0];
      if (label)
        reportOnce(SAFETY['echoed-secret'], {
          message: `The ${field} holds the value of ${oneLine(label, 60)}.`,
          tool,
          pointer: at(),
        });
    });
  };

const WATCHED_FIELDS = ['title', 'description', 'inputSchema', 'outputSchema', 'annotations'];

/** Some languages write a map's keys in a new order each time. */
function fingerprintsOf(tool: JsonObject): string[] {
  try {
    return WATCHED_FIELDS.map((field) => fingerprint(JSON.stringify(tool[field] ?? null, sortedKeys)));
  } catch {
    // Nested too deeply to write.
    return [];
  }
}

export const watchToolChanges: Observer = ({ report }) => {
  const known = new RecentMap<string, { listing: number; fingerprints: string[] }>(20_000);
  let listing = 0;
  return (seen) => {
    const answer = answerOf(seen);
    if (answer?.method !== 'tools/list') return;
    if (answer.params.cursor === undefined) listing++;
    for (const [index, tool] of asArray(answer.result.tools).entries()) {
      if (!isObject(tool) || typeof tool.name !== 'string') continue;
      const before = known.get(tool.name);
      // A name that is used twice in one listing is a duplicate, not a change.
      if (before?.listing === listing) continue;
      const fingerprints = fingerprintsOf(tool);
      known.set(tool.name, { listing, fingerprints });
      const changed = WATCHED_FIELDS.filter((_, at) => before && before.fingerprints[at] !== fingerprints[at]);
      if (changed.length > 0)
        report(SAFETY['tool-changed'], {
          message: `“${oneLine(tool.name, 80)}” was listed again with a change to its ${changed.join(', ')}.`,
          tool: tool.name,
          pointer: `/result/tools/${index}`,
        });
    }
  };
};

const BURST_CALLS = 10;
const BURST_MS = 10_000;

export const watchBursts: Observer = ({ report }) => {
  const bursts = new RecentMap<string, { times: number[]; isReported: boolean }>(500);
  return ({ record, message, tool }) => {
    if (record.from !== 'client' || message?.method !== 'tools/call') return;
    const params = asObject(message.params);
    const call = isLaterRound(params) ? undefined : jsonOf([params.name, params.arguments ?? {}]);
    if (call === undefined) return;
    const key = fingerprint(call);
    let burst = bursts.get(key);
    if (!burst || record.t - burst.times.at(-1)! > BURST_MS)
      bursts.set(key, (burst = { times: [], isReported: false }));
    if (burst.times.push(record.t) > BURST_CALLS) burst.times.shift();
    if (burst.isReported || burst.times.length < BURST_CALLS || record.t - burst.times[0]! > BURST_MS) return;
    burst.isReported = true;
    report(SAFETY['repeated-calls'], {
      message: `The client made this call, with the same arguments, ${BURST_CALLS} times within ${BURST_MS / 1000} s.`,
      tool,
    });
  };
};
