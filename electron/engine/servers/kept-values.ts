/** Values that one server keeps by name, such as its drafts. They are saved a moment after each change. */
import fs from 'node:fs';
import { asObject } from '../../../shared/json/value.ts';
import { dataFolder, readJson, writeJsonSoon } from '../data-folder.ts';

const FORMAT_VERSION = 1;
const SAVE_DELAY_MS = 300;

export class KeptValues<T> {
  private readonly file: string;
  private loaded: Map<string, T> | undefined;
  private saving: Promise<void> = Promise.resolve();
  private pendingSave: NodeJS.Timeout | undefined;

  constructor(
    private readonly kind: 'drafts' | 'history',
    serverId: string,
    private readonly onProblem: (error: unknown) => void,
  ) {
    this.file = dataFolder(kind, `${serverId}.json`);
  }

  get all(): ReadonlyMap<string, T> {
    return this.load();
  }

  set(name: string, value: T): void {
    this.load().set(name, value);
    this.pendingSave ??= setTimeout(() => void this.save(), SAVE_DELAY_MS);
  }

  /** Settles once all that was set is on disk. */
  save(): Promise<void> {
    if (!this.pendingSave) return this.saving;
    clearTimeout(this.pendingSave);
    this.pendingSave = undefined;
    const write = (): Promise<void> =>
      writeJsonSoon(this.file, { version: FORMAT_VERSION, [this.kind]: Object.fromEntries(this.load()) });
    return (this.saving = this.saving.then(write).catch(this.onProblem));
  }

  delete(): void {
    clearTimeout(this.pendingSave);
    this.saving = this.saving.then(() => fs.rmSync(this.file, { force: true })).catch(this.onProblem);
  }

  private load(): Map<string, T> {
    try {
      this.loaded ??= new Map(
        fs.existsSync(this.file)
          ? (Object.entries(asObject(asObject(readJson(this.file))[this.kind])) as [string, T][])
          : [],
      );
    } catch (error) {
      // Moved aside, or the next change would write over it.
      fs.renameSync(this.file, `${this.file}.damaged`);
      this.onProblem(error);
      this.loaded = new Map();
    }
    return this.loaded;
  }
}
