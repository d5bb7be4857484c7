/** For a Tapline that was installed, which Playwright cannot launch itself: it is driven over the page's debugging port. */
import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { expect, test as base } from './cli.ts';
import { Ui } from './window.ts';

export const ROOT_SWITCHES = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export const test = base.extend<{ attach(words: string[], options?: SpawnOptions): Promise<Ui> }>({
  attach: async ({ home, scratch }, use) => {
    const endings: (() => Promise<unknown>)[] = [];
    await use(async ([command, ...args], options) => {
      const env = { ...process.env, TERM: 'xterm', TAPLINE_HOME: home, ...options?.env };
      const child = spawn(command!, args, { cwd: scratch, stdio: 'ignore', ...options, env });
      const exited = once(child, 'exit');
      endings.push(() => (child.kill(), exited));
      const portFile = path.join(home, 'window/DevToolsActivePort');
      await expect.poll(() => fs.existsSync(portFile) && fs.readFileSync(portFile, 'utf8')).toMatch(/^\d+\n/);
      const browser = await chromium.connectOverCDP(`http://127.0.0.1:${parseInt(fs.readFileSync(portFile, 'utf8'))}`);
      const [context] = browser.contexts();
      return new Ui(context!.pages()[0] ?? (await context!.waitForEvent('page')));
    });
    for (const end of endings) await end();
  },
});

export { expect };
