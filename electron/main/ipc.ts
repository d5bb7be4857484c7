import type { BrowserWindow } from 'electron';
import { DESKTOP_COMMANDS, idsOf } from '../../shared/shortcuts.ts';
import { dispatcherFor } from '../engine/dispatch.ts';
import type { Workspace } from '../engine/workspace.ts';
import type { DesktopCommands } from './desktop-commands.ts';
import { enableInMenu } from './menu.ts';

/** Only the window's own top frame reaches the workspace. */
export function connectIpc(window: BrowserWindow, workspace: Workspace, commands: DesktopCommands): void {
  const dispatch = dispatcherFor(workspace);
  const { webContents } = window;
  webContents.ipc.handle('invoke', (event, method: unknown, args: unknown) =>
    event.senderFrame === webContents.mainFrame ? dispatch(method, args) : { error: 'Refused.' },
  );
  const on = (channel: string, listener: (value: unknown) => void): void =>
    void webContents.ipc.on(channel, (event, value) => event.senderFrame === webContents.mainFrame && listener(value));
  on('enable', (ids) => Array.isArray(ids) && enableInMenu(ids));
  on('run', (given) => {
    const id = idsOf(DESKTOP_COMMANDS).find((known) => known === given);
    if (id) commands[id]();
  });
  const unsubscribe = workspace.subscribe(
    (event) => !webContents.isDestroyed() && !webContents.isCrashed() && webContents.send('event', event),
  );
  window.on('closed', unsubscribe);
}
