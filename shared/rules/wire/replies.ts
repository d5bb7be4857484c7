/** Replies that never came, and errors that are valid JSON-RPC but not valid MCP. */
import { oneLine } from '../../format.ts';
import { asObject, asString, isObject, type JsonObject } from '../../json/value.ts';
import { listOfMethod } from '../../protocol/catalog.ts';
import {
  LEGACY_RESOURCE_NOT_FOUND,
  MISSING_CAPABILITY,
  MODERN_ERROR_CODES,
  UNSUPPORTED_VERSION,
} from '../../protocol/revisions.ts';
import { RecentMap } from '../../recent-map.ts';
import type { Observer } from '../rule.ts';
import { WIRE } from './rules.ts';
import { isModern, isRequest, jsonOf } from './watch.ts';

/** A legacy server may ignore the probe, and a subscription is meant to stay open. */
const MAY_GO_UNANSWERED: ReadonlySet<unknown> = new Set(['server/discover', 'subscriptions/listen']);

export const watchMissingReplies: Observer = ({ report }) => {
  const open = new RecentMap<string | undefined, { method: string; tool?: string }>(10_000);
  let isClosing = false;
  return ({ record, message, request, tool }) => {
    if (message) {
      if (record.from === 'server') {
        if (request) open.delete(jsonOf(request.id));
      } else if (isRequest(message) && !MAY_GO_UNANSWERED.has(message.method)) {
        open.set(jsonOf(message.id), { method: message.method as string, tool });
      } else if (message.method === 'notifications/cancelled') open.delete(jsonOf(asObject(message.params).requestId));
      return;
    }
    if (record.event === 'close') isClosing = true;
    if (record.event !== 'timeout' && record.event !== 'unanswered') return;
    const { id, attempt, cancelled } = asObject(record.data);
    const asked = open.get(asString(id));
    open.delete(asString(id));
    if (!asked || attempt || cancelled || isClosing) return;
    report(WIRE[listOfMethod(asked.method) ? 'list-unanswered' : record.event], {
      message: oneLine(record.raw || `${asked.method} got no reply.`, 240),
      tool: asked.tool,
    });
  };
};

const isForbidden = (code: number): boolean =>
  code === LEGACY_RESOURCE_NOT_FOUND || (code <= -32020 && code >= -32099 && !MODERN_ERROR_CODES.includes(code));

function missingData(code: number, data: JsonObject): string | undefined {
  if (code === MISSING_CAPABILITY && !isObject(data.requiredCapabilities))
    return 'an object in data.requiredCapabilities';
  if (code !== UNSUPPORTED_VERSION) return undefined;
  if (!Array.isArray(data.supported)) return 'a list of revisions in data.supported';
  return typeof data.requested === 'string' ? undefined : 'the revision that was asked for in data.requested';
}

export const watchErrors: Observer =
  ({ report }) =>
  (seen) => {
    const { record, message, request, tool } = seen;
    if (record.from !== 'server' || !isObject(message?.error) || !isModern(seen)) return;
    const { code, data } = message.error;
    if (typeof code !== 'number') return;
    // A legacy server may refuse the probe with any code.
    if (isForbidden(code) && request?.method !== 'server/discover') {
      const text = `The server sent error ${code}, which 2026-07-28 has retired or keeps for itself.`;
      report(WIRE['reserved-error-code'], { message: text, pointer: '/error/code', tool });
    }
    const missing = missingData(code, asObject(data));
    if (missing) report(WIRE['error-data'], { message: `Error ${code} needs ${missing}.`, pointer: '/error', tool });
  };
