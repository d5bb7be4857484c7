import fs from 'node:fs';
import path from 'node:path';
import { joinCommandLine } from '../shared/servers/command-line.ts';
import { expectAccessible } from './support/axe.ts';
import { faulty, filesUnder } from './support/servers.ts';
import { fillHome } from './support/shell.ts';
import { expect, test } from './support/window.ts';

const namesIn = (home: string, folder: string) => fs.readdirSync(path.join(home, folder)).toSorted();

test('a removed server comes back with its draft, history and secret', async ({ ui, home }) => {
  await ui.launch(`API_TOKEN=canary-0123456789 ${joinCommandLine(faulty(), process.platform === 'win32')}`);
  await ui.call('echo', { text: 'typed before' });
  await expect(ui.outcome).toContainText('typed before');
  await ui.sidebar('Servers').click({ button: 'right' });
  await ui.page.getByRole('menuitem', { name: 'Remove' }).click();
  await expect(ui.page.getByText('Moved the server faulty to the trash')).toBeVisible();
  const folders = ['servers', 'drafts', 'history'];
  expect(folders.flatMap((folder) => namesIn(home, folder))).toEqual([]);
  expect(filesUnder(path.join(home, 'trash')).filter((file) => fs.readFileSync(file).includes('canary'))).toEqual([]);
  await expectAccessible(ui.page, 'toast');

  await ui.page.keyboard.press('ControlOrMeta+u');
  await expect(ui.field('text')).toHaveValue('typed before');
  expect(folders.flatMap((folder) => namesIn(home, folder))).toHaveLength(3);
  await ui.button('Start').click();
  await ui.call('leak', { name: 'API_TOKEN' });
  await expect(ui.outcome).toContainText('[masked:API_TOKEN]');
});

test('deletions survive one another and a kill, until the trash is emptied or a week has passed', async ({
  open,
  home,
}) => {
  fillHome(home, 1, 4);
  const first = await open();
  await first.sidebar('Captures').first().press('Delete');
  await expect(first.page.getByText('Moved the capture run-1 to the trash')).toBeVisible();
  await first.page.keyboard.press('Delete');
  await expect(first.page.getByText('Moved the capture run-2 to the trash')).toBeVisible();
  await first.page.keyboard.press('ControlOrMeta+z');
  await expect(first.sidebar('Captures')).toContainText(['run-2', 'run-3', 'run-4']);
  await first.sidebar('Servers').press('Delete');
  await expect(first.sidebar('Servers')).toHaveCount(0);
  await first.button('Clean up…').click();
  await first.page.getByRole('dialog').getByRole('combobox').selectOption('All that have ended');
  await first.button('Delete 3 captures').click();
  await expect(first.sidebar('Captures')).toHaveCount(0);
  first.app.process().kill('SIGKILL');
  const old = path.join(home, 'trash', `${Date.now() - 8 * 86_400_000}-ab`, 'captures');
  fs.mkdirSync(old, { recursive: true });
  fs.writeFileSync(path.join(old, 'old.tapline'), '');
  // The server's name and one capture's path are taken meanwhile.
  const held = filesUnder(path.join(home, 'trash')).find((file) => file.endsWith('a101.json'))!;
  fs.copyFileSync(held, path.join(home, 'servers/b1.json'));
  fillHome(home, 0, 1);

  const second = await open();
  await second.button('Trash…').click();
  await expect(second.page.getByRole('list', { name: 'Deleted' }).getByRole('listitem')).toContainText([
    '3 captures',
    'server-1',
    'run-1',
  ]);
  await expect.poll(() => fs.existsSync(old)).toBe(false);
  await expectAccessible(second.page, 'trash');
  await second.button('Restore the capture run-1').click();
  await expect(second.sidebar('Captures')).toHaveCount(2);
  await second.button('Trash…').click();
  await second.button('Restore the server server-1').click();
  await expect(second.sidebar('Servers')).toContainText(['server-1-2', 'server-1']);
  await second.button('Trash…').click();
  await second.button('Empty the trash').click();
  await expect(second.page.getByText(/Emptied the trash, which freed \d+ B/)).toBeVisible();
  await second.button('Clean up…').click();
  await second.page.getByRole('dialog').getByRole('combobox').selectOption('All that have ended');
  await second.field('Skip the trash').check();
  await second.button('Delete 2 captures').click();
  await expect(second.page.getByText(/^Freed/)).toBeVisible();
  expect([...namesIn(home, 'trash'), ...namesIn(home, 'captures')]).toEqual([]);
});
