/** `tapline` with no command: the window, or the same UI in a browser where there can be no window. */
import fs from 'node:fs';
import type { Command } from 'commander';
import { type OpenRequest, resolveOpenRequest } from '../electron/engine/arguments.ts';
import { UsageError } from '../electron/engine/failure.ts';
import type { TargetFlags } from '../electron/engine/target-flags.ts';
import { needsImport } from '../electron/engine/transfer/needs-import.ts';
import { EXIT, exit, print, warn } from './output.ts';
import { onStopSignal } from './signals.ts';
import { findElectron, runWindow } from './window.ts';

async function serve(request: OpenRequest | undefined): Promise<void> {
  const [{ Workspace }, { serveToBrowser }] = await Promise.all([
    import('../electron/engine/workspace.ts'),
    import('../electron/engine/browser/server.ts'),
  ]);
  const workspace = new Workspace({ fromTerminal: true, defaultFolder: process.cwd() });
  workspace.open(async () => request);
  onStopSignal(() => void workspace.shutdown().then(() => exit(EXIT.fine)));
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
  const electron = hasDisplay ? findElectron() : undefined;
  const code = electron ? await runWindow(electron) : undefined;
  if (code !== undefined) return exit(code);
  const whyNoElectron = electron
    ? 'Electron could not start'
    : 'Electron is not installed, and could not be downloaded';
  const reason = hasDisplay ? whyNoElectron : 'There is no display';
  warn(`${reason}, so the same UI is served to your browser (--browser).`);
  return serve(request);
}
