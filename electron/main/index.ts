/** Electron's entry: the app's life cycle, around one workspace and one window. */
import os from 'node:os';
import path from 'node:path';
import { app, dialog, Menu, shell } from 'electron';
import { parseOpenRequest, splitAtCommand } from '../engine/arguments.ts';
import { dataFolder, ensureFolder } from '../engine/data-folder.ts';
import { reasonOf } from '../engine/failure.ts';
import { loginPath } from '../engine/process/login-path.ts';
import { Workspace } from '../engine/workspace.ts';
import { desktopCommands } from './desktop-commands.ts';
import { connectIpc } from './ipc.ts';
import { keychain } from './keychain.ts';
import { installMenu } from './menu.ts';
import { Preferences } from './preferences.ts';
import { registerScheme, serveRenderer } from './scheme.ts';
import { createWindow } from './window.ts';

interface Launch {
  argv: string[];
  cwd: string;
}

function ownArguments(): string[] {
  const argv = process.argv.slice(1);
  // Unpackaged, the first word that is not a switch is the app's folder.
  return process.defaultApp
    ? argv.toSpliced(
        argv.findIndex((word) => !word.startsWith('-')),
        1,
      )
    : argv;
}

async function pickFile(kind: 'capture' | 'any'): Promise<string | undefined> {
  const filters = [
    { name: 'Captures and logs', extensions: ['tapline', 'har', 'json', 'jsonl', 'ndjson', 'log', 'txt'] },
    { name: 'Tapline captures', extensions: ['tapline'] },
    { name: 'All files', extensions: ['*'] },
  ];
  return (
    await dialog.showOpenDialog({
      properties: ['openFile', 'showHiddenFiles'],
      filters: kind === 'capture' ? filters : [],
    })
  ).filePaths[0];
}

async function pickSavePath(defaultPath: string): Promise<string | undefined> {
  const { canceled, filePath } = await dialog.showSaveDialog({
    defaultPath,
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  return canceled ? undefined : filePath;
}

async function run(first: Launch): Promise<void> {
  const fromTerminal = process.env.TERM !== undefined;
  if (!fromTerminal) void loginPath();
  const inBrowser = splitAtCommand(first.argv).own.includes('--browser');
  // A desktop starts apps in the root folder, which is of no use to a server.
  const defaultFolder = path.dirname(first.cwd) === first.cwd ? os.homedir() : first.cwd;
  const workspace = new Workspace({
    keychain,
    pickFile: inBrowser ? undefined : pickFile,
    pickSavePath: inBrowser ? undefined : pickSavePath,
    openLink: (url) => shell.openExternal(url),
    fromTerminal,
    defaultFolder,
  });
  const open = ({ argv, cwd }: Launch): void => workspace.open(() => parseOpenRequest(argv, cwd));

  app.on('will-quit', (event) => {
    event.preventDefault();
    void workspace.shutdown().finally(() => app.exit());
  });
  app.on('window-all-closed', () => app.quit());
  app.on('open-file', (event, file) => {
    event.preventDefault();
    open({ argv: [file], cwd: first.cwd });
  });

  await app.whenReady();
  open(first);
  if (inBrowser) {
    const { serveToBrowser } = await import('../engine/browser/server.ts');
    process.stdout.write(`Tapline is at ${await serveToBrowser(workspace)}\n`);
    return;
  }
  serveRenderer();
  const preferences = new Preferences();
  const window = createWindow(preferences);
  const commands = desktopCommands(window, preferences);
  installMenu(commands, (id) => workspace.emit({ type: 'command', id }));
  connectIpc(window, workspace, commands);
  app.on('second-instance', (_event, _argv, _cwd, second) => {
    open(second as Launch);
    if (window.isMinimized()) window.restore();
    window.focus();
  });
}

function start(): void {
  try {
    app.setPath('userData', ensureFolder(dataFolder('window')));
  } catch (error) {
    const cure = 'Make it writable, or set TAPLINE_HOME to another folder.';
    dialog.showErrorBox('Tapline cannot use its data folder', `${dataFolder()}: ${reasonOf(error)}\n${cure}`);
    return app.exit(2);
  }
  // Building Electron's default menu would only delay the window.
  Menu.setApplicationMenu(null);
  registerScheme();
  const launch: Launch = { argv: ownArguments(), cwd: process.cwd() };
  if (app.requestSingleInstanceLock(launch)) void run(launch);
  // The first instance has the arguments by now, and this one has nothing to wind down.
  else app.exit();
}

start();
