import fs from 'node:fs';
import path from 'node:path';
import { textOf } from './support/cli.ts';
import { plainServer } from './support/http.ts';
import { ROOT } from './support/servers.ts';
import { expect, script, test } from './support/tap.ts';

const CAT = script('process.stdin.pipe(process.stdout)');
const notice = (name: string) => `{"jsonrpc":"2.0","method":"notifications/${name}"}\n`;

test('taps appear live, and move to the captures however they end', async ({ open, cli, home }) => {
  const early = cli.start(['tap', '--name', 'early', '--record', 'elsewhere.tapline', '--', ...CAT]);
  const ui = await open();
  const taps = ui.page.getByRole('list', { name: 'Taps' }).getByRole('button');
  await expect(taps).toHaveText(['early0']);

  const { child } = cli.start(['tap', '--name', 'tickets', '--host', 'Cursor', '--', ...CAT]);
  await taps.filter({ hasText: 'Cursor → tickets' }).click();
  await expect(ui.statusBar).toContainText('Recording');
  child.stdin.write(notice('first').repeat(100) + notice('last'));
  await expect(ui.rows('notifications/last').last()).toBeInViewport();
  await expect(taps.last()).toHaveText('Cursor → tickets202');
  child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  await expect(ui.rows('ping').first()).toContainText('waiting');
  child.stdin.end();
  await expect(ui.sidebar('Captures').filter({ hasText: 'tickets' })).toHaveAttribute('aria-current', 'true');
  await expect(ui.statusBar).not.toContainText('Recording');

  early.child.kill('SIGKILL');
  await expect(taps).toHaveCount(0);
  expect(fs.readdirSync(path.join(home, 'taps'))).toEqual([]);
  fs.cpSync(path.join(ROOT, 'e2e/stored/1/captures'), path.join(home, 'captures'), { recursive: true });
  await expect(ui.sidebar('Captures')).toHaveCount(3);
});

test('a URL is tapped from the window, and stopped there', async ({ ui, serve, cli }) => {
  const server = await serve(plainServer());
  await ui.button('Add tap').click();
  await ui.page.getByRole('menuitem', { name: 'Tap a URL…' }).click();
  await ui.field('Server URL').fill(server.url);
  await ui.field('Port to listen on').fill(new URL(server.url).port);
  await ui.button('Start').click();
  await expect(ui.page.getByRole('alert')).toContainText('it is in use');
  await ui.field('Port to listen on').fill('');
  await ui.button('Start').click();
  const address = await ui.page.getByRole('dialog', { name: 'The tap is listening' }).getByRole('code').innerText();
  await ui.button('Done').click();
  await ui.tab('Tools').click();

  expect(textOf(await cli.against(address, ['call', 'ping']))).toBe('pong');
  await expect(ui.page.getByRole('option', { name: 'ping' })).toBeVisible();
  await ui.button('Stop the tap').click();
  await expect(ui.sidebar('Captures')).toHaveCount(1);
  await ui.tab('Timeline').click();
  await expect(ui.rows('tools/call')).toContainText('ok');
  await expect(ui.handshake).toContainText(/initialize.*Catalog.*1 tool/);
  await expect(fetch(address)).rejects.toThrow('fetch failed');
});
