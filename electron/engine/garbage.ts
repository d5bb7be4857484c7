import v8 from 'node:v8';
import vm from 'node:vm';

let collect: (() => void) | undefined;

/** V8 collects only as a thread allocates, so a quiet one would hold on to a dead frame of 200 MB for good. */
export function collectGarbage(): void {
  if (!collect) v8.setFlagsFromString('--expose-gc');
  (collect ??= vm.runInNewContext('gc') as () => void)();
}
