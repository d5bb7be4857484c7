import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { _electron, test as base, type ElectronApplication, expect, type Page } from '@playwright/test';
import { joinCommandLine } from '../../shared/servers/command-line.ts';
import { ROOT } from './servers.ts';

/** Tapline's UI, driven by roles and names as a user would find things. */
export class Ui {
  constructor(readonly page: Page) {}

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true });
  }

  tab(name: string) {
    return this.page.getByRole('tab', { name, exact: true });
  }

  field(name: string) {
    return this.page.getByLabel(name, { exact: true });
  }

  region(name: string) {
    return this.page.getByRole('region', { name, exact: true });
  }

  rows(text?: string | RegExp) {
    return this.page.getByRole('grid').getByRole('row').filter({ hasText: text });
  }

  get handshake() {
    return this.page.getByRole('group', { name: 'Handshake' });
  }

  get outcome() {
    return this.region('Outcome');
  }

  get question() {
    return this.region('Question');
  }

  get statusBar() {
    return this.page.getByRole('contentinfo');
  }

  sidebar(list: 'Servers' | 'Captures') {
    return this.page.getByRole('list', { name: list }).getByRole('button');
  }

  async type(command: string[] | string) {
    await this.button('Add server').click();
    await this.field('Command').fill(
      typeof command === 'string' ? command : joinCommandLine(command, process.platform === 'win32'),
    );
    await this.button('Launch').click();
  }

  async launch(command: string[] | string) {
    await this.type(command);
    await expect(this.handshake).toContainText(/Catalog.*\d tools?/);
  }

  async open(tab: 'Tools' | 'Resources' | 'Prompts', name: string) {
    await this.tab(tab).click();
    await this.field(`Filter ${tab.toLowerCase()}`).fill(name);
    await this.page.getByRole('option', { name, exact: true }).click();
  }

  openTool(name: string) {
    return this.open('Tools', name);
  }

  async call(name: string, values: Record<string, string> = {}) {
    await this.openTool(name);
    for (const [key, value] of Object.entries(values)) await this.field(key).fill(value);
    await this.button('Run').click();
  }

  async filter(query: string) {
    await this.tab('Timeline').click();
    await this.field('Filter').fill(query);
    await this.field('Filter').press('Enter');
  }
}

export class AppWindow extends Ui {
  constructor(
    readonly app: ElectronApplication,
    page: Page,
  ) {
    super(page);
  }
}

export interface OpenOptions {
  args?: string[];
  env?: Record<string, string | undefined>;
  executablePath?: string;
}

export async function openWindow(home: string, { args = [], env, executablePath }: OpenOptions = {}) {
  const app = await _electron.launch({
    executablePath,
    args: [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...(executablePath ? [] : [ROOT]), ...args],
    env: JSON.parse(JSON.stringify({ ...process.env, TERM: 'xterm', TAPLINE_HOME: home, ...env })),
  });
  return new AppWindow(app, await app.firstWindow());
}

export const test = base.extend<{
  scratch: string;
  home: string;
  open(options?: OpenOptions): Promise<AppWindow>;
  ui: AppWindow;
}>({
  scratch: async ({}, use) => {
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-')));
    await use(folder);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },
  home: ({ scratch }, use) => use(path.join(scratch, 'home')),
  open: async ({ home }, use) => {
    const windows: AppWindow[] = [];
    const errors: Error[] = [];
    await use(async (options) => {
      const window = await openWindow(home, options);
      window.page.on('pageerror', (error) => errors.push(error));
      windows.push(window);
      return window;
    });
    await Promise.all(windows.map(({ app }) => app.close().catch(() => {})));
    expect(errors).toEqual([]);
  },
  ui: async ({ open }, use) => use(await open()),
});

export { expect };
