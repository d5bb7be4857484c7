/** `tapline` with no command: the window, or the same UI in a browser where there can be no window. */
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Command } from 'commander';
import { type OpenRequest, resolveOpenRequest } from '../electron/engine/arguments.ts';
import { bundled } from '../electron/engine/bundled.ts';
import { UsageError } from '../electron/engine/failure.ts';
import type { TargetFlags } from '../electron/engine/target-flags.ts';
import { needsImport } from '../electron/engine/transfer/needs-import.ts';
import { EXIT, exit, print, warn } from './output.ts';

/** Finds Electron's program the way its package does, but without starting a download. */
function findElectron(): string | undefined {
  try {
    const folder = path.dirname(createRequire(bundled('cli.cjs')).resolve('electron'));
    const pathFile = path.join(folder, 'path.txt');
    const name = fs.existsSync(pathFile) ? fs.readFileSync(pathFile, 'utf8') : 'electron';
    return fs.realpathSync(path.join(process.env.ELECTRON_OVERRIDE_DIST_PATH || path.join(folder, 'dist'), name));
  } catch {
    return undefined;
  }
}

/** Gives the exit code, or undefined when Electron could not start at all. */
function runWindow(electron: string): Promise<number | undefined> {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  // Chromium refuses to start its sandbox as root.
  const switches = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const child = spawn(electron, [...switches, bundled('../..'), ...process.argv.slice(2)], { stdio: 'inherit', env });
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

async function serve(request: OpenRequest | undefined): Promise<void> {
  const [{ Workspace }, { serveToBrowser }] = await Promise.all([
    import('../electron/engine/workspace.ts'),
    import('../electron/engine/browser/server.ts'),
  ]);
  const workspace = new Workspace({ fromTerminal: true, defaultFolder: process.cwd() });
  workspace.open(async () => request);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => void workspace.shutdown().then(() => exit(EXIT.fine)));
  print(`Tapline is at ${await serveToBrowser(workspace)}`);
  warn('Anyone with that address can run commands as you, so keep it to yourself. Ctrl+C stops.');
}

export async function open(
  file: string | undefined,
  flags: TargetFlags & { browser?: boolean },
  words: string[],
  program: Command,
): Promise<void> {
  if (file !== undefined && /^[a-z]+$/.test(file) && !fs.existsSync(file)) {
    throw new UsageError(
      `${file} is neither a command nor a file. The commands are ${program.commands.map((command) => command.name()).join(', ')}.`,
    );
  }
  const request = await resolveOpenRequest(file, flags, words, process.cwd());
  if (request && 'file' in request && needsImport(request.file))
    (await import('../electron/engine/transfer/import/recognise.ts')).checkImportable(request.file);
  if (flags.browser) return serve(request);

  const hasDisplay = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  const electron = findElectron();
  const code = hasDisplay && electron ? await runWindow(electron) : undefined;
  if (code !== undefined) return exit(code);
  const reason = !hasDisplay
    ? 'There is no display'
    : electron
      ? 'Electron could not start'
      : 'Electron is not installed';
  warn(`${reason}, so the same UI is served to your browser (--browser).`);
  return serve(request);
}
