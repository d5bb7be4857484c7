/** Reads just enough of a body to tell whose message it is. */
import { type Message, parseFrame } from '../../../shared/protocol/message.ts';
import { lengthOf, startOf } from '../http/bodies.ts';

/** Parsing more than this would hold up the thread, so a larger frame is known by its two ends. */
const MAX_PARSED_BYTES = 1_000_000;
const END_BYTES = 4096;
const ID = /"id"\s*:\s*(-?\d+|"[^"\\]*")/.source;
const ID_AT_START = new RegExp(`^\\s*\\{(?:\\s*"\\w+"\\s*:\\s*"[^"]*"\\s*,)*\\s*${ID}`);
const ID_AT_END = new RegExp(`${ID}(?:\\s*,\\s*"\\w+"\\s*:\\s*"[^"]*")*\\s*\\}\\s*$`);

function endOf(chunks: Buffer[], most: number): Buffer {
  let size = 0;
  const first = chunks.findLastIndex(({ length }) => (size += length) >= most);
  return Buffer.concat(chunks.slice(Math.max(0, first))).subarray(-most);
}

function envelopeOf(chunks: Buffer[]): Message | undefined {
  const start = startOf(chunks, END_BYTES).toString();
  const end = endOf(chunks, END_BYTES).toString();
  if (!/^\s*[{[]/.test(start)) return undefined;
  const id = (ID_AT_START.exec(start) ?? ID_AT_END.exec(end))?.[1];
  const kind = /"(result|error|params)"\s*:/.exec(start)?.[1];
  if (kind === 'result' || kind === 'error') return { type: kind, id, body: {} };
  const method = /"method"\s*:\s*"([^"]*)"/.exec(start + end)?.[1];
  if (method === undefined) return { type: 'invalid', id, body: {} };
  return { type: id === undefined ? 'notification' : 'request', id, method, body: {} };
}

/** Undefined when the body is not JSON. `text` is left out for a large one. */
export function messagesIn(chunks: Buffer[]): { messages: Message[]; text?: string } | undefined {
  if (lengthOf(chunks) > MAX_PARSED_BYTES) {
    const envelope = envelopeOf(chunks);
    return envelope && { messages: [envelope] };
  }
  const text = Buffer.concat(chunks).toString();
  const frame = parseFrame(text);
  return frame && { messages: frame.messages, text };
}
