import fs from 'node:fs';
import path from 'node:path';

/** The first part of the path that is missing, or else the file. */
function firstMissing(file: string): string {
  const folder = path.dirname(file);
  return folder === file || fs.existsSync(folder) ? file : firstMissing(folder);
}

/** Tells when a file next changes, appears or goes. Returns how to stop before then. */
export function watchOnce(file: string, onChange: () => void): () => void {
  const watchers: fs.FSWatcher[] = [];
  const stop = (): void => watchers.forEach((watcher) => watcher.close());
  try {
    for (const watched of new Set([firstMissing(file), ...(fs.existsSync(file) ? [fs.realpathSync(file)] : [])])) {
      // Its folder, since editors and git replace a file. A change to the folder itself comes under the folder's name.
      const folder = path.dirname(watched);
      const notice = (_event: string, name: string | null): void => {
        if (name !== null && name !== path.basename(watched) && name !== path.basename(folder)) return;
        stop();
        onChange();
      };
      watchers.push(fs.watch(folder, { persistent: false }, notice).on('error', () => {}));
    }
  } catch {
    // A file that cannot be watched can still be read.
  }
  return stop;
}
