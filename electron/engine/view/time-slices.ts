import { setImmediate } from 'node:timers/promises';

/** How long the worker may be busy before it answers the questions that wait. */
export const SLICE_MS = 8;

/** Repeats a step until it returns false. */
export async function inSlices(step: () => boolean): Promise<void> {
  for (let deadline = performance.now() + SLICE_MS; step();) {
    if (performance.now() < deadline) continue;
    await setImmediate();
    deadline = performance.now() + SLICE_MS;
  }
}
