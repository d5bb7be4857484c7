/** Turns one line from the wire into its records and its frames. Pure, so it can run on any thread. */
import { isUtf8 } from 'node:buffer';
import type { CaptureRecord, RecordKind, Side } from '../../../shared/capture/record.ts';
import type { JsonObject } from '../../../shared/json/value.ts';
import { type Frame, type Message, parseFrame } from '../../../shared/protocol/message.ts';
import { type LinePiece, splitLine } from '../../../shared/protocol/split-line.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';

export interface WireLine {
  t: number;
  conn: number;
  from: Side;
  /** `protocol` is a line of stdout; `message` is a whole HTTP body, or the data of an event. */
  channel: 'protocol' | 'message' | 'stderr' | 'http';
  fields?: Pick<CaptureRecord, 'exchange' | 'part' | 'sse' | 'data'>;
  chunks: Uint8Array[];
  /** In place of the chunks, where they have been decoded already. */
  text?: string;
  end: string;
}

export interface Digest {
  /** As they crossed the wire, unmasked. */
  pieces: LinePiece[];
  /** Lines for the capture file. Those of a large frame are bytes. */
  records: string | Buffer;
  /** The line's bytes, if it is one frame that was recorded as it is. */
  verbatim?: Buffer;
}

/** Escaping can make text six times longer, so stray text is recorded in parts of this length. */
const MAX_TEXT_RECORD = 16_000_000;

const PART_BYTES = 60_000;
const LARGE_BYTES = 500_000;

const bufferOf = (bytes: Uint8Array): Buffer =>
  Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

const joined = (chunks: Uint8Array[]): Buffer => (chunks.length === 1 ? bufferOf(chunks[0]!) : Buffer.concat(chunks));

const KIND_OF_TEXT = { protocol: 'noise', message: 'noise', stderr: 'stderr', http: 'http' } as const;

function recordLine(line: WireLine, kind: RecordKind, payload: string, end: string, masked: boolean): string {
  const extras =
    (end === '\n' ? '' : `,"end":${JSON.stringify(end)}`) +
    (masked ? ',"masked":true' : '') +
    (line.fields ? `,${JSON.stringify(line.fields).slice(1, -1)}` : '');
  return `{"t":${line.t},"from":"${line.from}","kind":"${kind}","conn":${line.conn},${payload}${extras}}\n`;
}

function payloadOf(text: string, encoding: 'utf8' | 'latin1'): string {
  if (encoding === 'utf8') return `"raw":${JSON.stringify(text)}`;
  const bytes = Buffer.from(text, 'latin1');
  return isUtf8(bytes) ? payloadOf(bytes.toString(), 'utf8') : `"base64":"${bytes.toString('base64')}"`;
}

function recordsOf(
  line: WireLine,
  { text, frame }: LinePiece,
  safe: string,
  encoding: 'utf8' | 'latin1',
  end: string,
): string {
  const kind = frame ? 'frame' : KIND_OF_TEXT[line.channel];
  const step = frame ? Infinity : MAX_TEXT_RECORD;
  let records = '';
  let at = 0;
  do {
    const payload = payloadOf(safe.slice(at, (at += step)), encoding);
    records += recordLine(line, kind, payload, at < safe.length ? '' : end, safe !== text);
  } while (at < safe.length);
  return records;
}

/** Escaping a large frame whole would take several copies of it. Bytes past ASCII need none, so any cut will do. */
function largeRecord(line: WireLine, bytes: Buffer): Buffer {
  const shell = recordLine(line, 'frame', '"raw":""', line.end, false);
  const inside = shell.indexOf('"raw":"') + '"raw":"'.length;
  // Escaping valid JSON at most doubles it, and memory that is never written to costs nothing.
  const record = Buffer.allocUnsafeSlow(Buffer.byteLength(shell) + 2 * bytes.length);
  let length = record.write(shell.slice(0, inside));
  for (let at = 0; at < bytes.length; at += PART_BYTES)
    length += record.write(
      JSON.stringify(bytes.toString('latin1', at, at + PART_BYTES)).slice(1, -1),
      length,
      'latin1',
    );
  return record.subarray(0, length + record.write(shell.slice(inside), length));
}

function reread({ text, frame }: { text: string; frame?: Frame }): LinePiece {
  const readable = Buffer.from(text, 'latin1').toString();
  return { text: readable, frame: frame && parseFrame(readable) };
}

/** With no masker, nothing is being recorded. */
export function digest(line: WireLine, masker: Masker | undefined): Digest {
  const bytes = line.text === undefined ? joined(line.chunks) : undefined;
  // Latin-1 maps each byte to one character and back, so bytes that are not UTF-8 survive the split.
  const encoding = bytes && !isUtf8(bytes) ? 'latin1' : 'utf8';
  const text = line.text ?? bytes!.toString(encoding);
  const pieces =
    line.channel === 'protocol'
      ? splitLine(text, line.from)
      : [{ text, frame: line.channel === 'message' ? parseFrame(text) : undefined }];
  let records: Digest['records'] = '';
  let isVerbatim = encoding === 'utf8' && pieces.length === 1 && pieces[0]!.frame !== undefined;
  for (let index = 0; index < (masker ? pieces.length : 0); index++) {
    const piece = pieces[index]!;
    const safe = piece.frame ? masker!.json(piece.text) : masker!.text(piece.text);
    isVerbatim &&= safe === piece.text;
    if (isVerbatim && bytes && bytes.length > LARGE_BYTES && !piece.frame!.tooDeep) records = largeRecord(line, bytes);
    else records += recordsOf(line, piece, safe, encoding, index === pieces.length - 1 ? line.end : '');
  }
  const readable = encoding === 'utf8' ? pieces : pieces.map(reread);
  if (encoding !== 'utf8' || line.end === '\r\n' || text.charCodeAt(0) === 0xfeff) {
    const found = { bom: text.charCodeAt(0) === 0xfeff, crlf: line.end === '\r\n', encoding: encoding !== 'utf8' };
    for (const piece of readable) piece.quirks = (['bom', 'crlf', 'encoding'] as const).filter((quirk) => found[quirk]);
  }
  return { pieces: readable, records, verbatim: isVerbatim ? bytes : undefined };
}

/** What reading the record of a verbatim line would give. */
export function verbatimRecord(line: WireLine, raw: string): CaptureRecord {
  return { ...(JSON.parse(recordLine(line, 'frame', '"raw":""', line.end, false)) as CaptureRecord), raw };
}

/** A digest that is cheap to pass between threads: bytes move, while text and objects are copied. */
export interface PackedDigest {
  pieces: { bytes: Uint8Array; frame?: Frame }[];
  records: Uint8Array;
}

/** The client steers by a result's small members. These are only ever shown, from the text. */
const BULK_MEMBERS = [
  'content',
  'structuredContent',
  'contents',
  'messages',
  'tools',
  'resources',
  'resourceTemplates',
  'prompts',
];

function withoutBulk({ messages, tooDeep }: Frame): Frame {
  const slim = ({ type, body }: Message): JsonObject =>
    Object.fromEntries(
      Object.entries(body).filter(
        ([key]) => !(type === 'notification' ? key === 'data' : type === 'result' && BULK_MEMBERS.includes(key)),
      ),
    );
  return { tooDeep, messages: messages.map((message) => ({ ...message, body: slim(message) })) };
}

export function pack({ pieces, records, verbatim }: Digest): PackedDigest {
  const encoder = new TextEncoder();
  // Bytes move between threads with all of their buffer, so they must have it to themselves.
  const own = verbatim?.length === verbatim?.buffer.byteLength ? verbatim : undefined;
  return {
    pieces: pieces.map(({ text, frame }) => ({
      bytes: own ?? encoder.encode(text),
      frame: frame && withoutBulk(frame),
    })),
    records: typeof records === 'string' ? encoder.encode(records) : records,
  };
}

export function unpack({ bytes, frame }: PackedDigest['pieces'][number]): LinePiece {
  let text: string | undefined;
  return {
    frame,
    get text(): string {
      return (text ??= bufferOf(bytes).toString());
    },
  };
}
