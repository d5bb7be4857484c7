/** Notices what other processes do in the data folder. Each function returns how to stop. */
import fs from 'node:fs';
import { CAPTURE_EXTENSION } from '../../../shared/capture/record.ts';
import { dataFolder, ensureFolder } from '../data-folder.ts';

export function watchDataFolder(name: string, listener: fs.WatchListener<string>): () => void {
  try {
    const watcher = fs.watch(ensureFolder(dataFolder(name)), { persistent: false }, listener).on('error', () => {});
    return () => watcher.close();
  } catch {
    // The app still opens with a data folder that cannot be written or watched.
    return () => {};
  }
}

/** A new file is given a moment to get its header. Growth is told a few times a second at most. */
const PAUSE_MS = { 'comes or goes': 50, changes: 250 };

export function watchCaptures(when: keyof typeof PAUSE_MS, tell: (file: string) => void): () => void {
  const due = new Set<string>();
  const stop = watchDataFolder('captures', (event, name) => {
    if (when === 'comes or goes' && event !== 'rename') return;
    if (!name?.endsWith(CAPTURE_EXTENSION) || due.has(name)) return;
    due.add(name);
    setTimeout(() => due.delete(name) && tell(dataFolder('captures', name)), PAUSE_MS[when]).unref();
  });
  return () => {
    stop();
    due.clear();
  };
}
