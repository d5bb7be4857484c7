import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CAPTURE_EXTENSION } from '../shared/capture/record.ts';

let folder: string | undefined;
let count = 0;

/** A place for a capture that only you can read, and that goes when the command ends. */
export function scratchCapture(): string {
  if (!folder) {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'));
    process.on('exit', () => fs.rmSync(folder!, { recursive: true, force: true }));
  }
  return path.join(folder, `run-${++count}${CAPTURE_EXTENSION}`);
}
