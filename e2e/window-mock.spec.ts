import { spawnSync } from 'node:child_process';
import { expect, said, test, toolCall } from './support/mock.ts';

test('a capture is served from the window, which shows its misses', async ({ capture, host, listen, open, home }) => {
  const file = capture([
    ['client', toolCall(1, 'refund', { order: 'A-17' })],
    ['server', said(1, 'refunded')],
  ]);
  const ui = await open({ args: [file] });
  const mocks = ui.page.getByRole('list', { name: 'Mocks' });
  await ui.sidebar('Captures').click({ button: 'right' });
  await ui.page.getByRole('menuitem', { name: 'Serve as a mock…' }).click();

  await ui.field('Port').fill(new URL((await listen('mock', file)).url).port);
  await ui.button('Start').click();
  await expect(ui.page.getByRole('alert')).toContainText('it is in use');
  await expect(mocks).toBeHidden();
  await ui.field('Port').fill('');
  await ui.field('Port').press('Enter');
  await expect(ui.field('Address')).toContainText('http://127.0.0.1:');
  const url = await ui.field('Address').innerText();

  await ui.page.getByRole('combobox', { name: 'Written for' }).selectOption('Cursor');
  await expect(ui.field('Launch')).toContainText('mcpServers');
  const { command, args, env } = JSON.parse(await ui.field('Launch').innerText()).mcpServers['written-mock'];
  const input = JSON.stringify({ jsonrpc: '2.0', ...toolCall(7, 'refund', { order: 'A-17' }) });
  const { stdout } = spawnSync(command, args, { env: { ...env, TAPLINE_HOME: home }, input, encoding: 'utf8' });
  expect(JSON.parse(stdout)).toMatchObject(said(7, 'refunded'));
  await ui.button('Done').click();

  const { text } = await host('1.x', url);
  expect(await text('refund', { order: 'A-17' })).toBe('refunded');
  await expect(text('refund', { order: 'A-18' })).rejects.toThrow('The nearest is tools/call refund');
  await expect(mocks).toContainText(`${url}2 answers · 1 miss`);
  await expect(ui.page.getByRole('list', { name: 'Latest misses' })).toContainText(
    '/arguments/order is "A-18" and was "A-17"',
  );

  await ui.button('Stop the mock of written').click();
  await expect(mocks).toBeHidden();
  await expect(fetch(url)).rejects.toThrow('fetch failed');
});
