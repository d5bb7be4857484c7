/** Values that one server keeps by name, such as its drafts. They are saved a moment after each change. */
import fs from 'node:fs';
import { asObject } from '../../../shared/json/value.ts';
import { dataFolder, readJson, refuseNewer, updateJsonSoon } from '../data-folder.ts';
import { reasonOf } from '../failure.ts';

const FORMAT_VERSION = 1;
const SAVE_DELAY_MS = 300;

type Change<T> = (value: T | undefined) => T;

export class KeptValues<T> {
  private readonly file: string;
  private loaded: Map<string, T> | undefined;
  /** Done again on what the file holds when it is saved, since another Tapline may have written it. */
  private unsaved: { name: string; change: Change<T> }[] = [];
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
    this.unsaved = this.unsaved.filter((earlier) => earlier.name !== name);
    this.update(name, () => value);
  }

  update(name: string, change: Change<T>): void {
    this.load().set(name, change(this.load().get(name)));
    this.unsaved.push({ name, change });
    this.pendingSave ??= setTimeout(() => void this.save(), SAVE_DELAY_MS);
  }

  /** Settles once all that was set is on disk. What cannot be written is tried again by the next save. */
  save(): Promise<void> {
    clearTimeout(this.pendingSave);
    this.pendingSave = undefined;
    return (this.saving = this.saving.then(() => this.write()).catch(this.onProblem));
  }

  private async write(): Promise<void> {
    if (this.unsaved.length === 0) return;
    let written = new Set<unknown>();
    await updateJsonSoon(this.file, () => {
      const values = this.read();
      for (const { name, change } of this.unsaved) values.set(name, change(values.get(name)));
      written = new Set(this.unsaved);
      this.loaded = values;
      return { version: FORMAT_VERSION, [this.kind]: Object.fromEntries(values) };
    });
    this.unsaved = this.unsaved.filter((change) => !written.has(change));
  }

  private load(): Map<string, T> {
    try {
      return (this.loaded ??= this.read());
    } catch (error) {
      this.onProblem(error);
      return (this.loaded = new Map());
    }
  }

  private read(): Map<string, T> {
    let content: unknown;
    try {
      content = fs.existsSync(this.file) ? readJson(this.file) : {};
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code) throw error;
      // Moved aside, or the next change would write over it.
      fs.renameSync(this.file, `${this.file}.damaged`);
      this.onProblem(new Error(`${this.file} was damaged, and is kept as .damaged: ${reasonOf(error)}`));
    }
    refuseNewer(content, FORMAT_VERSION);
    return new Map(Object.entries(asObject(asObject(content)[this.kind])) as [string, T][]);
  }
}
