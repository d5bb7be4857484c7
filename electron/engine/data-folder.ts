/** Where Tapline keeps things, for the window and the command line alike. Only the user can read it. */
import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import writeFileAtomic from 'write-file-atomic';
import { formatBytes } from '../../shared/format.ts';
import { strictJson } from '../../shared/json/jsonc.ts';
import { tryParse } from '../../shared/json/value.ts';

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

const textOf = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;

/** For what changes often. Waiting for the disk would hold up the window. */
export async function writeJsonSoon(file: string, value: unknown): Promise<void> {
  ensureFolder(path.dirname(file));
  await writeFileAtomic(file, textOf(value), { mode: 0o600 });
}

export function writeJson(file: string, value: unknown): void {
  ensureFolder(path.dirname(file));
  writeFileAtomic.sync(file, textOf(value), { mode: 0o600 });
}

const MAX_TEXT_BYTES = 50_000_000;

/** A byte order mark is dropped. */
export function readText(file: string): string {
  const stat = fs.statSync(file);
  if (stat.size > MAX_TEXT_BYTES || (!stat.isFile() && !stat.isDirectory()))
    throw new Error(`it is not an ordinary file of up to ${formatBytes(MAX_TEXT_BYTES)}`);
  return new TextDecoder().decode(fs.readFileSync(file));
}

/** People edit these files, and leave comments and trailing commas in them. */
export function readJson(file: string): unknown {
  const text = readText(file);
  return tryParse(text) ?? JSON.parse(strictJson(text));
}
