/** Paths as people type them. */
import os from 'node:os';
import path from 'node:path';

/** A Windows drive has one letter, and so is no scheme. */
export const hasScheme = (typed: string): boolean => /^\w{2,}:\/\//.test(typed);

/** From `folder`, or from the home folder if it begins with `~`. */
export function resolveTyped(folder: string, typed: string): string {
  const expanded = typed.replace(/^~(?=$|[\\/])/, () => os.homedir());
  return path.resolve(folder, expanded);
}
