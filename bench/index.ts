/** `npm run bench [-- PART…]`. Prints medians; docs/performance.md has the method. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { benchCommandLine } from './command-line.ts';
import { benchFeatures } from './features.ts';
import { benchLargeCaptures } from './large-captures.ts';
import { benchLimits } from './limits.ts';
import { benchLoad } from './load.ts';
import { benchTap } from './tap.ts';
import { benchWindow } from './window.ts';

const PARTS = {
  cli: benchCommandLine,
  window: benchWindow,
  captures: benchLargeCaptures,
  tap: benchTap,
  features: benchFeatures,
  limits: benchLimits,
  load: benchLoad,
};
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part named ${unknown}. The parts are ${Object.keys(PARTS).join(', ')}.`);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-bench-'));

console.log(`${os.availableParallelism()} cores (${os.cpus()[0]?.model}), ${os.type()} ${os.arch()}`);
try {
  for (const [name, bench] of Object.entries(PARTS))
    if (wanted.length === 0 || wanted.includes(name)) await bench(scratch);
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
