/** Where Tapline keeps things, for the window and the command line alike. Only the user can read it. */
import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import { formatBytes } from '../../shared/format.ts';
import { strictJson } from '../../shared/json/jsonc.ts';
import { asObject, tryParse } from '../../shared/json/value.ts';
import { replaceFile, replaceFileSoon } from './replace-file.ts';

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

/** `make` may read the file, which no other Tapline then writes before this one has. */
export function updateJson(file: string, make: () => unknown): void {
  ensureFolder(path.dirname(file));
  replaceFile(file, () => textOf(make()), 0o600);
}

/** For what changes often. Waiting for the disk would hold up the window. */
export async function updateJsonSoon(file: string, make: () => unknown): Promise<void> {
  ensureFolder(path.dirname(file));
  await replaceFileSoon(file, () => textOf(make()), 0o600);
}

export const writeJson = (file: string, value: unknown): void => updateJson(file, () => value);

export function refuseNewer(content: unknown, known: number): void {
  const { version } = asObject(content);
  if (typeof version === 'number' && version > known)
    throw new Error(`it is in format ${version}, from a newer Tapline.`);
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
