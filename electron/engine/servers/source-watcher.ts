/** Watches a server's source files. Data and logs are left out, or a server that writes them would restart for ever. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Target } from '../../../shared/servers/settings.ts';
import { reasonOf } from '../failure.ts';

const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|jar|cs|rb|php|swift|sh|toml)$|^\.env|^package\.json$/;
const SKIPPED_FOLDER = /^(?:node_modules|__pycache__|venv|site-packages|target|vendor|\..+)$/;
/** An editor saves in several steps, and a compiler writes many files. */
const SETTLE_MS = 200;
const MAX_DEPTH = 10;

/** The folder of the script that the command runs, or else the working folder. */
export function suggestWatchPaths(target: Target): string[] {
  if (target.transport === 'http') return [];
  const script = [target.command, ...target.args]
    .map((word) => path.resolve(target.cwd, word))
    .find((file) => SOURCE.test(path.basename(file)) && fs.existsSync(file));
  const folder = script ? path.dirname(script) : target.cwd;
  if (!isTooWide(folder)) return [folder];
  return script ? [script] : [];
}

const isTooWide = (folder: string): boolean => !path.relative(folder, os.homedir()).startsWith('..');

export function checkWatchPaths(paths: string[]): void {
  for (const one of paths) {
    if (!fs.existsSync(one)) throw new Error(`Could not watch ${one}: there is no such file or folder.`);
    if (isTooWide(one)) throw new Error(`${one} is too much to watch. Name the folder of the server's source.`);
  }
}

/** Returns the function that stops it. A file that is named itself is watched whatever its kind. */
export function watchSources(
  paths: string[],
  onChange: (file: string) => void,
  onProblem: (text: string) => void,
): () => void {
  let settle: NodeJS.Timeout | undefined;
  const ignored = (file: string, stats?: fs.Stats): boolean =>
    stats !== undefined &&
    !paths.includes(path.normalize(file)) &&
    (stats.isDirectory() ? SKIPPED_FOLDER.test(path.basename(file)) : !SOURCE.test(path.basename(file)));
  const watcher = import('chokidar').then(({ watch }) =>
    watch(paths, { ignored, ignoreInitial: true, depth: MAX_DEPTH, followSymlinks: false })
      .on('error', (error) => onProblem(`Could not watch for changes: ${reasonOf(error)}`))
      .on('all', (event, file) => {
        if (event.endsWith('Dir')) return;
        clearTimeout(settle);
        settle = setTimeout(onChange, SETTLE_MS, file);
      }),
  );
  return () => {
    clearTimeout(settle);
    void watcher.then((open) => open.close());
  };
}
