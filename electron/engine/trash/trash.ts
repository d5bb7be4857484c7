/**
 * Deleted files of the data folder. Each deletion is a folder in trash/, laid out like the data folder. Files only
 * ever move by a rename, so after a kill each is whole, in one place or the other.
 */
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { TrashEntry } from '../../../shared/api.ts';
import { dataFolder, ensureFolder, filesIn, readText } from '../data-folder.ts';

/** In the order of coming back: a server is listed only once the rest of it is there. */
const FOLDERS = ['captures', 'drafts', 'history', 'calls', 'servers'];
const LABEL_FILE = 'label.txt';
const ID = /^\d+-[\da-f]+$/;

const heldIn = (id: string): string[] => FOLDERS.flatMap((folder) => filesIn(dataFolder('trash', id, folder), ''));
const homeOf = (id: string, held: string): string => dataFolder(path.relative(dataFolder('trash', id), held));

function move(from: string, to: string): void {
  ensureFolder(path.dirname(to));
  fs.renameSync(from, to);
}

function describe(id: string): TrashEntry {
  const labelFile = dataFolder('trash', id, LABEL_FILE);
  return {
    id,
    label: (fs.existsSync(labelFile) && readText(labelFile)) || 'Deleted files',
    at: Number.parseInt(id),
    bytes: heldIn(id).reduce((sum, file) => sum + fs.lstatSync(file).size, 0),
  };
}

export class Trash {
  private readonly byId = new Map<string, TrashEntry>();

  constructor() {
    try {
      for (const id of fs.readdirSync(dataFolder('trash'))) if (ID.test(id)) this.byId.set(id, describe(id));
    } catch {
      // There is none until the first deletion.
    }
  }

  /** Newest first. */
  get entries(): TrashEntry[] {
    return [...this.byId.values()].toSorted((a, b) => b.at - a.at);
  }

  /** If a file cannot be moved, those before it are in the trash all the same. */
  async put(label: string, files: string[]): Promise<TrashEntry> {
    const id = `${Date.now()}-${randomBytes(3).toString('hex')}`;
    const folder = ensureFolder(dataFolder('trash', id));
    try {
      fs.writeFileSync(path.join(folder, LABEL_FILE), label, { mode: 0o600 });
      for (const file of files) {
        if (fs.existsSync(file)) move(file, path.join(folder, path.relative(dataFolder(), file)));
        await nextTurn();
      }
    } finally {
      if (heldIn(id).length > 0) this.byId.set(id, describe(id));
      else fs.rmSync(folder, { recursive: true, force: true });
    }
    return describe(id);
  }

  /** Tells of each file that is back. One whose place was taken meanwhile gets another name. */
  async restore(id: string, isBack: (file: string) => void): Promise<void> {
    if (!this.byId.has(id)) throw new Error('That is no longer in the trash.');
    for (const held of heldIn(id)) {
      const home = homeOf(id, held);
      const { dir, name, ext } = path.parse(home);
      const file = fs.existsSync(home) ? path.join(dir, `${name}-${id}${ext}`) : home;
      move(held, file);
      isBack(file);
      await nextTurn();
    }
    await this.erase(id);
  }

  /** Returns where its files had been. */
  async erase(id: string): Promise<string[]> {
    if (!this.byId.has(id)) return [];
    const files = heldIn(id).map((held) => homeOf(id, held));
    await fs.promises.rm(dataFolder('trash', id), { recursive: true, force: true });
    this.byId.delete(id);
    return files;
  }
}
