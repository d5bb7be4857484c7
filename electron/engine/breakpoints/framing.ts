/** Where the lines of stdio and the events of a stream end, and what frame each carries. */
import { carriesMessage, eventReader, type ServerEvent } from '../http/bodies.ts';
import { messagesIn } from '../tap/envelopes.ts';
import type { Passing } from './caught.ts';

export interface Framing {
  /** Where the line or event under way ends, or -1 if not in this chunk. */
  next(chunk: Buffer, start: number): number;
  /** Passes over a chunk by its last bytes. True if it ends where a line or event does. */
  skip(chunk: Buffer): boolean;
  payloadOf(unit: Buffer): Buffer | undefined;
  /** In the place of `replaced`, if that is given. */
  wrap(payload: Buffer, replaced?: Buffer): Buffer;
}

const LF = 0x0a;
const CR = 0x0d;

export function frameIn(payload: Buffer | undefined): Pick<Passing, 'message' | 'size' | 'text'> | undefined {
  const found = payload && messagesIn([payload]);
  if (!found) return undefined;
  let { text } = found;
  return { message: found.messages[0]!, size: payload.length, text: () => (text ??= payload.toString()) };
}

const endOfLine = (line: Buffer): number => line.length - (line.at(-2) === CR ? 2 : 1);

export const LINES: Framing = {
  next: (chunk, start) => chunk.indexOf(LF, start) + 1 || -1,
  skip: (chunk) => chunk[chunk.length - 1] === LF,
  payloadOf: (line) => line.subarray(0, endOfLine(line)),
  wrap: (payload, replaced) => Buffer.concat([payload, replaced?.subarray(endOfLine(replaced)) ?? Buffer.of(LF)]),
};

function eventIn(unit: Buffer): ServerEvent | undefined {
  let found: ServerEvent | undefined;
  const reader = eventReader(
    Infinity,
    (event) => (found = event),
    () => {},
  );
  reader.push(unit);
  return found;
}

/** An event ends at an empty line, and a line at LF, CR or both. */
export class Events implements Framing {
  private previous = LF;
  private wasEmpty = false;

  next(chunk: Buffer, start: number): number {
    for (let at = start; at < chunk.length; at++) {
      const { previous } = this;
      const byte = (this.previous = chunk[at]!);
      const isEmptyLine = byte === LF ? previous === LF : byte === CR && (previous === LF || previous === CR);
      // The LF of an empty line's CRLF may come in a later chunk, and then passes as an event of its own.
      const endsEmptyLine = byte === LF && previous === CR && this.wasEmpty;
      this.wasEmpty = isEmptyLine;
      if (endsEmptyLine || (isEmptyLine && !(byte === CR && chunk[at + 1] === LF))) return at + 1;
    }
    return -1;
  }

  skip(chunk: Buffer): boolean {
    let end = Math.max(0, chunk.length - 4);
    if (end > 0) this.previous = 0;
    while (end >= 0 && end < chunk.length) end = this.next(chunk, end);
    return end >= 0;
  }

  payloadOf(unit: Buffer): Buffer | undefined {
    const event = eventIn(unit);
    return event && carriesMessage(event) ? Buffer.concat(event.data) : undefined;
  }

  wrap(payload: Buffer, replaced?: Buffer): Buffer {
    const data = payload.toString().split(/\r\n?|\n/);
    const others = (replaced && eventIn(replaced)?.otherLines) ?? [];
    return Buffer.from(`${[...others, ...data.map((line) => `data: ${line}`)].join('\n')}\n\n`);
  }
}
