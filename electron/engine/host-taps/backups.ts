/** A config as it was before a tap. It may hold secrets, so it is kept out of any project, and only until the undo. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { asObject, asString } from '../../../shared/json/value.ts';
import { dataFolder, ensureFolder, filesIn, readJson, writeJson } from '../data-folder.ts';
import { replaceFile } from '../replace-file.ts';

const ORIGIN = '.origin.json';

/** One for each tapped entry. */
export function backupOf(file: string, at: string[]): string {
  const key = createHash('sha256')
    .update(JSON.stringify([fs.realpathSync(file), at]))
    .digest('hex');
  return dataFolder('backups', `${key.slice(0, 12)}-${path.basename(file)}`);
}

export function keepBackup(file: string, at: string[], text: string): void {
  const backup = backupOf(file, at);
  ensureFolder(path.dirname(backup));
  replaceFile(backup, () => text, 0o600);
  writeJson(backup + ORIGIN, { file });
}

export function dropBackup(file: string, at: string[]): void {
  for (const ending of ['', ORIGIN]) fs.rmSync(backupOf(file, at) + ending, { force: true });
}

/** So that a tap can be undone in a file that Tapline would not find by itself. */
export function tappedFiles(): string[] {
  const originOf = (note: string): string[] => {
    try {
      return [asString(asObject(readJson(note)).file) ?? ''];
    } catch {
      return [];
    }
  };
  return filesIn(dataFolder('backups'), ORIGIN)
    .flatMap(originOf)
    .filter((file) => fs.existsSync(file));
}
