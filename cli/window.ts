/** Finds Electron, and runs the window on it. */
import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { bundled } from '../electron/engine/bundled.ts';
import { warn } from './output.ts';

/** Finds the program the way that its package does, which would print to stdout as it downloads. */
export function findElectron(): string | undefined {
  if (process.versions.electron) return process.execPath;
  try {
    const folder = path.dirname(createRequire(bundled('cli.cjs')).resolve('electron'));
    const pathFile = path.join(folder, 'path.txt');
    const given = process.env.ELECTRON_OVERRIDE_DIST_PATH;
    if (!given && !fs.existsSync(pathFile)) {
      warn('Downloading Electron for the window. This happens once.');
      spawnSync(process.execPath, [path.join(folder, 'install.js')], { stdio: 'ignore' });
    }
    const name = fs.existsSync(pathFile) ? fs.readFileSync(pathFile, 'utf8') : 'electron';
    return fs.realpathSync(path.join(given || path.join(folder, 'dist'), name));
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
