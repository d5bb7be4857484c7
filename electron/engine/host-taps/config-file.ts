/** A host's config, read exactly as it is so that it can be written back. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import type { Config, ConfigEntry } from '../../../shared/hosts/read-config.ts';
import type { EntryInFile } from '../../../shared/hosts/tap-edit.ts';
import { reasonOf } from '../failure.ts';
import { replaceFile } from '../replace-file.ts';
import { loadConfig } from '../servers/configs.ts';

export class ConfigFile {
  readonly config: Config;

  private constructor(
    readonly file: string,
    readonly text: string,
    private readonly folder: string,
  ) {
    this.config = loadConfig({ file, text }, folder);
  }

  /** `from` is where a copy of the file is, to read in its place. */
  static read(file: string, folder: string, from: string = file): ConfigFile {
    // Says why a file is missing or too large.
    loadConfig({ file: from }, folder);
    const bytes = fs.readFileSync(from);
    const text = bytes.toString();
    if (!bytes.equals(Buffer.from(text))) throw new Error(`${file} is not UTF-8, so an edit would damage it.`);
    return new ConfigFile(file, text, folder);
  }

  get revision(): string {
    return createHash('sha256').update(this.text).digest('hex');
  }

  withText(text: string): ConfigFile {
    return new ConfigFile(this.file, text, this.folder);
  }

  entry(name: string): ConfigEntry {
    const entry = this.config.entries.find((one) => one.name === name);
    if (!entry) throw new Error(`${this.file} no longer has a server named ${name}.`);
    return entry;
  }

  written(name: string): EntryInFile {
    const written = this.config.written?.get(this.entry(name).name);
    if (!written) throw new Error(`${this.file} is not a file that a host starts servers from.`);
    return { ...written, text: this.text };
  }

  /** Through a link, and with the file's mode and owner. */
  replaceWith({ text }: ConfigFile): void {
    if (fs.readFileSync(this.file, 'utf8') !== this.text) throw this.changedError();
    try {
      // A rename would get past a file that was made read-only.
      fs.accessSync(this.file, fs.constants.W_OK);
      replaceFile(this.file, () => text);
    } catch (error) {
      throw new Error(`Could not write ${this.file}: ${reasonOf(error)}. It is unchanged.`, { cause: error });
    }
  }

  changedError(): Error {
    return new Error(`${this.file} has changed since it was read, so nothing was written. Look it over and try again.`);
  }
}
