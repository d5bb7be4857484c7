import fs from 'node:fs';
import { CaptureFile } from '../electron/engine/capture/capture-file.ts';
import { readHeader } from '../electron/engine/capture/header.ts';
import { moveAside } from '../electron/engine/capture/move-aside.ts';
import { reasonOf, UsageError } from '../electron/engine/failure.ts';
import { concealTarget } from '../shared/secrets/conceal.ts';
import type { ServerSettings } from '../shared/servers/settings.ts';
import { warn } from './output.ts';

/** An earlier capture of the same name moves aside. Any other file is left alone. */
export function makeRoom(file: string): void {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  if (!existing?.isFile() || existing.size === 0) return;
  try {
    readHeader(file);
  } catch {
    throw new Error('it exists and is not a capture that this Tapline wrote');
  }
  warn(`The earlier ${file} is now ${moveAside(file)}.`);
}

export const cannotRecord = (file: string, error: unknown): UsageError =>
  new UsageError(`Could not record to ${file}: ${reasonOf(error)}.`);

/** Opens the file that `--record` names. */
export function recordTo(file: string, { name, target }: ServerSettings): CaptureFile {
  try {
    makeRoom(file);
    return new CaptureFile(file, { name, target: concealTarget(target).target }, { stopped: warn });
  } catch (error) {
    throw cannotRecord(file, error);
  }
}
