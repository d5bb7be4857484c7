/** Reads a file of lines in bounded pieces, however long the file or one of its lines. */
import fs from 'node:fs';
import type { Place } from '../../../shared/capture/tables.ts';

const LINE_FEED = 0x0a;
const CHUNK_BYTES = 262_144;

export class LineFile {
  private readonly descriptor: number;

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

  /** Visits the whole lines of one chunk, and returns where the next begins. Zero lines means the end. */
  visitLines(offset: number, visit: (place: Place, bytes?: Buffer) => void): number {
    const chunk = this.read({ offset, length: CHUNK_BYTES });
    let start = 0;
    for (let at = chunk.indexOf(LINE_FEED); at >= 0; at = chunk.indexOf(LINE_FEED, start)) {
      visit({ offset: offset + start, length: at - start }, chunk.subarray(start, at));
      start = at + 1;
    }
    if (start > 0) return offset + start;
    const end = this.findLineFeed(offset + chunk.length);
    if (end < 0) return offset;
    visit({ offset, length: end - offset });
    return end + 1;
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

  private findLineFeed(from: number): number {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (
      let offset = from, length;
      (length = fs.readSync(this.descriptor, chunk, 0, CHUNK_BYTES, offset)) > 0;
      offset += length
    ) {
      const at = chunk.subarray(0, length).indexOf(LINE_FEED);
      if (at >= 0) return offset + at;
    }
    return -1;
  }
}
