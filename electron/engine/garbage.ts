/** Gives memory back to the system after a large frame. */
import v8 from 'node:v8';
import vm from 'node:vm';

/** Only this kind also gives the emptied pages back to the system. */
const THOROUGH = { type: 'major', execution: 'sync', flavor: 'last-resort' };

let collect: ((options: object) => void) | undefined;

/** V8 collects only as a thread allocates, so a quiet one would hold on to a dead frame of 200 MB for good. */
function collectGarbage(): void {
  if (!collect) v8.setFlagsFromString('--expose-gc');
  (collect ??= vm.runInNewContext('gc') as (options: object) => void)(THOROUGH);
}

const WORTH_COLLECTING_BYTES = 15_000_000;
let keptBytes = 0;

function heldBytes(): number {
  const { total_physical_size: heap, external_memory: external } = v8.getHeapStatistics();
  return heap + external;
}

/** `released` is how much the caller has just let go of. */
export function collectIfWorthwhile(released: number): void {
  if (heldBytes() + released - keptBytes < WORTH_COLLECTING_BYTES) return;
  collectGarbage();
  keptBytes = heldBytes();
}
