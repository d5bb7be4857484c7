/** The shape of one HAR 1.2 entry, written in pieces because a stream's body has no limit. */
import type { JsonObject } from '../../../../shared/json/value.ts';
import type { Header } from '../../../../shared/servers/settings.ts';
import { formatInstant, toMicroseconds } from '../../../../shared/transfer/instants.ts';
import { headerIn } from '../exchange.ts';

export interface HarEntry {
  /** In milliseconds since 1970. */
  started: number;
  /** Until the response's head, and from there to its end. */
  wait: number;
  receive: number;
  request: { method: string; url: string; version: string; headers: Header[]; body?: string };
  /** Status 0 is HAR's word for no response. */
  response: { status: number; statusText: string; version: string; headers: Header[]; error?: string };
  /** The body of the response, as text or as base64. */
  content: Iterable<string>;
  encoding?: 'base64';
  /** What HAR has no field for, and an import needs. */
  own: JsonObject;
}

const pairsOf = (pairs: Iterable<Header>): object[] => Array.from(pairs, ([name, value]) => ({ name, value }));

/** The members of an object, left open for more. */
const opened = (members: object): string => `${JSON.stringify(members).slice(0, -1)},`;

export function* harEntry({
  started,
  wait,
  receive,
  request,
  response,
  content,
  encoding,
  own,
}: HarEntry): Generator<string> {
  const { method, url, body } = request;
  const timings = { send: 0, wait: toMicroseconds(Math.max(0, wait)), receive: toMicroseconds(Math.max(0, receive)) };
  yield opened({
    startedDateTime: formatInstant(started),
    time: toMicroseconds(timings.wait + timings.receive),
    timings,
    cache: {},
    request: {
      method,
      url,
      httpVersion: request.version,
      cookies: [],
      headers: pairsOf(request.headers),
      queryString: pairsOf(new URLSearchParams(/\?([^#]*)/.exec(url)?.[1])),
      postData:
        body === undefined
          ? undefined
          : { mimeType: headerIn(request.headers, 'content-type') ?? 'application/json', text: body },
      headersSize: -1,
      bodySize: Buffer.byteLength(body ?? ''),
    },
  });
  yield `"response":${opened({
    status: response.status,
    statusText: response.statusText,
    httpVersion: response.version,
    cookies: [],
    headers: pairsOf(response.headers),
    redirectURL: headerIn(response.headers, 'location') ?? '',
    headersSize: -1,
    bodySize: -1,
    _error: response.error,
  })}`;
  yield `"content":${opened({ mimeType: headerIn(response.headers, 'content-type') ?? 'x-unknown', encoding })}"text":"`;
  let size = 0;
  for (const piece of content) {
    size += Buffer.byteLength(piece, encoding);
    yield JSON.stringify(piece).slice(1, -1);
  }
  yield `","size":${size}}},"_tapline":${JSON.stringify(own)}}`;
}
