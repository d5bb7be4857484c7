/** Turns one line from the wire into its records and its frames. Pure, so it can run on any thread. */
import { isUtf8 } from 'node:buffer';
import type { CaptureRecord, RecordKind, Side } from '../../../shared/capture/record.ts';
import { type Frame, parseFrame } from '../../../shared/protocol/message.ts';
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
  end: string;
}

export interface Digest {
  /** As they crossed the wire, unmasked. */
  pieces: LinePiece[];
  /** Lines for the capture file. */
  records: string;
}

/** Escaping can make text six times longer, so stray text is recorded in parts of this length. */
const MAX_TEXT_RECORD = 16_000_000;

const bufferOf = (bytes: Uint8Array): Buffer =>
  Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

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
  encoding: 'utf8' | 'latin1',
  end: string,
  masker: Masker,
): string {
  const safe = frame ? masker.json(text) : masker.text(text);
  const kind = frame ? 'frame' : line.channel === 'stderr' || line.channel === 'http' ? line.channel : 'noise';
  const step = frame ? Infinity : MAX_TEXT_RECORD;
  let records = '';
  let at = 0;
  do {
    const payload = payloadOf(safe.slice(at, (at += step)), encoding);
    records += recordLine(line, kind, payload, at < safe.length ? '' : end, safe !== text);
  } while (at < safe.length);
  return records;
}

function reread({ text, frame }: { text: string; frame?: Frame }): LinePiece {
  const readable = Buffer.from(text, 'latin1').toString();
  return { text: readable, frame: frame && parseFrame(readable) };
}

/** With no masker, nothing is being recorded. */
export function digest(line: WireLine, masker: Masker | undefined): Digest {
  const bytes = line.chunks.length === 1 ? bufferOf(line.chunks[0]!) : Buffer.concat(line.chunks);
  const decoded = bytes.toString();
  // Latin-1 maps each byte to one character and back, so bytes that are not UTF-8 survive the split.
  const encoding = decoded.includes('\ufffd') && !isUtf8(bytes) ? 'latin1' : 'utf8';
  const text = encoding === 'utf8' ? decoded : bytes.toString('latin1');
  const pieces =
    line.channel === 'protocol'
      ? splitLine(text, line.from)
      : [{ text, frame: line.channel === 'message' ? parseFrame(text) : undefined }];
  let records = '';
  if (masker)
    pieces.forEach(
      (piece, index) =>
        (records += recordsOf(line, piece, encoding, index === pieces.length - 1 ? line.end : '', masker)),
    );
  const readable = encoding === 'utf8' ? pieces : pieces.map(reread);
  if (encoding !== 'utf8' || line.end === '\r\n' || text.charCodeAt(0) === 0xfeff) {
    const found = { bom: text.charCodeAt(0) === 0xfeff, crlf: line.end === '\r\n', encoding: encoding !== 'utf8' };
    for (const piece of readable) piece.quirks = (['bom', 'crlf', 'encoding'] as const).filter((quirk) => found[quirk]);
  }
  return { pieces: readable, records };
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

export function pack({ pieces, records }: Digest): PackedDigest {
  for (const message of pieces.flatMap((piece) => piece.frame?.messages ?? [])) {
    if (message.type === 'notification') delete message.body.data;
    if (message.type === 'result') for (const member of BULK_MEMBERS) delete message.body[member];
  }
  const encoder = new TextEncoder();
  return {
    pieces: pieces.map(({ text, frame }) => ({ bytes: encoder.encode(text), frame })),
    records: encoder.encode(records),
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
