/** Marks the captures that are being recorded, so that no other Tapline deletes one. */
import fs from 'node:fs';
import path from 'node:path';
import { dataFolder, ensureFolder } from '../data-folder.ts';
import { filesInUse } from '../process/left-behind.ts';

const PID = /\.(\d+)$/;

function marks(): string[] {
  return fs.existsSync(dataFolder('recording')) ? filesInUse(dataFolder('recording'), PID) : [];
}

const markOf = (capture: string): string => dataFolder('recording', path.basename(capture));

/** Returns what takes the mark away. Only a capture in the data folder needs one, since no other is ever deleted. */
export function markRecording(capture: string): (() => void) | undefined {
  if (path.dirname(path.resolve(capture)) !== dataFolder('captures')) return undefined;
  const mark = `${markOf(capture)}.${process.pid}`;
  // Looking clears away the marks of those that were killed.
  marks();
  ensureFolder(path.dirname(mark));
  fs.writeFileSync(mark, '', { mode: 0o600 });
  return () => fs.rmSync(mark, { force: true });
}

export const isBeingRecorded = (capture: string): boolean =>
  marks().some((mark) => mark.replace(PID, '') === markOf(capture));
