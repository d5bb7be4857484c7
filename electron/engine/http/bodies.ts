/** Reads a response's body: whole, or as server-sent events. */
import type { IncomingHttpHeaders } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { finished } from 'node:stream/promises';
import zlib from 'node:zlib';
import { LineReader } from '../transports/line-reader.ts';

export interface Body {
  chunks: Buffer[];
  ending: 'whole' | 'dropped' | 'undecodable' | 'too large';
}

export const MAX_ERROR_BODY_BYTES = 1_000_000;

export const lengthOf = (chunks: Buffer[]): number => chunks.reduce((sum, { length }) => sum + length, 0);

export const startOf = (chunks: Buffer[], most: number): Buffer =>
  Buffer.concat(chunks, Math.min(most, lengthOf(chunks)));

const DECODERS = new Map<string | undefined, (() => Transform) | undefined>([
  ['gzip', zlib.createUnzip],
  ['deflate', zlib.createUnzip],
  ['br', zlib.createBrotliDecompress],
  // From Node 22.15.
  ['zstd', (zlib as { createZstdDecompress?(): Transform }).createZstdDecompress],
]);

export const decoderFor = (headers: IncomingHttpHeaders): Transform | undefined =>
  DECODERS.get(headers['content-encoding']?.toLowerCase())?.();

const endingOf = (stream: Readable): Promise<Body['ending']> =>
  finished(stream).then(
    () => 'whole',
    // The codes of zlib and of Brotli.
    ({ code = '' }: NodeJS.ErrnoException) => (/^(?:Z_|ERR_+(?:ERROR|BROTLI)_)/.test(code) ? 'undecodable' : 'dropped'),
  );

export async function readBody(stream: Readable, maxBytes: number): Promise<Body> {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => ((size += chunk.length) > maxBytes ? stream.destroy() : chunks.push(chunk)));
  const ending = await endingOf(stream);
  return { chunks, ending: size > maxBytes ? 'too large' : ending };
}

export interface ServerEvent {
  /** As bytes, since a large one is decoded on another thread. */
  data: Buffer[];
  event?: string;
  id?: string;
  retry?: number;
  /** Every line but the data, as it came. */
  otherLines: string[];
}

const NEWLINE = Buffer.from('\n');
/** A byte order mark and `data: `. */
const PREFIX_BYTES = 9;

function dropBytes(chunks: Buffer[], count: number): Buffer[] {
  let left = count;
  return chunks.flatMap((chunk) => {
    const rest = chunk.subarray(left);
    left = Math.max(0, left - chunk.length);
    return rest.length > 0 ? [rest] : [];
  });
}

export interface ChunkReader {
  push(chunk: Buffer): void;
  end(): void;
}

/** Parsers of this format take text. This one keeps bytes, so that nothing is decoded twice or changed. */
export function eventReader(
  maxBytes: number,
  onEvent: (event: ServerEvent) => void,
  overflow: () => void,
): ChunkReader {
  let event: ServerEvent = { data: [], otherLines: [] };
  let dataLines = 0;
  let size = 0;
  const line = (chunks: Buffer[]): void => {
    const length = lengthOf(chunks);
    if ((size += length) > maxBytes) return overflow();
    if (length === 0) {
      if (size > 0) onEvent(event);
      event = { data: [], otherLines: [] };
      dataLines = size = 0;
      return;
    }
    const first = chunks[0]!.length < PREFIX_BYTES ? startOf(chunks, PREFIX_BYTES) : chunks[0]!;
    const start = first.toString('latin1', 0, PREFIX_BYTES);
    const prefix = /^(?:\xef\xbb\xbf)?data(?:: ?|$)/.exec(start)?.[0];
    if (prefix) return void event.data.push(...(dataLines++ > 0 ? [NEWLINE] : []), ...dropBytes(chunks, prefix.length));
    const text = Buffer.concat(chunks).toString();
    const [, name, value = ''] = /^\ufeff?([^:]*)(?:: ?([^]*))?/.exec(text)!;
    event.otherLines.push(text);
    if (name === 'event' || name === 'id') event[name] = value;
    if (name === 'retry' && /^\d+$/.test(value)) event.retry = Number(value);
  };
  const lines = new LineReader({ line, isWhole: () => false, overflow }, maxBytes);
  let endedInReturn = false;
  const push = (chunk: Buffer): void => {
    // A carriage return ends a line too, alone or before a line feed.
    const rest = endedInReturn && chunk[0] === 0x0a ? chunk.subarray(1) : chunk;
    endedInReturn = chunk.at(-1) === 0x0d;
    lines.push(rest.includes(0x0d) ? Buffer.from(rest.toString('latin1').replace(/\r\n?/g, '\n'), 'latin1') : rest, 0);
  };
  const end = (): void => {
    // A host would drop an event that never ended, but it did cross the wire.
    lines.end();
    line([]);
  };
  return { push, end };
}

export const carriesMessage = ({ data, event = '' }: ServerEvent): boolean =>
  data.length > 0 && (event === '' || event === 'message');

/** For the record of an event that carries no message. */
export function textOfEvent({ data, otherLines }: ServerEvent): string {
  const text = Buffer.concat(data).toString();
  return [...otherLines, ...(text ? [`data: ${text}`] : [])].join('\n');
}

export async function readEvents(
  stream: Readable,
  maxBytes: number,
  onEvent: (event: ServerEvent) => void,
): Promise<Body['ending']> {
  let isTooLarge = false;
  const reader = eventReader(maxBytes, onEvent, () => {
    isTooLarge = true;
    stream.destroy();
  });
  const ending = await endingOf(stream.on('data', reader.push));
  if (isTooLarge) return 'too large';
  reader.end();
  return ending;
}
