/** Works out exactly what to start: the file, the folder and each variable, with where it came from. */
import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import type { Evidence } from '../../../shared/capture/record.ts';
import type { StdioTarget } from '../../../shared/servers/settings.ts';
import { Failure } from '../failure.ts';
import { loginPath } from './login-path.ts';

export interface LaunchPlan {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  pathSource: 'configured' | 'inherited' | 'login shell';
  configured: string[];
  inheritsAll: boolean;
}

const WINDOWS = process.platform === 'win32';

/** What hosts built on the official SDK pass on. */
const HOST_VARIABLES = WINDOWS
  ? /^(?:(?:LOCAL)?APPDATA|COMSPEC|HOME(?:DRIVE|PATH)|PATHEXT|PROCESSOR_ARCHITECTURE|PROGRAM(?:DATA|FILES|FILES\(X86\)|W6432)|SYSTEM(?:DRIVE|ROOT)|TEMP|USER(?:NAME|PROFILE)|WINDIR)$/i
  : /^(?:HOME|LOGNAME|SHELL|TERM|USER)$/;

const isPathName = (name: string): boolean => (WINDOWS ? name.toUpperCase() : name) === 'PATH';
const foldersOf = (...paths: (string | undefined)[]): string[] => [
  ...new Set(paths.flatMap((list) => list?.split(path.delimiter) ?? []).filter(Boolean)),
];
const hasFolder = (command: string): boolean => path.basename(command) !== command;

function locate(target: StdioTarget, folders: string[]): string | null {
  const { command, cwd } = target;
  const searched = folders.map((folder) => path.resolve(cwd, folder)).join(path.delimiter);
  return which.sync(hasFolder(command) ? path.resolve(cwd, command) : command, {
    path: searched || path.delimiter,
    nothrow: true,
  });
}

function notFound(target: StdioTarget, folders: string[]): Failure {
  const { command, cwd } = target;
  const folder: Evidence = ['Folder', cwd];
  const unsplit = /\s/.test(command) ? ' It holds a space: give the command and each argument as separate words.' : '';
  if (!hasFolder(command)) {
    return new Failure('launch', `Could not launch ${command}: the command was not found on PATH (ENOENT).${unsplit}`, [
      folder,
      ['Searched', folders.join('\n')],
    ]);
  }
  const file = path.resolve(cwd, command);
  const found = fs.statSync(file, { throwIfNoEntry: false });
  if (!found)
    return new Failure('launch', `Could not launch ${file}: the file was not found (ENOENT).${unsplit}`, [folder]);
  const reason = found.isDirectory() ? 'it is a folder' : 'the file is not executable (EACCES)';
  return new Failure('launch', `Could not launch ${file}: ${reason}.`, [folder]);
}

/**
 * A terminal's own PATH comes first, since it may hold an active virtual environment, and asking the
 * login shell is slow. An app started from a desktop has a bare PATH, so there the login shell leads.
 */
export async function planLaunch(target: StdioTarget, fromTerminal: boolean): Promise<LaunchPlan> {
  if (!fs.existsSync(target.cwd) || !fs.statSync(target.cwd).isDirectory()) {
    throw new Failure('launch', `Could not launch ${target.command}: the working folder ${target.cwd} does not exist.`);
  }
  const configuredPath = Object.entries(target.env).find(([name]) => isPathName(name))?.[1];
  let pathSource: LaunchPlan['pathSource'] = configuredPath === undefined ? 'inherited' : 'configured';
  let folders = foldersOf(configuredPath ?? process.env.PATH);
  let file = locate(target, folders);
  if (pathSource === 'inherited' && (!fromTerminal || (!file && !hasFolder(target.command)))) {
    const login = await loginPath();
    if (login) {
      pathSource = 'login shell';
      folders = foldersOf(login, process.env.PATH);
      file = locate(target, folders);
    }
  }
  if (!file) throw notFound(target, folders);

  const inherited = Object.entries(process.env).filter(
    ([name]) => !isPathName(name) && (target.inheritEnv || HOST_VARIABLES.test(name)),
  );
  const configured = Object.entries(target.env).filter(([name]) => !isPathName(name));
  const env = Object.fromEntries([
    ...inherited,
    ...configured,
    ['PATH', configuredPath ?? folders.join(path.delimiter)],
  ]) as Record<string, string>;
  return {
    file,
    args: target.args,
    cwd: target.cwd,
    env,
    pathSource,
    configured: Object.keys(target.env),
    inheritsAll: target.inheritEnv,
  };
}
