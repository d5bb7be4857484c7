import { opposite } from '../../../../shared/capture/pairing.ts';
/** The two exports of the official MCP Inspector: its list of messages, and its list of HTTP requests. */
import type { CaptureRecord } from '../../../../shared/capture/record.ts';
import type { JsonSpan } from '../../../../shared/json/span.ts';
import { asString, isObject } from '../../../../shared/json/value.ts';
import { compact } from '../../../../shared/json/write.ts';
import type { Header } from '../../../../shared/servers/settings.ts';
import { asDuration, asNumber, parseInstant } from '../../../../shared/transfer/instants.ts';
import type { Exchange } from '../exchange.ts';
import { recordsOfExchanges } from './exchanges.ts';
import type { SourceFile } from './source-file.ts';
import { Findings, frameAt, inOrder, type Reading, UNTIMED } from './source.ts';

export function importInspectorProtocol(file: SourceFile): () => Reading {
  const findings = new Findings('the exact bytes', 'stderr', 'HTTP heads', 'the server’s command or URL');
  const records: CaptureRecord[] = [];
  const openings: CaptureRecord[] = [];
  for (const { place, span, value } of file.entries((root) => root)) {
    const t = parseInstant(value?.timestamp);
    if (!value || !isObject(value.message) || t === undefined) {
      records.push(findings.skip(place, 'it is no message with a time', span.raw, UNTIMED));
      continue;
    }
    // Older versions do not say who sent a message.
    const origin = value.origin ?? (value.direction === 'request' ? 'client' : 'server');
    const from = origin === 'server' ? 'server' : 'client';
    records.push(frameAt(t, 1, from, compact(span.get('message')!.raw)));
    if (value.message.method === 'initialize') openings.push(records.at(-1)!);
    if (isObject(value.response))
      records.push(
        frameAt(t + (asDuration(value.duration) ?? 0), 1, opposite(from), compact(span.get('response')!.raw)),
      );
  }
  const ordered = inOrder(records);
  // Ids begin again at each handshake.
  const later = new Set(inOrder(openings).slice(1));
  let conn = 1;
  for (const record of ordered) record.conn = later.has(record) ? ++conn : conn;
  return () => ({ findings, records: ordered });
}

const headersIn = (headers: JsonSpan | undefined): Header[] =>
  (headers?.members ?? []).map((value) => [value.key!, value.string ?? compact(value.raw)]);

export async function importInspectorNetwork(file: SourceFile): Promise<() => Reading> {
  const findings = new Findings('heads as they crossed', 'the times of streamed events');
  const skipped: CaptureRecord[] = [];
  const exchanges: Exchange[] = [];
  for (const { place, span, value = {} } of file.entries((root) => root)) {
    const { method, url } = value;
    const status = asNumber(value.responseStatus);
    const t = parseInstant(value.timestamp);
    if (typeof method !== 'string' || typeof url !== 'string' || t === undefined) {
      skipped.push(findings.skip(place, 'it is no request with a time', span.raw, UNTIMED));
      continue;
    }
    const end = t + (asDuration(value.duration) ?? 0);
    const body = asString(value.responseBody);
    exchanges.push({
      t,
      method,
      url,
      headers: headersIn(span.get('requestHeaders')),
      body: asString(value.requestBody),
      error: asString(value.error),
      response:
        status > 0
          ? {
              t: end,
              end,
              status,
              statusText: asString(value.responseStatusText) ?? '',
              headers: headersIn(span.get('responseHeaders')),
              body: body === undefined ? undefined : Buffer.from(body),
            }
          : undefined,
    });
  }
  const records = inOrder([...skipped, ...(await recordsOfExchanges(exchanges, findings))]);
  return () => ({ findings, records });
}
