import { setImmediate } from 'node:timers/promises';
import { throwIfCancelled } from '../documents/work.ts';
import { SLICE_MS } from '../view/time-slices.ts';

let deadline = 0;

/** Long loops ask this at each step, and then take a `pause`, so that the worker answers the window meanwhile. */
export const isSliceOver = (): boolean => performance.now() > deadline;

export async function pause(): Promise<void> {
  await setImmediate();
  throwIfCancelled();
  deadline = performance.now() + SLICE_MS;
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
