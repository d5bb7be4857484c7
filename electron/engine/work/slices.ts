/** Long loops give way now and then, so that their thread still answers and a cancel gets through. */
import { setImmediate } from 'node:timers/promises';
import type { CaptureReader } from '../capture/reader.ts';
import { report, throwIfCancelled } from './progress.ts';

/** How long a thread may be busy before it answers the questions that wait. */
export const SLICE_MS = 8;

let deadline = 0;

/** A loop asks this at each step, and then takes a `pause`. */
export const isSliceOver = (): boolean => performance.now() > deadline;

export async function pause(): Promise<void> {
  await setImmediate();
  throwIfCancelled();
  deadline = performance.now() + SLICE_MS;
}

/** Repeats a step until it returns false. */
export async function inSlices(step: () => boolean): Promise<void> {
  while (step()) if (isSliceOver()) await pause();
}

/** Takes a function, since an open view may be closed and opened again between two slices. */
export function readToEnd(open: () => CaptureReader): Promise<void> {
  return inSlices(() => {
    const reader = open();
    report('Reading the capture', reader.offset / reader.file.stat().size);
    return reader.advance();
  });
}

const BATCH_LENGTH = 65_536;

/** Joins small pieces of text into ones that are worth a write. */
export async function* inBatches(pieces: Iterable<string>): AsyncGenerator<string> {
  let batch = '';
  for (const piece of pieces) {
    batch += piece;
    if (isSliceOver()) await pause();
    if (batch.length < BATCH_LENGTH) continue;
    yield batch;
    batch = '';
  }
  if (batch) yield batch;
}
