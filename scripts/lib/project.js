/** Installs and builds, each only when its inputs have changed. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fail, npm, ROOT, runWords, tool } from './run.js';

const SOURCES = [
  'shared',
  'electron',
  'renderer',
  'cli',
  'electron.vite.config.ts',
  'package.json',
  'package-lock.json',
];

export const CLI = path.join(ROOT, 'out/main/cli.cjs');

/** @type {(entry: string) => string[]} */
function filesUnder(entry) {
  return fs.statSync(entry).isDirectory()
    ? fs.readdirSync(entry).flatMap((name) => filesUnder(path.join(entry, name)))
    : [entry];
}

/** @type {(stamp: string, inputs: string[], step: () => void) => void} */
function whenChanged(stamp, inputs, step) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap((input) => filesUnder(path.join(ROOT, input))))
    hash.update(file).update(fs.readFileSync(file));
  const digest = hash.digest('hex');
  const stampFile = path.join(ROOT, stamp);
  if (fs.existsSync(stampFile) && fs.readFileSync(stampFile, 'utf8') === digest) return;
  step();
  fs.writeFileSync(stampFile, digest);
}

/** @type {() => void} */
export function ensureInstalled() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    fail(`Tapline needs Node 20.19 or later, and this is ${process.versions.node}.`);
  whenChanged('node_modules/.installed', ['package-lock.json'], () => {
    console.error('Installing dependencies…');
    npm(['install', '--include=dev', '--no-save']);
  });
}

/** @type {() => void} */
export function ensureBuilt() {
  ensureInstalled();
  build();
}

/** @type {() => void} */
export function build() {
  whenChanged('out/.built', SOURCES, () => {
    console.error('Building…');
    runWords([...tool('electron-vite'), 'build', '--logLevel', 'warn']);
    fs.chmodSync(CLI, 0o755);
  });
}
