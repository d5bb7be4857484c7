/** Finds Electron, and runs the window on it. */
import fs from 'node:fs';
import path from 'node:path';
import spawn from 'cross-spawn';
import envPaths from 'env-paths';
import { bundled } from '../electron/engine/bundled.ts';
import manifest from '../package.json' with { type: 'json' };
import { warn } from './output.ts';

const { electron: RANGE } = manifest.devDependencies;

/** Electron is no dependency, so that an install for the command line alone stays small. A clone has its own. */
function electronPackage(): string {
  const own = bundled('../../node_modules/electron');
  if (fs.existsSync(own)) return own;
  const prefix = path.join(envPaths('tapline', { suffix: '' }).cache, `electron-${RANGE.replace('^', '')}`);
  const folder = path.join(prefix, 'node_modules/electron');
  const flags = ['--prefix', prefix, '--global=false', '--ignore-scripts', '--fetch-retries=0'];
  if (!fs.existsSync(folder)) spawn.sync('npm', ['install', `electron@${RANGE}`, ...flags], { stdio: 'ignore' });
  return folder;
}

/** Finds the program the way that its package does, which would print to stdout as it downloads. */
export function findElectron(): string | undefined {
  if (process.versions.electron) return process.execPath;
  try {
    const given = process.env.ELECTRON_OVERRIDE_DIST_PATH;
    if (given) return fs.realpathSync(path.join(given, 'electron'));
    const folder = electronPackage();
    const pathFile = path.join(folder, 'path.txt');
    if (!fs.existsSync(pathFile)) {
      warn('Downloading Electron for the window. This happens once.');
      spawn.sync(process.execPath, [path.join(folder, 'install.js')], { stdio: 'ignore' });
    }
    return fs.realpathSync(path.join(folder, 'dist', fs.readFileSync(pathFile, 'utf8')));
  } catch {
    return undefined;
  }
}

/** Gives the exit code, or undefined when Electron could not start at all. */
export function runWindow(electron: string): Promise<number | undefined> {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  // Chromium refuses to start its sandbox as root.
  const switches = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const root = bundled('../..');
  // A packaged app knows its own folder.
  const app = root.endsWith('.asar') ? [] : [root];
  const child = spawn(electron, [...switches, ...app, ...process.argv.slice(2)], { stdio: 'inherit', env });
  const startedAt = performance.now();
  let isStopping = false;
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => (isStopping = child.kill(signal)));
  return new Promise((resolve) => {
    child.on('error', () => resolve(undefined));
    child.on('exit', (code, signal) => {
      const failedAtOnce = code !== 0 && signal !== 'SIGKILL' && !isStopping && performance.now() - startedAt < 5000;
      resolve(failedAtOnce ? undefined : (code ?? 1));
    });
  });
}
