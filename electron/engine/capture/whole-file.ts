import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { reasonOf, UsageError } from '../failure.ts';
import { filesInUse } from '../process/left-behind.ts';

const DRAFT = /\.tapline-(\d+)-[\da-f]{8}\.part$/;

/** The file appears whole or not at all. `check` is asked last, and throws to leave things as they were. */
export async function writeWhole(
  file: string,
  text: AsyncIterable<string> | Iterable<Buffer | string>,
  check?: () => void,
): Promise<void> {
  const draft = `${file}.tapline-${process.pid}-${randomBytes(4).toString('hex')}.part`;
  try {
    const descriptor = fs.openSync(draft, 'wx', 0o600);
    // Looking clears away the drafts of writers that were killed.
    filesInUse(path.dirname(file), DRAFT);
    await pipeline(text, fs.createWriteStream(draft, { fd: descriptor }));
    check?.();
    fs.renameSync(draft, file);
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft, { force: true });
    throw (error as NodeJS.ErrnoException).code
      ? new UsageError(`Could not write ${file}: ${reasonOf(error)}.`)
      : error;
  }
}
