/** The records of a response's body: a message, the events of a stream, or anything else. */
import { isUtf8 } from 'node:buffer';
import { Readable } from 'node:stream';
import type { CaptureRecord } from '../../../../shared/capture/record.ts';
import { MAX_FRAME_BYTES } from '../../../../shared/limits.ts';
import { addTo } from '../../../../shared/multimap.ts';
import { type Message, parseFrame } from '../../../../shared/protocol/message.ts';
import { readEvents, type ServerEvent } from '../../http/bodies.ts';
import { type Exchange, headerIn } from '../exchange.ts';
import type { Findings } from './source.ts';

type Place = Required<Pick<CaptureRecord, 'exchange' | 'conn'>>;

export const OPEN_STREAMS = 'the events of streams that stayed open';

/** The least step that keeps two records in their order. */
const STEP_MS = 0.001;

/** When the client sent each request and each reply. An event without a time is placed by them. */
export class ClientTimes {
  private readonly times = new Map<string, number[]>();

  /** In order of time. */
  add({ t, conn, kind, raw = '' }: CaptureRecord): void {
    const messages = kind === 'frame' ? parseFrame(raw)?.messages : undefined;
    for (const { type, id } of messages ?? []) addTo(this.times, `${conn} ${type === 'request'} ${id}`, t);
  }

  /** Just after the client's half of a pair, if that was sent since the stream began. */
  after(conn: number, { type, id }: Message, since: number): number {
    const time = this.times.get(`${conn} ${type !== 'request'} ${id}`)?.find((t) => t >= since);
    return time === undefined ? 0 : time + STEP_MS;
  }
}

const payloadOf = (bytes: Buffer): Pick<CaptureRecord, 'raw' | 'base64'> =>
  isUtf8(bytes) ? { raw: bytes.toString() } : { base64: bytes.toString('base64') };

async function streamRecords(
  { t: began, method, response }: Exchange,
  place: Place,
  client: ClientTimes,
  findings: Findings,
): Promise<CaptureRecord[]> {
  const { body, end, eventTimes } = response!;
  const events: ServerEvent[] = [];
  await readEvents(Readable.from([body]), MAX_FRAME_BYTES, (event) => events.push(event));
  let t = response!.t;
  return events.map(({ data, event, otherLines }, index): CaptureRecord => {
    const bytes = Buffer.concat(data);
    const text = bytes.toString();
    const isMessage = bytes.length > 0 && (!event || event === 'message');
    const message = isMessage ? parseFrame(text)?.messages[0] : undefined;
    const known = eventTimes?.[index];
    if (known === undefined) findings.lacks.add('the times of streamed events');
    const isReply = message?.type === 'result' || message?.type === 'error';
    if (isReply) t = Math.max(t, method === 'POST' ? end : client.after(place.conn, message, began));
    const record = { t: Math.max(began, known ?? t), from: 'server', ...place } as const;
    // What follows a request of the server's came after the answer to it.
    if (message?.type === 'request' && method === 'POST') t = Math.max(t, client.after(place.conn, message, began));
    if (isMessage)
      return {
        ...record,
        kind: message ? 'frame' : 'noise',
        ...payloadOf(bytes),
        sse: otherLines.join('\n') || undefined,
      };
    return {
      ...record,
      kind: 'http',
      part: 'sse',
      raw: [...otherLines, ...(text ? [`data: ${text}`] : [])].join('\n'),
    };
  });
}

export async function bodyRecords(
  exchange: Exchange,
  place: Place,
  client: ClientTimes,
  findings: Findings,
): Promise<CaptureRecord[]> {
  const { response } = exchange;
  if (!response) {
    findings.lacks.add('some responses');
    return [];
  }
  const { body, status, headers, mimeType } = response;
  const isStream = /event-stream/i.test(headerIn(headers, 'content-type') ?? mimeType ?? '');
  if (!body?.length) {
    if (!body && status === 200 && exchange.method !== 'DELETE')
      findings.lacks.add(isStream ? OPEN_STREAMS : 'some response bodies');
    return [];
  }
  if (isStream) return streamRecords(exchange, place, client, findings);
  const isMessage = parseFrame(body.toString())?.messages.some(({ type }) => type !== 'invalid');
  return [
    {
      t: response.end,
      from: 'server',
      ...place,
      ...(isMessage ? { kind: 'frame' } : { kind: 'http', part: 'body' }),
      ...payloadOf(body),
    },
  ];
}
