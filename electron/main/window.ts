import { app, BrowserWindow, nativeTheme } from 'electron';
import { bundled } from '../engine/bundled.ts';
import { APP_URL } from './scheme.ts';

export function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Tapline',
    width: 1440,
    height: 860,
    minWidth: 900,
    minHeight: 560,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0f1115' : '#ffffff',
    // The spelling checker would download dictionaries.
    webPreferences: {
      preload: bundled('../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => event.url !== webContents.getURL() && event.preventDefault());
  webContents.session.setPermissionRequestHandler((_contents, permission, grant, { isMainFrame }) =>
    grant(isMainFrame && permission === 'clipboard-sanitized-write'),
  );
  // The engine holds all the state, so a new page picks up where the old one died.
  webContents.on(
    'render-process-gone',
    (_event, { reason }) => reason !== 'clean-exit' && reason !== 'launch-failed' && webContents.reload(),
  );
  void window.loadURL((!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || APP_URL);
  return window;
}
