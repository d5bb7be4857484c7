/** The file that is imported, as lines or as one JSON document. It is only ever read. */
import { isUtf8 } from 'node:buffer';
import { isFiller } from '../../../../shared/capture/record.ts';
import { formatBytes } from '../../../../shared/format.ts';
import { strictJson } from '../../../../shared/json/jsonc.ts';
import { JsonSpan } from '../../../../shared/json/span.ts';
import { isObject, type JsonObject, syntaxProblem, tryParse } from '../../../../shared/json/value.ts';
import { compact } from '../../../../shared/json/write.ts';
import { MAX_CAPTURE_BYTES, MAX_FRAME_BYTES } from '../../../../shared/limits.ts';
import { LineFile } from '../../capture/line-file.ts';
import { UsageError } from '../../failure.ts';

const MAX_DOCUMENT_BYTES = 200_000_000;
const BEGINNING_BYTES = 1_000_000;
/** Reading comments takes a tree of the whole text, and a file that someone annotated is small. */
const MAX_COMMENTED_LENGTH = 10_000_000;

export interface Line {
  place: string;
  text: string;
}

export interface Entry {
  place: string;
  span: JsonSpan;
  /** Absent when it is not a whole JSON object. */
  value?: JsonObject;
}

/** Lines that were gathered into one list, as `jq -s` does. A batch is a list too, but on one line. */
export const isIndentedList = (text: string): boolean => /^\s*\[[ \r]*\n\s*\{/.test(text);

export class SourceFile {
  /** What is wrong with the file as a whole, though it can be read. */
  readonly flaws = new Set<string>();
  readonly modified: number;
  /** A log may still be growing, and each reading must see the same lines. */
  private readonly size: number;
  private readonly file: LineFile;

  constructor(readonly path: string) {
    this.file = new LineFile(path);
    ({ size: this.size, mtimeMs: this.modified } = this.file.stat());
  }

  /** Without the comments that may stand before the data. */
  get beginning(): string {
    const text = new TextDecoder().decode(this.file.read({ offset: 0, length: Math.min(this.size, BEGINNING_BYTES) }));
    return text.replace(/^(?:\s*(?:#|\/\/|```).*\r?\n){0,1000}/, '');
  }

  *lines(): Generator<Line> {
    this.admit(MAX_CAPTURE_BYTES, 'a log');
    const { beginning } = this;
    if (beginning.trimEnd().includes('\r') && !beginning.includes('\n'))
      throw new UsageError(`${this.path} ends its lines with a carriage return alone. Save it with LF or CRLF.`);
    let number = 0;
    for (let offset = 0; offset < this.size;) {
      const lines: Line[] = [];
      const take = (place: { offset: number; length: number }, bytes?: Buffer): void => {
        if (place.offset >= this.size) return;
        const length = Math.min(place.length, this.size - place.offset);
        const text =
          length > MAX_FRAME_BYTES
            ? `This line is over ${formatBytes(MAX_FRAME_BYTES)}, the limit for a frame.`
            : this.decode(bytes?.subarray(0, length) ?? this.file.read({ offset: place.offset, length }));
        lines.push({ place: `line ${++number}`, text: text.replace(/^\ufeff|\r$/g, '') });
      };
      const next = this.file.visitLines(offset, take);
      if (next === offset) take({ offset, length: this.size - offset });
      offset = next === offset ? this.size : next;
      yield* lines;
    }
  }

  /** Without blank lines, comments, and the fence of a log that was copied from Markdown. */
  *dataLines(): Generator<Line> {
    if (isIndentedList(this.beginning)) {
      for (const { place, span } of this.entries((root) => root)) yield { place, text: compact(span.raw) };
      return;
    }
    for (const line of this.lines()) if (!isFiller(line.text) && !line.text.startsWith('```')) yield line;
  }

  /** The entries of a list in the document. Of a damaged document, as many as can be told apart. */
  *entries(listIn: (root: JsonSpan) => JsonSpan | undefined): Generator<Entry> {
    this.admit(MAX_DOCUMENT_BYTES, 'a JSON document');
    const text = this.decode(this.file.read({ offset: 0, length: this.size })).replace(/^\ufeff/, '');
    let number = 0;
    try {
      for (const span of listIn(JsonSpan.of(this.mended(text)))?.children() ?? []) {
        const value = tryParse(span.raw);
        yield { place: `entry ${++number}`, span, value: isObject(value) ? value : undefined };
      }
    } catch (error) {
      // A broken escape in a name ends the reading, and `mended` has said so.
      if (!(error instanceof SyntaxError)) throw error;
    }
  }

  close(): void {
    this.file.close();
  }

  private mended(text: string): string {
    if (!syntaxProblem(text)) return text;
    const data = text.replace(/^[ \t]*(?:#|\/\/|```).*/gm, '');
    try {
      if (text.length <= MAX_COMMENTED_LENGTH) return strictJson(data);
    } catch {
      // What is whole is read below.
    }
    if (syntaxProblem(data)) this.flaws.add('The file is cut off or is not valid JSON, so entries may be missing.');
    return data;
  }

  private decode(bytes: Buffer): string {
    if (!isUtf8(bytes))
      this.flaws.add('Some of its bytes are not UTF-8, and read as \ufffd. Save it as UTF-8 to keep them.');
    return bytes.toString();
  }

  private admit(limit: number, what: string): void {
    if (this.size > limit)
      throw new UsageError(
        `${this.path} is ${formatBytes(this.size)}, and Tapline imports ${what} of up to ${formatBytes(limit)}.`,
      );
  }
}
