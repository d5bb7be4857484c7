/** Where Tapline keeps things, for the window and the command line alike. Only the user can read it. */
import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import stripJsonComments from 'strip-json-comments';
import writeFileAtomic from 'write-file-atomic';

export function dataFolder(...parts: string[]): string {
  return path.resolve(process.env.TAPLINE_HOME || envPaths('tapline', { suffix: '' }).data, ...parts);
}

export function ensureFolder(folder: string): string {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

export function filesIn(folder: string, extension: string): string[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(extension)).map((name) => path.join(folder, name));
}

export function writeJson(file: string, value: unknown): void {
  ensureFolder(path.dirname(file));
  writeFileAtomic.sync(file, `${JSON.stringify(value, undefined, 2)}\n`, { mode: 0o600 });
}

/** People edit these files, and editors add a byte order mark, comments and trailing commas. */
export function readJson(file: string): unknown {
  const text = new TextDecoder().decode(fs.readFileSync(file));
  return JSON.parse(stripJsonComments(text, { trailingCommas: true }));
}
