import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { reasonOf, UsageError } from '../failure.ts';

/** The file appears whole or not at all. `check` is asked last, and throws to leave things as they were. */
export async function writeWhole(
  file: string,
  text: AsyncIterable<string> | Iterable<Buffer | string>,
  check?: () => void,
): Promise<void> {
  const draft = `${file}.${randomBytes(4).toString('hex')}.part`;
  try {
    const descriptor = fs.openSync(draft, 'wx', 0o600);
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
