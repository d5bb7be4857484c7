/** The statuses and headers of Streamable HTTP. */
import { asObject, isObject, type JsonObject } from '../../json/value.ts';
import { methodsOf } from '../../protocol/methods.ts';
import { METHOD_NOT_FOUND, MODERN_ERROR_CODES, MODERN_REVISION } from '../../protocol/revisions.ts';
import { RecentMap } from '../../recent-map.ts';
import type { Observer, Report, Seen } from '../rule.ts';
import { WIRE } from './rules.ts';
import { isModern, isRequest, quote } from './watch.ts';

interface Exchange {
  carries: 'request' | 'notification' | 'reply';
  isProbe: boolean;
  status?: number;
  isStream?: boolean;
}

const CONTENT_TYPE = /^content-type:([^\r\n;]*)/im;
const SESSION_ID = /^mcp-session-id:([^\r\n]*)/im;
const MODERN_METHODS: ReadonlySet<unknown> = new Set(methodsOf(MODERN_REVISION));

function checkHead(seen: Seen, exchange: Exchange, report: Report): void {
  const { status } = asObject(seen.record.data);
  if (typeof status !== 'number') return;
  const head = seen.record.raw ?? '';
  const type = CONTENT_TYPE.exec(head)?.[1]!.trim().toLowerCase();
  exchange.status = status;
  exchange.isStream = type === 'text/event-stream';
  // What answers the probe may not be the MCP endpoint of any revision.
  if (status < 200 || status >= 300 || exchange.isProbe) return;
  if (exchange.carries !== 'request') {
    if (status !== 202)
      report(WIRE['http-accepted'], { message: `The server accepted a ${exchange.carries} with status ${status}.` });
  } else if (type !== 'application/json' && !exchange.isStream) {
    const given = type === undefined ? 'no Content-Type' : `Content-Type ${quote(type)}`;
    report(WIRE['http-content-type'], { message: `The server answered a request with status ${status} and ${given}.` });
  }
  const sessionId = SESSION_ID.exec(head)?.[1]!.trim();
  if (sessionId && !isModern(seen) && /[^!-~]/.test(sessionId))
    report(WIRE['http-session-id'], { message: 'Mcp-Session-Id has a character outside 0x21 to 0x7E.' });
}

function checkModernReply(reply: JsonObject, method: unknown, { status, isStream }: Exchange, report: Report): void {
  const { code } = asObject(reply.error);
  const required = code === METHOD_NOT_FOUND ? 404 : MODERN_ERROR_CODES.includes(code) ? 400 : undefined;
  if (required) {
    // A stream's status was sent before the error was known.
    if (status !== undefined && status !== required && !isStream)
      report(WIRE['http-error-status'], {
        message: `Error ${code as number} came with status ${status}, and needs ${required}.`,
        pointer: '/error/code',
      });
  } else if (!MODERN_METHODS.has(method) && method !== 'initialize' && (status === 200 || status === 404)) {
    const outcome = isObject(reply.error) ? `error ${quote(code)}` : 'success';
    report(WIRE['unknown-method'], {
      message: `The client sent ${quote(method)}, which 2026-07-28 does not define, and the server answered with ${outcome}.`,
    });
  }
}

export const watchHttp: Observer = ({ report }) => {
  const exchanges = new RecentMap<unknown, Exchange>(2000);
  // The two-endpoint transport of 2024-11-05 sets no rules for the answer to a POST.
  let isHttpWithSse = false;
  return (seen) => {
    const { record, message, request } = seen;
    if (record.event === 'connect' && asObject(record.data).transport) isHttpWithSse = true;
    if (record.part === 'sse' && /^event: ?endpoint\r?$/m.test(record.raw ?? '')) isHttpWithSse = true;
    if (record.exchange === undefined || isHttpWithSse) return;
    const exchange = exchanges.get(record.exchange);
    if (record.from === 'client') {
      if (message && exchange?.carries !== 'request') {
        const carries = isRequest(message) ? 'request' : 'method' in message ? 'notification' : 'reply';
        exchanges.set(record.exchange, { carries, isProbe: message.method === 'server/discover' });
      } else if (record.part === 'head' && record.raw?.startsWith('POST ')) {
        const continued = exchanges.get(asObject(record.data).of);
        if (continued) exchanges.set(record.exchange, { carries: continued.carries, isProbe: continued.isProbe });
      }
    } else if (exchange && record.part === 'head') checkHead(seen, exchange, report);
    else if (exchange && !exchange.isProbe && message && request && isModern(seen))
      checkModernReply(message, request.method, exchange, report);
  };
};
