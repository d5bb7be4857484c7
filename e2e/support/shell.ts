import fs from 'node:fs';
import path from 'node:path';
import type { AppWindow } from './window.ts';

/** Saved servers that never run, and captures of an hour each before the last. */
export function fillHome(home: string, servers: number, captures: number) {
  for (const folder of ['servers', 'captures']) fs.mkdirSync(path.join(home, folder), { recursive: true });
  const target = { transport: 'stdio', command: 'node', args: [], env: {}, cwd: home, inheritEnv: false };
  for (let n = 1; n <= servers; n++) {
    const settings = { name: `server-${n}`, target, protocol: 'auto', timeoutSeconds: 60 };
    fs.writeFileSync(path.join(home, 'servers', `a${100 + n}.json`), JSON.stringify({ version: 1, settings }));
  }
  for (let n = 1; n <= captures; n++) {
    const header = { tapline: 1, started: new Date(Date.now() - n * 3_600_000).toISOString(), name: `run-${n}` };
    fs.writeFileSync(path.join(home, 'captures', `run-${n}.tapline`), `${JSON.stringify(header)}\n`);
  }
}

export const isEnabled = ({ app }: AppWindow, id: string) =>
  app.evaluate(({ Menu }, one) => Menu.getApplicationMenu()!.getMenuItemById(one)!.enabled, id);

export const chooseInMenu = ({ app }: AppWindow, id: string) =>
  app.evaluate(({ Menu }, one) => Menu.getApplicationMenu()!.getMenuItemById(one)!.click(), id);

/** Unlike Playwright's keys, these go on to the native menu if the page leaves them. */
export const pressNatively = ({ app }: AppWindow, keyCode: string) =>
  app.evaluate(({ BrowserWindow }, key) => {
    const modifiers = [process.platform === 'darwin' ? ('meta' as const) : ('control' as const)];
    for (const type of ['keyDown', 'keyUp'] as const)
      BrowserWindow.getAllWindows()[0]!.webContents.sendInputEvent({ type, keyCode: key, modifiers });
  }, keyCode);

export const windowFacts = ({ app }: AppWindow) =>
  app.evaluate(({ BrowserWindow, nativeTheme }) => {
    const window = BrowserWindow.getAllWindows()[0]!;
    return { ...window.getBounds(), zoom: window.webContents.getZoomFactor(), theme: nativeTheme.themeSource };
  });
