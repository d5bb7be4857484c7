/** These scripts run before anything is installed, so they are plain JavaScript on Node's own modules. */
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** Downloads that outlive a checkout. */
export const CACHE = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'tapline');
export const IS_ROOT_USER = process.getuid?.() === 0;

/** @type {(message: string) => never} */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @type {(command: string, args: string[], options?: import('node:child_process').SpawnSyncOptions) => boolean} */
export function succeeds(command, args, options = {}) {
  return spawnSync(command, args, { cwd: ROOT, stdio: 'inherit', ...options }).status === 0;
}

/** @type {(command: string, args: string[], options?: import('node:child_process').SpawnSyncOptions) => void} */
export function run(command, args, options) {
  if (!succeeds(command, args, options)) fail(`Failed: ${[command, ...args].join(' ')}`);
}

/** @type {(command: string) => boolean} */
export function isOnPath(command) {
  return (process.env.PATH ?? '').split(path.delimiter).some((folder) => fs.existsSync(path.join(folder, command)));
}

/**
 * The command line that runs an installed package's program, with no shell on any system.
 * @type {(name: string, program?: string) => [string, string]}
 */
export function tool(name, program = name) {
  const folder = path.join(ROOT, 'node_modules', name);
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  return [process.execPath, path.join(folder, typeof bin === 'string' ? bin : bin[program])];
}

/** @type {(words: string[], options?: import('node:child_process').SpawnSyncOptions) => void} */
export function runWords([command = '', ...args], options) {
  run(command, args, options);
}

/** @type {(args: string[], cwd?: string) => void} */
export function npm(args, cwd = ROOT) {
  const script = process.env.npm_execpath;
  runWords(
    [
      ...(script?.endsWith('npm-cli.js') ? [process.execPath, script] : ['npm']),
      ...args,
      '--no-audit',
      '--no-fund',
      '--loglevel=error',
    ],
    { cwd },
  );
}

/**
 * npm puts its packages' programs on PATH. A server must not find what it would lack in a host.
 * @type {() => void}
 */
export function dropNpmPath() {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  process.env.PATH = folders
    .slice(folders.findLastIndex((folder) => folder.endsWith('node-gyp-bin')) + 1)
    .join(path.delimiter);
}
