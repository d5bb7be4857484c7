import type { BrowserWindow } from 'electron';
import { dispatcherFor } from '../engine/dispatch.ts';
import type { Workspace } from '../engine/workspace.ts';

/** Only the window's own top frame reaches the workspace. */
export function connectIpc(window: BrowserWindow, workspace: Workspace): void {
  const dispatch = dispatcherFor(workspace);
  const { webContents } = window;
  webContents.ipc.handle('invoke', (event, method: unknown, args: unknown) =>
    event.senderFrame === webContents.mainFrame ? dispatch(method, args) : { error: 'Refused.' },
  );
  const unsubscribe = workspace.subscribe(
    (event) => !webContents.isDestroyed() && !webContents.isCrashed() && webContents.send('event', event),
  );
  window.on('closed', unsubscribe);
}
