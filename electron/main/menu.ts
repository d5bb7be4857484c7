import { Menu, type MenuItemConstructorOptions, shell } from 'electron';
import { dataFolder, ensureFolder } from '../engine/data-folder.ts';

export function installMenu(openCapture: () => void): void {
  const isMac = process.platform === 'darwin';
  const file: MenuItemConstructorOptions[] = [
    { label: 'Open Capture or Log…', accelerator: 'CmdOrCtrl+O', click: openCapture },
    { label: 'Show Captures Folder', click: () => void shell.openPath(ensureFolder(dataFolder('captures'))) },
    { type: 'separator' },
    { role: isMac ? 'close' : 'quit' },
  ];
  const menus: MenuItemConstructorOptions[] = [
    { label: 'File', submenu: file },
    { role: 'editMenu' },
    { role: 'viewMenu' },
    { role: 'windowMenu' },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...menus] : menus));
}
