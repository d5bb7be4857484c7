import path from 'node:path';
import { type Api, type StandIn, startModel } from './models.ts';
import { ROOT } from './servers.ts';
import { test as base, expect, type Ui } from './window.ts';

export const KEY = 'sk-stand-in-0123456789abcdef';
export const ERRANDS = [process.execPath, path.join(ROOT, 'e2e/servers/errands.js')];

export const test = base.extend<{ model: typeof startModel }>({
  model: async ({}, use) => {
    const started: StandIn[] = [];
    await use(async (...args) => started[started.push(await startModel(...args)) - 1]!);
    await Promise.all(started.map(({ close }) => close()));
  },
});

export async function fillModel(ui: Ui, { api, url }: { api: Api; url: string }, fields: Record<string, string> = {}) {
  await ui.button(/^(Set up a model|Model settings)…$/).click();
  await ui.field('API').selectOption(api);
  for (const [name, value] of Object.entries({ 'Base URL': url, Model: 'small', ...fields }))
    await ui.field(name).fill(value);
}

export async function setModel(...args: Parameters<typeof fillModel>) {
  await fillModel(...args);
  await args[0].button('Save').click();
  await expect(args[0].page.getByRole('dialog')).toBeHidden();
}

export async function say(ui: Ui, message: string) {
  await ui.field('Message').fill(message);
  await ui.button('Send').click();
  await expect(ui.field('Message')).toHaveValue('');
}

export const callOf = (ui: Ui, tool: string) => ui.region(`Call of ${tool}`).last();
export const turn = (ui: Ui, number: number) => ui.region(`Turn ${number}`);
