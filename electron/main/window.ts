import { app, BrowserWindow, nativeTheme, screen } from 'electron';
import { bundled } from '../engine/bundled.ts';
import { placeOnScreen } from './placement.ts';
import type { Preferences } from './preferences.ts';
import { APP_URL } from './scheme.ts';
import { offerTextMenu } from './text-menu.ts';

function rememberPlace(window: BrowserWindow, preferences: Preferences): void {
  const note = (): void => {
    if (!window.isMinimized() && !window.isFullScreen())
      preferences.change({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() });
  };
  window.on('resize', note).on('move', note).on('maximize', note).on('unmaximize', note);
  window.on('close', () => preferences.save());
}

export function createWindow(preferences: Preferences): BrowserWindow {
  const { bounds, isMaximized, theme } = preferences.values;
  const areas = [screen.getPrimaryDisplay(), ...screen.getAllDisplays()].map(({ workArea }) => workArea);
  nativeTheme.themeSource = theme;
  const window = new BrowserWindow({
    title: 'Tapline',
    ...placeOnScreen(bounds, areas),
    minWidth: 900,
    minHeight: 560,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0f1115' : '#ffffff',
    // The spelling checker would download dictionaries.
    webPreferences: {
      preload: bundled('../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (isMaximized) window.maximize();
  rememberPlace(window, preferences);
  offerTextMenu(window);
  const { webContents } = window;
  webContents.on('did-navigate', () => webContents.setZoomFactor(preferences.values.zoom));
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => event.url !== webContents.getURL() && event.preventDefault());
  webContents.session.setPermissionRequestHandler((_contents, permission, grant, { isMainFrame }) =>
    grant(isMainFrame && permission === 'clipboard-sanitized-write'),
  );
  // The engine holds all the state, so a new page picks up where the old one died.
  webContents.on('render-process-gone', (_event, { reason }) => {
    // Chromium ends the whole app if a page is loaded while it is still telling of the old one's death.
    if (reason !== 'clean-exit' && reason !== 'launch-failed')
      setTimeout(() => window.isDestroyed() || webContents.reload());
  });
  void window.loadURL((!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || APP_URL);
  return window;
}
