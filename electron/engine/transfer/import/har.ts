import { opposite } from '../../../../shared/capture/pairing.ts';
/** HAR, from a browser, a proxy or Tapline itself. Only the MCP traffic in it is taken. */
import type { CaptureRecord } from '../../../../shared/capture/record.ts';
import { plural } from '../../../../shared/format.ts';
import { asArray, asObject, asString, type JsonObject } from '../../../../shared/json/value.ts';
import type { Header } from '../../../../shared/servers/settings.ts';
import { asDuration, asNumber, parseInstant } from '../../../../shared/transfer/instants.ts';
import { endpointOf, type Exchange } from '../exchange.ts';
import { recordsOfExchanges } from './exchanges.ts';
import type { SourceFile } from './source-file.ts';
import { Findings, frameAt, inOrder, nameOf, type Reading, UNTIMED } from './source.ts';

/** HTTP/2's own fields, such as `:path`, are in the first line already. */
const headersIn = (headers: unknown): Header[] =>
  asArray(headers)
    .map(asObject)
    .flatMap(({ name, value }): Header[] =>
      typeof name === 'string' && !name.startsWith(':') ? [[name, asString(value) ?? '']] : [],
    );

function bytesOf(content: unknown): Buffer | undefined {
  const { text, encoding } = asObject(content);
  return typeof text === 'string' ? Buffer.from(text, encoding === 'base64' ? 'base64' : 'utf8') : undefined;
}

/** Chrome keeps the events of a stream beside the entry, each with its time in seconds. */
function chromeEventsOf(entry: JsonObject): { body: Buffer; eventTimes: (number | undefined)[] } | undefined {
  const events = asArray(entry._eventSourceMessages)
    .map(asObject)
    .filter(({ data }) => typeof data === 'string');
  const texts = events.map(
    ({ eventName, data }) => `event: ${asString(eventName) ?? ''}\n${(data as string).replace(/^/gm, 'data: ')}\n\n`,
  );
  if (events.length === 0) return undefined;
  return { body: Buffer.from(texts.join('')), eventTimes: events.map(({ time }) => asDuration(asNumber(time) * 1000)) };
}

function exchangeOf(entry: JsonObject): Exchange | undefined {
  const [request, response, own] = [entry.request, entry.response, entry._tapline].map(asObject) as [
    JsonObject,
    JsonObject,
    JsonObject,
  ];
  const { method, url } = request;
  const t = parseInstant(entry.startedDateTime);
  if (typeof method !== 'string' || typeof url !== 'string' || t === undefined) return undefined;
  const end = t + (asDuration(entry.time) ?? 0);
  const body = bytesOf(response.content);
  const eventTimes = asArray(own.events).map((ms) => t + (asDuration(ms) ?? 0));
  return {
    t,
    method,
    url,
    conn: Number.isSafeInteger(own.conn) ? (own.conn as number) : undefined,
    version: asString(request.httpVersion),
    headers: headersIn(request.headers),
    body: bytesOf(request.postData)?.toString(),
    error: asString(response._error),
    response:
      asNumber(response.status) > 0
        ? {
            t: Math.max(t, end - (asDuration(asObject(entry.timings).receive) ?? 0)),
            end,
            status: asNumber(response.status),
            statusText: asString(response.statusText) ?? '',
            headers: headersIn(response.headers),
            mimeType: asString(asObject(response.content).mimeType),
            ...((!body?.length && chromeEventsOf(entry)) || { body, eventTimes }),
          }
        : undefined,
  };
}

/** Tapline wrote these for messages that did not go over HTTP, and made up their heads. */
function framesOf({ t, conn = 1, body, response }: Exchange, sender: unknown): CaptureRecord[] {
  const from = sender === 'server' ? 'server' : 'client';
  const reply = response?.body?.toString();
  return [
    ...(body ? [frameAt(t, conn, from, body)] : []),
    ...(reply ? [frameAt(response!.end, conn, opposite(from), reply)] : []),
  ];
}

const carriesJsonRpc = ({ body, response }: Exchange): boolean =>
  /^\s*[{[]/.test(body ?? '')
    ? body!.includes('"jsonrpc"')
    : /^event: ?endpoint\r?$|^data:.*"jsonrpc"/m.test(response?.body?.toString('utf8', 0, 10_000) ?? '');

export async function importHar(file: SourceFile): Promise<() => Reading> {
  const findings = new Findings('stderr');
  const plain: CaptureRecord[] = [];
  const all: Exchange[] = [];
  for (const { place, span, value = {} } of file.entries((root) => root.get('log')?.get('entries'))) {
    const exchange = exchangeOf(value);
    const { sender, name } = asObject(value._tapline);
    findings.name ??= nameOf(name);
    if (!exchange) plain.push(findings.skip(place, 'it is no request with a time', span.raw, UNTIMED));
    else if (sender === undefined) all.push(exchange);
    else plain.push(...framesOf(exchange, sender));
  }
  const endpoints = new Set(all.filter(carriesJsonRpc).map(({ url }) => endpointOf(url)));
  const exchanges = all.filter(({ url, conn }) => conn !== undefined || endpoints.has(endpointOf(url)));
  if (exchanges.length < all.length)
    findings.notes.add(`Left out ${plural(all.length - exchanges.length, 'request')} that went to no MCP endpoint.`);
  findings.lacks.add(exchanges.length > 0 ? 'heads as they crossed' : 'the server’s command');
  const records = inOrder([...plain, ...(await recordsOfExchanges(exchanges, findings))]);
  return () => ({ findings, records });
}
