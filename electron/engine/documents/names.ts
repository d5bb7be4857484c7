/** The names that users give to captures. A file keeps its path, since histories, recorders and taps hold on to that. */
import fs from 'node:fs';
import { parseRecord } from '../../../shared/capture/record.ts';
import { asObject, asString, type JsonObject } from '../../../shared/json/value.ts';
import type { LineFile } from '../capture/line-file.ts';
import { dataFolder, readJson, updateJson } from '../data-folder.ts';
import { reasonOf } from '../failure.ts';

const TAIL_BYTES = 65_536;

/** The name that came with a file. Listing captures cannot afford to read further back. */
export function nameAtEnd(file: LineFile): string | undefined {
  const tail = file.read({ offset: Math.max(0, file.stat().size - TAIL_BYTES), length: TAIL_BYTES });
  if (!tail.includes('"rename"')) return undefined;
  const records = tail.toString().split('\n').map(parseRecord);
  return records.findLast((record) => record?.event === 'rename')?.raw || undefined;
}

/** Kept in the data folder too, for a file that is read-only or still growing. */
export class GivenNames {
  private readonly file = dataFolder('capture-names.json');
  private byPath: JsonObject = {};

  constructor() {
    try {
      this.byPath = this.read();
    } catch {
      // The next rename says what is wrong.
    }
  }

  /** `started` tells a capture from a later one at the same path. */
  get(path: string, started: string | undefined): string | undefined {
    const given = asObject(this.byPath[path]);
    return given.started === started ? asString(given.name) : undefined;
  }

  set(path: string, started: string | undefined, name: string): void {
    this.write(path, { name, started });
  }

  forget(path: string): void {
    if (path in this.byPath) this.write(path, undefined);
  }

  private read(): JsonObject {
    try {
      return fs.existsSync(this.file) ? asObject(readJson(this.file)) : {};
    } catch (error) {
      throw new Error(`Could not read ${this.file}: ${reasonOf(error)}. Mend or delete it.`, { cause: error });
    }
  }

  /** Another window may have written since. */
  private write(path: string, given: JsonObject | undefined): void {
    updateJson(this.file, () => (this.byPath = { ...this.read(), [path]: given }));
  }
}
