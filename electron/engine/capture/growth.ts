import fs from 'node:fs';
import { CAPTURE_EXTENSION } from '../../../shared/capture/record.ts';
import { dataFolder, ensureFolder } from '../data-folder.ts';

const PAUSE_MS = 250;

/** Tells of each capture in the data folder that is written to, a few times a second at most. Returns how to stop. */
export function watchGrowth(grew: (file: string) => void): () => void {
  const due = new Set<string>();
  const notice = (_event: string, name: string | null): void => {
    if (!name?.endsWith(CAPTURE_EXTENSION) || due.has(name)) return;
    due.add(name);
    setTimeout(() => due.delete(name) && grew(dataFolder('captures', name)), PAUSE_MS).unref();
  };
  try {
    const watcher = fs.watch(ensureFolder(dataFolder('captures')), { persistent: false }, notice).on('error', () => {});
    return () => {
      watcher.close();
      due.clear();
    };
  } catch {
    // The app still opens with a data folder that cannot be written or watched.
    return () => {};
  }
}
