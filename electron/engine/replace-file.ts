/**
 * Replaces a small file whole or not at all, one process at a time. The draft is the lock too: a writer makes its
 * own, and steps back if it then sees another. write-file-atomic has no lock, and takes a short write to a full
 * disk for a whole one.
 */
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { threadId } from 'node:worker_threads';
import { filesInUse } from './process/left-behind.ts';

const DRAFT = /\.tapline-(\d+)-\d+\.new$/;
/** A writer that takes longer loses its draft, and so fails instead of writing over a later one. */
const LONGEST_TURN_MS = 10_000;
const pauseMs = (): number => 1 + 9 * Math.random();

const realPathOf = (file: string): string => (fs.existsSync(file) ? fs.realpathSync(file) : path.resolve(file));
const draftOf = (file: string): string => `${file}.tapline-${process.pid}-${threadId}.new`;
const REWRITE = { flag: 'r+', flush: true };

function claim(file: string, mode: number | undefined): boolean {
  const draft = draftOf(file);
  fs.rmSync(draft, { force: true });
  fs.writeFileSync(draft, '', { flag: 'wx', mode: fs.existsSync(file) ? 0o600 : mode });
  // By the disk's own clock, which on a network may not be ours.
  const drafts = filesInUse(path.dirname(file), DRAFT, fs.statSync(draft).mtimeMs - LONGEST_TURN_MS);
  const isAlone = drafts.every((other) => other === draft || other.replace(DRAFT, '') !== file);
  if (!isAlone) fs.rmSync(draft, { force: true });
  return isAlone;
}

function commit(file: string, mode: number | undefined): void {
  const draft = draftOf(file);
  const old = fs.statSync(file, { throwIfNoEntry: false });
  if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
  if (old) fs.chmodSync(draft, mode ?? old.mode);
  fs.renameSync(draft, file);
}

/** No other Tapline writes the file between `make` and the write. Links stay, and so does the mode unless one is given. */
export function replaceFile(given: string, make: () => string, mode?: number): void {
  const file = realPathOf(given);
  try {
    while (!claim(file, mode)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs());
    fs.writeFileSync(draftOf(file), make(), REWRITE);
    commit(file, mode);
  } finally {
    fs.rmSync(draftOf(file), { force: true });
  }
}

/** The same without waiting for the disk. The caller starts no other write of the file until this settles. */
export async function replaceFileSoon(given: string, make: () => string, mode?: number): Promise<void> {
  const file = realPathOf(given);
  try {
    while (!claim(file, mode)) await sleep(pauseMs());
    await fs.promises.writeFile(draftOf(file), make(), REWRITE);
    commit(file, mode);
  } finally {
    fs.rmSync(draftOf(file), { force: true });
  }
}
