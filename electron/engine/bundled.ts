import path from 'node:path';

/** A file of the build, by its path from the folder that holds every Node entry and chunk. */
export function bundled(file: string): string {
  return path.join(__dirname, file);
}
