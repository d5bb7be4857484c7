/** The worker digests a large frame, and is then asked to index it. It need not read and parse the same bytes again. */
import type { CaptureRecord } from '../../../shared/capture/record.ts';
import type { Frame } from '../../../shared/protocol/message.ts';
import type { LineFile } from './line-file.ts';

export interface Digested {
  record: CaptureRecord;
  frame: Frame;
  /** The bytes of its line, with the line feed. */
  length: number;
}

/** Enough to hold its time, to the microsecond, and its connection. */
const START_BYTES = 120;
const KEPT_MS = 10_000;

let latest: (Digested & { start: Buffer; timer: NodeJS.Timeout }) | undefined;

export function forgetDigested(): void {
  clearTimeout(latest?.timer);
  latest = undefined;
}

export function keepDigested(line: Uint8Array, record: CaptureRecord, frame: Frame): void {
  forgetDigested();
  const start = Buffer.from(line.subarray(0, START_BYTES));
  latest = { record, frame, length: line.length, start, timer: setTimeout(forgetDigested, KEPT_MS).unref() };
}

/** It may be that only a part of the line has been written yet. */
export function digestedAt(file: LineFile, offset: number): Digested | undefined {
  return latest && file.read({ offset, length: latest.start.length }).equals(latest.start) ? latest : undefined;
}
