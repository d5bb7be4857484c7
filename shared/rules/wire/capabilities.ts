/** Holds each side to what it, and its peer, declared. */
import { childPointer } from '../../json/pointer.ts';
import { asArray, asObject, isObject, type JsonObject } from '../../json/value.ts';
import { offers } from '../../protocol/calls.ts';
import { listOfMethod } from '../../protocol/catalog.ts';
import { META } from '../../protocol/revisions.ts';
import type { Observer, Report, Seen } from '../rule.ts';
import { WIRE } from './rules.ts';
import { answerOf, isBefore, isModern, isRequest, metaOf } from './watch.ts';

const SERVER_FEATURES: ReadonlyMap<unknown, string> = new Map([
  ['tools/list', 'tools'],
  ['tools/call', 'tools'],
  ['resources/list', 'resources'],
  ['resources/templates/list', 'resources'],
  ['resources/read', 'resources'],
  ['prompts/list', 'prompts'],
  ['prompts/get', 'prompts'],
  ['completion/complete', 'completions'],
  ['logging/setLevel', 'logging'],
]);

const CHANGE_NOTIFICATIONS: ReadonlyMap<unknown, string[]> = new Map([
  ['notifications/tools/list_changed', ['tools', 'listChanged']],
  ['notifications/prompts/list_changed', ['prompts', 'listChanged']],
  ['notifications/resources/list_changed', ['resources', 'listChanged']],
  ['notifications/resources/updated', ['resources', 'subscribe']],
]);

/** The capability that a server's request needs and the client lacks. */
function lackingInClient({ method, params }: JsonObject, declared: JsonObject): string | undefined {
  const { mode, tools } = asObject(params);
  let needed: string[];
  if (method === 'roots/list') needed = ['roots'];
  else if (method === 'sampling/createMessage') needed = Array.isArray(tools) ? ['sampling', 'tools'] : ['sampling'];
  else if (method !== 'elicitation/create') return undefined;
  else if (mode === 'url') needed = ['elicitation', 'url'];
  // An elicitation capability that names no mode means forms.
  else needed = offers(declared, 'elicitation', 'url') ? ['elicitation', 'form'] : ['elicitation'];
  return offers(declared, ...needed) ? undefined : needed.join('.');
}

function checkAsk(ask: JsonObject, declared: unknown, pointer: string, seen: Seen, report: Report): void {
  const lacking = isObject(declared) && lackingInClient(ask, declared);
  if (!lacking) return;
  report(WIRE[isBefore(seen.revision, '2025-06-18') ? 'client-lacks-capability-early' : 'client-lacks-capability'], {
    message: `The server asked for ${ask.method as string}, but the client did not declare "${lacking}".`,
    pointer,
    tool: seen.tool,
  });
}

function checkReply(seen: Seen, declared: JsonObject, report: Report): void {
  const feature = SERVER_FEATURES.get(seen.request?.method);
  if (!feature || offers(declared, feature)) return;
  if (feature === 'completions' && isBefore(seen.revision, '2025-03-26')) return;
  const method = seen.request!.method as string;
  const result = answerOf(seen)?.result;
  const list = listOfMethod(method);
  // An empty answer is a polite refusal, and no proof that the server has the feature.
  const items = list ? result?.[list] : feature === 'completions' ? asObject(result?.completion).values : [result];
  if (result && result.isError !== true && feature !== 'logging' && asArray(items).length > 0)
    report(WIRE['undeclared-feature'], { message: `The server served ${method}, but did not declare "${feature}".` });
  else
    report(WIRE['server-lacks-capability'], {
      message: `The client sent ${method}, but the server did not declare "${feature}".`,
    });
}

function checkNotification(method: unknown, declared: JsonObject, report: Report): void {
  if (method === 'notifications/message' && !offers(declared, 'logging'))
    report(WIRE['undeclared-feature'], {
      message: 'The server sent a log message, but did not declare "logging".',
      fix: 'Add "logging": {} to the server’s capabilities, or log to stderr.',
    });
  const needed = CHANGE_NOTIFICATIONS.get(method);
  if (needed && !offers(declared, ...needed))
    report(WIRE['undeclared-notification'], {
      message: `The server sent ${method as string}, but did not declare "${needed.join('.')}".`,
    });
}

export const watchCapabilities: Observer = ({ report }) => {
  let ofClient: unknown;
  let ofServer: unknown;
  return (seen) => {
    const { record, message, request } = seen;
    if (!message) return;
    if (record.from === 'client') {
      if (message.method === 'initialize') ofClient = asObject(message.params).capabilities;
    } else if (request) {
      const { capabilities, inputRequests } = asObject(message.result);
      if (capabilities && (request.method === 'initialize' || request.method === 'server/discover'))
        ofServer = capabilities;
      else if (isObject(ofServer)) checkReply(seen, ofServer, report);
      if (!isObject(inputRequests) || !isModern(seen)) return;
      const declared = metaOf(request)[META.clientCapabilities];
      for (const [key, ask] of Object.entries(inputRequests).slice(0, 20))
        checkAsk(asObject(ask), declared, childPointer('/result/inputRequests', key), seen, report);
    } else if (isRequest(message)) {
      if (!isModern(seen)) checkAsk(message, ofClient, '/method', seen, report);
    } else if (isObject(ofServer)) checkNotification(message.method, ofServer, report);
  };
};
