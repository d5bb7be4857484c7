import { type BrowserWindow, Menu, nativeTheme, shell } from 'electron';
import type { DesktopCommandId } from '../../shared/shortcuts.ts';
import { dataFolder, ensureFolder } from '../engine/data-folder.ts';
import { type Preferences, ZOOM_STEPS } from './preferences.ts';

export type DesktopCommands = Record<DesktopCommandId, () => void>;

export function desktopCommands(window: BrowserWindow, preferences: Preferences): DesktopCommands {
  const setZoom = (zoom: number = preferences.values.zoom): void => {
    preferences.change({ zoom });
    window.webContents.setZoomFactor(zoom);
  };
  const setTheme = (theme: typeof nativeTheme.themeSource): void => {
    preferences.change({ theme });
    nativeTheme.themeSource = theme;
    Menu.getApplicationMenu()!.getMenuItemById(`${theme}Theme`)!.checked = true;
  };
  return {
    zoomIn: () => setZoom(ZOOM_STEPS.find((step) => step > preferences.values.zoom)),
    zoomOut: () => setZoom(ZOOM_STEPS.findLast((step) => step < preferences.values.zoom)),
    zoomReset: () => setZoom(1),
    systemTheme: () => setTheme('system'),
    lightTheme: () => setTheme('light'),
    darkTheme: () => setTheme('dark'),
    showFolder: () => void shell.openPath(ensureFolder(dataFolder('captures'))),
  };
}
