/** The HTTP side of a row: its heads and bodies, what happened when, and the request as a curl command. */
import { curlCommand, headersOf } from '../../../shared/capture/curl.ts';
import type { Evidence } from '../../../shared/capture/record.ts';
import { NONE } from '../../../shared/capture/tables.ts';
import type { HttpDetail, Part } from '../../../shared/capture/view.ts';
import { clip } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asObject, asString } from '../../../shared/json/value.ts';
import { mirroredHeaders } from '../../../shared/protocol/mirrored-headers.ts';
import type { CaptureReader } from '../capture/reader.ts';

const MAX_ENTRIES = 200;
const TIMING_LABELS = { connect: 'Connected', tls: 'TLS established' };
const PART_NAMES: Record<string, string> = { head: 'head', body: 'body', sse: 'event', error: 'failure' };

/** The first records of the exchange that a row began. */
function entriesOfExchange(reader: CaptureReader, row: number): number[] {
  const { rows, entries } = reader.timeline;
  const first = rows.first.get(row);
  const exchange = entries.exchange.get(first);
  if (exchange === 0) return [];
  // A message from the server is shown with the exchange that it came in.
  let start = first;
  for (let entry = first; entry >= 0 && rows.sideOf(row) !== 'client'; entry--)
    if (entries.exchange.get(entry) === exchange) start = entry;
  const found: number[] = [];
  for (let entry = start; entry < entries.count && found.length < MAX_ENTRIES; entry++)
    if (entries.exchange.get(entry) === exchange) found.push(entry);
  return found;
}

export function httpDetailOf(
  reader: CaptureReader,
  row: number,
  partOf: (entry: number, role: string) => Part,
): HttpDetail | undefined {
  const { rows, entries } = reader.timeline;
  const own = entriesOfExchange(reader, row);
  if (own.length === 0) return undefined;
  const detail: HttpDetail = { parts: [], moments: [] };
  let began = entries.time.get(own[0]!);
  for (const entry of own) {
    const owner = entries.row.get(entry);
    const isFrame =
      rows.kindOf(owner) !== 'http' &&
      (rows.first.get(owner) === entry || rows.last.get(owner) === entry || rows.kindOf(owner) === 'progress');
    if (isFrame) {
      const isReply = rows.kindOf(owner) === 'request' && rows.first.get(owner) !== entry;
      const label = isReply ? 'Reply' : rows.methodOf(owner) || 'Event';
      if (entry !== own[0]) detail.moments.push([label, entries.time.get(entry) - began]);
      continue;
    }
    const { record, text } = reader.load(entry);
    const role = `${record.from === 'client' ? 'Request' : 'Response'} ${PART_NAMES[record.part ?? ''] ?? 'part'}`;
    detail.parts.push({ ...partOf(entry, role), head: record.part === 'head' ? text : undefined });
    if (record.from === 'client') began = record.part === 'head' ? record.t : began;
    else {
      const ms = asObject(asObject(record.data).ms);
      for (const [key, label] of Object.entries(TIMING_LABELS))
        if (typeof ms[key] === 'number') detail.moments.push([label, ms[key]]);
      detail.moments.push([record.part === 'head' ? 'First byte' : role, record.t - began]);
    }
  }
  return detail;
}

function requestOf(reader: CaptureReader, row: number): { url: string; head: string; body?: string } | undefined {
  const { rows } = reader.timeline;
  const sent = entriesOfExchange(reader, row)
    .slice(0, 3)
    .map((entry) => reader.load(entry))
    .filter(({ record }) => record.from === 'client');
  const head = sent.find(({ record }) => record.part === 'head');
  if (!head) return undefined;
  // A redirect or a retry sends the same body again, and it is on record only once.
  const isRepeat = rows.kindOf(row) === 'http' && rows.parent.get(row) !== NONE && head.text.startsWith('POST');
  const body =
    sent.find(({ record }) => record.part !== 'head')?.text ??
    (isRepeat ? bodyOfExchange(reader, Number(asObject(head.record.data).of), row) : undefined);
  return { url: asString(asObject(head.record.data).url) ?? '', head: head.text, body };
}

function bodyOfExchange(reader: CaptureReader, exchange: number, before: number): string | undefined {
  const { rows, entries } = reader.timeline;
  for (let row = before - 1; row >= 0; row--) {
    if (entries.exchange.get(rows.first.get(row)) === exchange && rows.sideOf(row) === 'client')
      return requestOf(reader, row)?.body;
  }
  return undefined;
}

export function curlOf(reader: CaptureReader, row: number): string | undefined {
  const request = requestOf(reader, row);
  const { target } = reader.header;
  return (
    request &&
    curlCommand(request.url, request.head, request.body, target?.transport === 'http' ? target.tls : undefined)
  );
}

/** Each mirrored header as it was sent, against what the body calls for. */
export function headerVerdicts(reader: CaptureReader, row: number): Evidence[] {
  const request = requestOf(reader, row);
  if (!request?.body) return [];
  const sent = headersOf(request.head).filter(([name]) => /^mcp-(?!session)/i.test(name));
  const expected = mirroredHeaders(JsonSpan.of(request.body), () => undefined);
  const valueIn = (headers: typeof sent, name: string): string | undefined =>
    headers.find(([other]) => other.toLowerCase() === name.toLowerCase())?.[1];
  const verdicts = expected.map(([name, value]): Evidence => {
    const actual = valueIn(sent, name);
    return [
      name,
      clip(actual === value ? `${value}: matches the body` : `${actual ?? 'not sent'}, but the body has ${value}`, 400),
    ];
  });
  const others = sent.filter(([name]) => valueIn(expected, name) === undefined);
  return [
    ...verdicts,
    ...others.map(([name, value]): Evidence => [
      name,
      clip(`${value}: compare it with the argument that the tool's schema marks`, 400),
    ]),
  ];
}
