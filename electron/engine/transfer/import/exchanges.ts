/** HTTP exchanges that another tool kept, as the records that Tapline would have written for them. */
import type { CaptureRecord } from '../../../../shared/capture/record.ts';
import { type Message, parseFrame } from '../../../../shared/protocol/message.ts';
import type { Header } from '../../../../shared/servers/settings.ts';
import { toMicroseconds } from '../../../../shared/transfer/instants.ts';
import { isSliceOver, pause } from '../../work/slices.ts';
import { type Exchange, headerIn } from '../exchange.ts';
import { Connections } from './connections.ts';
import { bodyRecords, ClientTimes, OPEN_STREAMS } from './response-body.ts';
import { eventAt, type Findings, frameAt, nameOf } from './source.ts';

const headText = (first: string, headers: Header[]): string =>
  [first, ...headers.map(([name, value]) => `${name}: ${value}`)]
    .map((line) => line.replace(/[\r\n]+/g, ' '))
    .join('\r\n');

function versionOf({ version = '' }: Exchange): string {
  if (/^http\/[\d.]+$/i.test(version)) return version.toUpperCase();
  return /^h[23]$/.test(version) ? `HTTP/${version[1]}` : 'HTTP/1.1';
}

/** After these, a client sends the same message again. */
const isSentAgain = ({ response }: Exchange): boolean => [307, 308, 401, 403].includes(response?.status ?? 0);

function requestRecords(one: Exchange, exchange: number, conn: number, of: number | undefined): CaptureRecord[] {
  const { t, method, url, body } = one;
  const path = url.replace(/^\w+:\/\/[^/?]*/, '') || '/';
  const http = { t, from: 'client', kind: 'http', conn, exchange } as const;
  const head: CaptureRecord = {
    ...http,
    part: 'head',
    raw: headText(`${method} ${path} ${versionOf(one)}`, one.headers),
    data: { url, of },
  };
  if (!body || of !== undefined) return [head];
  const isMessage = parseFrame(body)?.messages.some(({ type }) => type !== 'invalid');
  return isMessage
    ? [{ ...frameAt(t, conn, 'client', body), exchange }, head]
    : [head, { ...http, part: 'body', raw: body }];
}

function responseHead(one: Exchange, exchange: number, conn: number): CaptureRecord[] {
  const { t, response, error } = one;
  if (!response) return error ? [{ t, from: 'tapline', kind: 'http', conn, exchange, part: 'error', raw: error }] : [];
  const { status, statusText, headers, mimeType } = response;
  const type: Header[] =
    mimeType && !headerIn(headers, 'content-type') && response.body?.length ? [['Content-Type', mimeType]] : [];
  const raw = headText(`${versionOf(one)} ${status} ${statusText}`, [...headers, ...type]);
  const data = { status, ms: { firstByte: toMicroseconds(response.t - t) } };
  return [{ t: response.t, from: 'server', kind: 'http', conn, exchange, part: 'head', raw, data }];
}

/** An answer to a request on a stream that was not kept would read as the client's fault, so it is a plain body. */
function withoutOrphans(groups: CaptureRecord[][]): CaptureRecord[] {
  const messageOf = ({ kind, raw = '' }: CaptureRecord): Message | undefined =>
    kind === 'frame' ? parseFrame(raw)?.messages[0] : undefined;
  const asked = new Set<string>();
  for (const record of groups.flat()) {
    const message = record.from === 'server' ? messageOf(record) : undefined;
    if (message?.type === 'request') asked.add(`${record.conn} ${message.id}`);
  }
  return groups.flatMap((group) => {
    const sent = group.find(({ from }) => from === 'client');
    const message = sent && messageOf(sent);
    if (!message || message.method !== undefined || asked.has(`${sent.conn} ${message.id}`)) return group;
    return [...group.filter((record) => record !== sent), { ...sent, kind: 'http', part: 'body' }];
  });
}

/** Exchange by exchange, so they are still to be put in order of time. */
export async function recordsOfExchanges(unordered: Exchange[], findings: Findings): Promise<CaptureRecord[]> {
  const exchanges = unordered.toSorted((a, b) => a.t - b.t);
  const connections = new Connections();
  const clientTimes = new ClientTimes();
  const refused = new Map<string | undefined, { exchange: number; conn: number }>();
  const requests = exchanges.map((one, index) => {
    const earlier = one.body ? refused.get(one.body) : undefined;
    refused.delete(one.body);
    const { conn, isNew } = connections.of(one, earlier?.conn);
    if (isSentAgain(one)) refused.set(one.body, { exchange: index + 1, conn });
    const records = requestRecords(one, index + 1, conn, earlier?.exchange);
    clientTimes.add(records[0]!);
    const connect = isNew ? [{ ...eventAt(one.t, conn, 'connect', one.url), data: { url: one.url } }] : [];
    return { conn, records: [...connect, ...records] };
  });

  const records: CaptureRecord[][] = [];
  for (const [index, one] of exchanges.entries()) {
    const { conn, records: request } = requests[index]!;
    records.push(
      request,
      responseHead(one, index + 1, conn),
      await bodyRecords(one, { exchange: index + 1, conn }, clientTimes, findings),
    );
    if (isSliceOver()) await pause();
  }
  const [url, ...others] = connections.urls;
  if (url !== undefined) {
    findings.target = { transport: 'http', url, headers: [], tls: {}, oauth: {} };
    findings.name ??= nameOf(URL.canParse(url) ? new URL(url).host : undefined);
  }
  if (others.length > 0) findings.notes.add(`It holds the traffic of ${others.length + 1} endpoints.`);
  return findings.lacks.has(OPEN_STREAMS) ? withoutOrphans(records) : records.flat();
}
