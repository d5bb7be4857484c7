/** `npm run bench [-- cli | tap | window]`. Prints medians; docs/performance.md has the method. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { benchCommandLine } from './command-line.ts';
import { benchTap } from './tap.ts';
import { benchWindow } from './window.ts';

const PARTS = { cli: benchCommandLine, tap: benchTap, window: benchWindow };
const wanted = process.argv.slice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-bench-'));

console.log(`${os.availableParallelism()} cores (${os.cpus()[0]?.model}), ${os.type()} ${os.arch()}`);
try {
  for (const [name, bench] of Object.entries(PARTS))
    if (wanted.length === 0 || wanted.includes(name)) await bench(scratch);
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
