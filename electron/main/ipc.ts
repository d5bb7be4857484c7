import type { BrowserWindow } from 'electron';
import { dispatch } from '../engine/dispatch.ts';
import type { Workspace } from '../engine/workspace.ts';

/** Only the window's own top frame reaches the workspace. */
export function connectIpc(window: BrowserWindow, workspace: Workspace): void {
  const { webContents } = window;
  webContents.ipc.handle('invoke', (event, method: unknown, args: unknown) =>
    event.senderFrame === webContents.mainFrame ? dispatch(workspace, method, args) : { error: 'Refused.' },
  );
  const unsubscribe = workspace.subscribe(
    (event) => !webContents.isDestroyed() && !webContents.isCrashed() && webContents.send('event', event),
  );
  window.on('closed', unsubscribe);
}
