import { type CaptureHeader, isFiller, parseHeader } from '../../../shared/capture/record.ts';
import { messageOf } from '../../../shared/format.ts';
import { reasonOf } from '../failure.ts';
import { LineFile } from './line-file.ts';

/** A header holds one command line, which no system lets grow this long. */
const HEADER_SIZES = [4096, 4_000_000];

export interface OpenCapture {
  file: LineFile;
  header: CaptureHeader;
  /** Where the records begin. */
  offset: number;
}

function findHeader(file: LineFile): { line: string; offset: number } {
  let found = { line: '', offset: 0 };
  for (const length of HEADER_SIZES) {
    const bytes = file.read({ offset: 0, length });
    found = { line: '', offset: 0 };
    while (isFiller(found.line) && found.offset < bytes.length) {
      const end = bytes.indexOf('\n', found.offset) + 1 || bytes.length;
      found = { line: bytes.toString('utf8', found.offset, end), offset: end };
    }
    if (found.offset < length) break;
  }
  return found;
}

/** Refuses anything else by name, without reading past the header. */
export function openCapture(path: string): OpenCapture {
  let file: LineFile | undefined;
  try {
    file = new LineFile(path);
    if (file.stat().isFIFO()) throw new Error('is a pipe. Save the capture to a file first.');
    const { line, offset } = findHeader(file);
    if (offset === 0) throw new Error('is empty, so it is not a Tapline capture. A full disk leaves such a file.');
    return { file, header: parseHeader(line), offset };
  } catch (error) {
    file?.close();
    const isSystemError = (error as NodeJS.ErrnoException).code !== undefined;
    throw new Error(isSystemError ? `Could not read ${path}: ${reasonOf(error)}.` : `${path} ${messageOf(error)}`, {
      cause: error,
    });
  }
}

export function withCapture<Result>(path: string, read: (capture: OpenCapture) => Result): Result {
  const capture = openCapture(path);
  try {
    return read(capture);
  } finally {
    capture.file.close();
  }
}

export function readHeader(path: string): CaptureHeader {
  return withCapture(path, ({ header }) => header);
}
