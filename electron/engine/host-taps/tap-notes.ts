/** What an undo cannot tell from a tapped entry. A config holds secrets, so none of its values are kept. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { launchFieldsOf } from '../../../shared/hosts/tapped-entry.ts';
import { asObject, asString, type JsonObject } from '../../../shared/json/value.ts';
import { dataFolder, filesIn, readJson, writeJson } from '../data-folder.ts';

const NOTE = '.origin.json';

/** Where release 0.1.0 kept a copy of the whole config, one for each tapped entry. */
export function oldCopyOf(file: string, at: string[]): string {
  const key = createHash('sha256')
    .update(JSON.stringify([fs.realpathSync(file), at]))
    .digest('hex');
  return dataFolder('backups', `${key.slice(0, 12)}-${path.basename(file)}`);
}

function readNote(note: string): JsonObject {
  try {
    return asObject(readJson(note));
  } catch {
    return {};
  }
}

/** Of the entry, only whether `args` and `env` were absent, null or there. */
export function keepNote(file: string, at: string[], entry: JsonObject): void {
  const { args, env } = launchFieldsOf(entry);
  dropNote(file, at);
  writeJson(oldCopyOf(file, at) + NOTE, { file, shape: { args: args && [], env: env && {} } });
}

export const notedShape = (file: string, at: string[]): JsonObject =>
  asObject(readNote(oldCopyOf(file, at) + NOTE).shape);

export function dropNote(file: string, at: string[]): void {
  for (const ending of ['', NOTE]) fs.rmSync(oldCopyOf(file, at) + ending, { force: true });
}

/** So that a tap can be undone in a file that Tapline would not find by itself. */
export function tappedFiles(): string[] {
  return filesIn(dataFolder('backups'), NOTE)
    .map((note) => asString(readNote(note).file) ?? '')
    .filter((file) => fs.existsSync(file));
}
