/** Values that one server keeps by name, such as its drafts. They are saved a moment after each change. */
import fs from 'node:fs';
import { asObject } from '../../../shared/json/value.ts';
import { dataFolder, readJson, writeJson } from '../data-folder.ts';

const FORMAT_VERSION = 1;
const SAVE_DELAY_MS = 300;

export class KeptValues<T> {
  private readonly file: string;
  private loaded: Map<string, T> | undefined;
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
    this.pendingSave ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  save(): void {
    if (!this.pendingSave) return;
    clearTimeout(this.pendingSave);
    this.pendingSave = undefined;
    try {
      writeJson(this.file, { version: FORMAT_VERSION, [this.kind]: Object.fromEntries(this.load()) });
    } catch (error) {
      this.onProblem(error);
    }
  }

  delete(): void {
    clearTimeout(this.pendingSave);
    fs.rmSync(this.file, { force: true });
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
