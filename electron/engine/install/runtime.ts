/** How another program runs Tapline's command line with no PATH and no Node: on the runtime that Tapline is running on. */
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { AS_NODE, bundled } from '../bundled.ts';
import { dataFolder, ensureFolder } from '../data-folder.ts';
import { VERSION } from '../version.ts';

/**
 * An AppImage is mounted only while it runs, and its launcher needs a shell and changes PATH.
 * So the command line runs from a copy of the mount.
 */
export function runtimeCopy(): { from: string; to: string } | undefined {
  const { APPIMAGE, APPDIR } = process.env;
  const isMounted = APPIMAGE && APPDIR && process.execPath.startsWith(path.join(APPDIR, path.sep));
  return isMounted ? { from: APPDIR, to: dataFolder('runtime', VERSION) } : undefined;
}

export async function keepRuntime(): Promise<void> {
  const copy = runtimeCopy();
  if (!copy || fs.existsSync(copy.to)) return;
  const partial = fs.mkdtempSync(path.join(ensureFolder(path.dirname(copy.to)), 'partial-'));
  // Electron's own fs would take app.asar for a folder.
  const run = promisify(execFile);
  try {
    await run('cp', ['-RP', `${copy.from}/.`, partial]);
    fs.renameSync(partial, copy.to);
  } finally {
    await run('rm', ['-rf', partial]);
  }
}

function lasting(file: string): string {
  if (file.includes('/AppTranslocation/'))
    throw new Error('macOS is running Tapline from a temporary place. Move it to Applications, and open it again.');
  const copy = runtimeCopy();
  return copy ? path.join(copy.to, path.relative(copy.from, file)) : file;
}

export function ownCommand(): { command: string; script: string; env: Record<string, string> } {
  return {
    command: lasting(process.execPath),
    script: lasting(bundled('cli.cjs')),
    env: { ...AS_NODE },
  };
}
