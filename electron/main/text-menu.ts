import { type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';

/** For text fields and selected text. A page that shows a menu of its own never gets here. */
export function offerTextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText, editFlags, x, y, menuSourceType }) => {
    if (!isEditable && !selectionText) return;
    const editing: MenuItemConstructorOptions[] = [
      { role: 'undo', enabled: editFlags.canUndo },
      { role: 'redo', enabled: editFlags.canRedo },
      { type: 'separator' },
      { role: 'cut', enabled: editFlags.canCut },
      { role: 'copy', enabled: editFlags.canCopy },
      { role: 'paste', enabled: editFlags.canPaste },
      { role: 'selectAll', enabled: editFlags.canSelectAll },
    ];
    const place = menuSourceType === 'keyboard' ? { x, y } : {};
    Menu.buildFromTemplate(isEditable ? editing : [{ role: 'copy' }]).popup({ window, ...place });
  });
}
