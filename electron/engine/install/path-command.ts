/** Puts `tapline` on PATH, as a script that runs the command line on the app's own runtime. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { joinCommandLine } from '../../../shared/servers/command-line.ts';
import { loginPath } from '../process/login-path.ts';
import { replaceFile } from '../replace-file.ts';
import { keepRuntime, ownCommand } from './runtime.ts';

const MARK = 'Written by Tapline. Delete this file to remove the command.';
const IS_WINDOWS = process.platform === 'win32';

function launcherText(): string {
  const { command, script, env } = ownCommand();
  const settings = Object.entries(env).map((pair) => pair.join('='));
  if (!IS_WINDOWS)
    return `#!/bin/sh\n# ${MARK}\n${[...settings, 'exec', joinCommandLine([command, script]), '"$@"'].join(' ')}\n`;
  // cmd reads a script in the console's code page, so a name outside ASCII is left for it to expand.
  const local = process.env.LOCALAPPDATA!;
  const word = (file: string): string =>
    `"${file.startsWith(local) ? '%LOCALAPPDATA%' : ''}${file.replace(local, '').replaceAll('%', '%%')}"`;
  const lines = ['@echo off', `rem ${MARK}`, 'setlocal', ...settings.map((one) => `set ${one}`)];
  return [...lines, `${word(command)} ${word(script)} %*`, ''].join('\r\n');
}

/** Folders that need no administrator, the best first. */
function usualFolders(): string[] {
  if (IS_WINDOWS) return [path.join(process.env.LOCALAPPDATA!, 'Microsoft', 'WindowsApps')];
  const shared = process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : [];
  return [path.join(os.homedir(), '.local/bin'), path.join(os.homedir(), 'bin'), ...shared.filter(isWritable)];
}

function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Says what was done, and what the user still has to do. */
export async function installCommand(): Promise<string> {
  const searched = ((await loginPath()) ?? process.env.PATH ?? '')
    .split(path.delimiter)
    .map((one) => path.resolve(one));
  const usual = usualFolders();
  const folder = usual.find((one) => searched.includes(one)) ?? usual[0]!;
  const file = path.join(folder, IS_WINDOWS ? 'tapline.cmd' : 'tapline');
  const existing = fs.lstatSync(file, { throwIfNoEntry: false });
  if (existing && !(existing.isFile() && fs.readFileSync(file, 'utf8').includes(MARK)))
    throw new Error(`${file} is there already, and this app did not write it. Remove it, then try again.`);
  await keepRuntime();
  fs.mkdirSync(folder, { recursive: true });
  replaceFile(file, launcherText, 0o755);
  return searched.includes(folder)
    ? `Installed ${file}. In a new terminal, try: tapline --help`
    : `Installed ${file}, but its folder is not on your PATH. Add ${folder} to PATH in your shell's profile.`;
}
