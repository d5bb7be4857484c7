import path from 'node:path';

/** A file of the build, by its path from the folder that holds every Node entry and chunk. */
export function bundled(file: string): string {
  return path.join(__dirname, file);
}

/** The variables under which Tapline's own runtime runs such a file. */
export const AS_NODE: Record<string, string> = process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {};
