/** Reads a file of lines in bounded pieces, however long the file or one of its lines. */
import fs from 'node:fs';
import type { Place } from '../../../shared/capture/tables.ts';

const LINE_FEED = 0x0a;
const CHUNK_BYTES = 262_144;

/** Small enough for its text to die young. */
const TEXT_CHUNK_BYTES = 60_000;
const NEARBY_BYTES = 32_768;
const scratch = Buffer.allocUnsafeSlow(CHUNK_BYTES);

export class LineFile {
  private readonly descriptor: number;
  private nearby: { bytes: Buffer; from: number; to: number } | undefined;

  constructor(path: string) {
    // Without O_NONBLOCK, opening a named pipe would wait for its writer.
    this.descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  }

  stat(): fs.Stats {
    return fs.fstatSync(this.descriptor);
  }

  read({ offset, length }: Place): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, fs.readSync(this.descriptor, bytes, 0, length, offset));
  }

  /** The bytes are good only until the next call, on any file. That spares a large read the cost of fresh memory. */
  peek({ offset, length }: Place): Buffer {
    if (length > scratch.length) return this.read({ offset, length });
    return scratch.subarray(0, fs.readSync(this.descriptor, scratch, 0, length, offset));
  }

  /** Records are mostly read in order, so a short one brings its neighbours along. */
  text(place: Place): string {
    const { offset, length } = place;
    if (length > NEARBY_BYTES / 4) return this.peek(place).toString();
    const nearby = (this.nearby ??= { bytes: Buffer.allocUnsafeSlow(NEARBY_BYTES), from: 0, to: 0 });
    if (offset < nearby.from || offset + length > nearby.to) {
      nearby.from = Math.max(0, offset - NEARBY_BYTES / 4);
      nearby.to = nearby.from + fs.readSync(this.descriptor, nearby.bytes, 0, NEARBY_BYTES, nearby.from);
    }
    return nearby.bytes.toString('utf8', offset - nearby.from, Math.min(offset + length, nearby.to) - nearby.from);
  }

  /** Visits the whole lines of one chunk, and returns where the next begins. Zero lines means the end. */
  visitLines(offset: number, visit: (place: Place, bytes?: Buffer) => void): number {
    const chunk = this.read({ offset, length: CHUNK_BYTES });
    let start = 0;
    for (let at = chunk.indexOf(LINE_FEED); at >= 0; at = chunk.indexOf(LINE_FEED, start)) {
      visit({ offset: offset + start, length: at - start }, chunk.subarray(start, at));
      start = at + 1;
    }
    return start > 0 ? offset + start : this.visitLongLine(offset, chunk.length, visit);
  }

  /** The same with each line's text, which is much quicker to decode for a whole chunk. A line longer than that has none. */
  visitTexts(offset: number, visit: (place: Place, text?: string) => void): number {
    const chunk = this.peek({ offset, length: TEXT_CHUNK_BYTES });
    const end = chunk.lastIndexOf(LINE_FEED);
    if (end < 0) return this.visitLongLine(offset, chunk.length, visit);
    const texts = chunk.toString('utf8', 0, end).split('\n');
    // One character a byte, to count bytes by.
    const bytes = chunk.toString('latin1', 0, end + 1);
    let start = 0;
    for (const text of texts) {
      const at = bytes.indexOf('\n', start + text.length);
      visit({ offset: offset + start, length: at - start }, text);
      start = at + 1;
    }
    return offset + start;
  }

  /** Where the file's last line begins. That is its size if it ends with a line feed. */
  lastLineStart(): number {
    for (let end = this.stat().size; end > 0; end -= CHUNK_BYTES) {
      const offset = Math.max(0, end - CHUNK_BYTES);
      const at = this.read({ offset, length: end - offset }).lastIndexOf(LINE_FEED);
      if (at >= 0) return offset + at + 1;
    }
    return 0;
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }

  /** Its first `searched` bytes hold no line feed. One that has none at all is not visited. */
  private visitLongLine(offset: number, searched: number, visit: (place: Place) => void): number {
    for (let from = offset + searched; ;) {
      const chunk = this.peek({ offset: from, length: TEXT_CHUNK_BYTES });
      if (chunk.length === 0) return offset;
      const at = chunk.indexOf(LINE_FEED);
      if (at >= 0) {
        visit({ offset, length: from + at - offset });
        return from + at + 1;
      }
      from += chunk.length;
    }
  }
}
