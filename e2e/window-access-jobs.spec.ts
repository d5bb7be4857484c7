/** Replaying and checking, by keyboard alone in the smallest window. Each screen on the way is held to axe. */
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expectAccessible } from './support/axe.ts';
import { Keys } from './support/by-keyboard.ts';
import { expectFitting } from './support/layout.ts';
import { ERRANDS, test } from './support/models-window.ts';
import { brittle } from './support/probe.ts';
import { shopIn } from './support/replay.ts';
import { listed } from './support/servers.ts';
import { type AppWindow, expect } from './support/window.ts';

async function begin(ui: AppWindow) {
  await ui.page.setViewportSize({ width: 1024, height: 640 });
  const look = async (screen: string) => {
    await expectAccessible(ui.page, screen);
    await expectFitting(ui.page, screen);
  };
  const close = async () => {
    await ui.page.keyboard.press('Escape');
    await expect(ui.page.getByRole('dialog')).toBeHidden();
    await keys.expectFocusKept();
  };
  const keys = new Keys(ui);
  return { keys, look, close, page: ui.page, dialog: ui.page.getByRole('dialog') };
}

test('a host is tapped, and its capture is compared, replayed, counted, served, exported, trimmed and found', async ({
  open,
  scratch,
  home,
}) => {
  const shop = shopIn(scratch);
  const config = path.join(scratch, '.cursor/mcp.json');
  const mcpServers = {
    shop: { command: shop.command[0], args: shop.command.slice(1) },
    far: { url: 'https://example.com/mcp' },
  };
  fs.mkdirSync(path.dirname(config));
  fs.writeFileSync(config, JSON.stringify({ mcpServers }, null, 2));
  const ui = await open({ env: { HOME: scratch, XDG_CONFIG_HOME: undefined } });
  const { keys, look, close, page, dialog } = await begin(ui);

  await keys.menu('Add tap', 'Tap a server of a host…');
  await keys.press('Tap far…');
  await keys.press('Tap shop…');
  await expect(ui.button('Make this edit')).toBeInViewport();
  await look('tap a host');
  await keys.press('Make this edit');
  await expect(ui.button('Undo the tap of shop')).toBeFocused();
  await close();

  const entry = JSON.parse(fs.readFileSync(config, 'utf8')).mcpServers.shop;
  const host = new Client({ name: 'some-host', version: '1' });
  await host.connect(
    new StdioClientTransport({ ...entry, env: { TAPLINE_HOME: home, ...entry.env }, stderr: 'ignore' }),
  );
  await host.listTools();
  for (const name of ['status', 'place_order']) await host.callTool({ name });
  await expect(page.getByRole('list', { name: 'Taps' })).toContainText('shop');
  await host.close();
  await expect(page.getByRole('list', { name: 'Taps' }).getByRole('listitem')).toHaveCount(0);
  const tapped = ui.sidebar('Captures').filter({ hasText: 'Cursor' }).last();
  await keys.capture(tapped);
  await keys.tab('Replay');
  await ui.region('Step').waitFor();
  await look('replay, with no server');
  await keys.tab('Host');
  await ui.button('Launch it in Tapline').waitFor();
  await look('host, with no run');
  await keys.press('Launch it in Tapline');
  await keys.press('Approve and start');
  await expect(ui.handshake).toContainText(/\d tools/);
  await keys.capture(tapped);
  await ui.region('Client capabilities').waitFor();
  await look('host');
  // Its tools do not clash with those of the same server, now running here.
  await keys.tab('Check');
  await expect(ui.region('In every host')).toContainText('schema/');
  await expect(ui.region('In every host')).not.toContainText('safety/name-collision');

  shop.edit({ word: 'shut' });
  await keys.tab('Replay');
  await keys.press(page.getByRole('listbox', { name: 'Steps' }), 'ArrowUp');
  await page.keyboard.press('Space');
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('option', { name: 'tools/list' })).not.toBeChecked();
  await keys.press('place_order');
  await keys.press('Start replay');
  await expect(ui.field('Outcome of the replay')).toContainText('1 changed');
  await ui.button('Accept as baseline').waitFor();
  await look('replay');
  await keys.press('Ignore /structuredContent/state');
  await expect(ui.field('Outcome of the replay')).toContainText('0 changed');
  await keys.expectFocusKept();
  await keys.press('Changed');
  await ui.button('Show all steps').waitFor();
  await look('replay, with no change');
  await keys.press('Show all steps');

  await keys.tab('Statistics');
  await expect(ui.region('Totals')).toContainText('Tool calls2');
  await look('statistics');

  await keys.menu('More', 'Serve as a mock…');
  await keys.press('Start');
  await expect(ui.field('Address')).toContainText('http://127.0.0.1:');
  await look('mock');
  const url = await ui.field('Address').innerText();
  await close();
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  await (
    await fetch(url, {
      method: 'POST',
      headers,
      body: '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"stat"}}',
    })
  ).text();
  await ui.field('Latest misses').waitFor();
  await look('mock, with a miss');
  await keys.menu('Add tap', 'Tap a URL…');
  await keys.type('Server URL', url);
  await look('tap a URL');
  await page.keyboard.press('Enter');
  await ui.button('Done').waitFor();
  await look('listening');
  await keys.press(dialog.getByRole('button', { name: 'Stop' }));
  await expect(dialog).toBeHidden();
  await keys.capture(tapped);
  await keys.press(/^Stop the mock/);
  await expect(ui.field('Latest misses')).toBeHidden();
  await keys.expectFocusKept();

  const filePath = path.join(scratch, 'out.tapline');
  await ui.app.evaluate(
    (electron, chosen) => void (electron.dialog.showSaveDialog = async () => ({ canceled: false, filePath: chosen })),
    filePath,
  );
  await keys.menu('More', 'Export…');
  await keys.press('Save…');
  await expect(dialog.getByRole('status')).toContainText('Exported');
  await keys.expectFocusKept();
  await look('export');
  await close();
  await keys.menu('More', 'Rename…');
  await dialog.waitFor();
  await look('rename');
  await close();
  await keys.menu('More', 'Trim…');
  await keys.type('Name', 'short');
  await look('trim');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('short');
  await keys.expectFocusKept();

  await keys.press('Search captures');
  await expect(dialog.getByRole('combobox')).toBeFocused();
  await look('search, empty');
  await page.keyboard.type('shut');
  await expect(dialog.getByRole('status')).toContainText('in 1 of');
  await look('search');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('row', { selected: true })).toContainText('status');
  await keys.expectFocusKept();
});

test('a server is checked, compared with its older self, silenced, and its tools are copied', async ({
  open,
  scratch,
}) => {
  const read = {
    name: 'files.read',
    inputSchema: { type: 'object', properties: { path: { $ref: '#/$defs/Missing' } } },
  };
  const ui = await open({ args: ['--', ...listed(scratch, [read, { name: 'gone' }])] });
  const { keys, look, page } = await begin(ui);
  await expect(ui.handshake).toContainText('2 tools');
  await keys.press('Stop');
  listed(scratch, [read]);
  await keys.press('Start');
  await expect(ui.handshake).toContainText('1 tool');
  await keys.tab('Check');
  await keys.press(ui.field('Compare with'), 'l');
  await expect(ui.region('Changes since the other capture')).toContainText('gone');
  await look('findings');

  const dangling = ui.region('In every host').getByRole('article').filter({ hasText: '#/$defs/Missing' });
  await keys.press(dangling.getByRole('button', { name: /^Silence/ }));
  await expect(dangling).toBeHidden();
  await keys.expectFocusKept();
  await keys.reach(ui.button('Restore'));
  await look('silenced');
  await keys.press('Restore');
  await expect(dangling).toBeVisible();
  await keys.press('Undo');
  await expect(dangling).toBeHidden();

  await keys.press('Will it work in…');
  await keys.press(page.getByRole('grid', { name: 'Tools by target' }), 'ArrowRight');
  await page.keyboard.press('ArrowRight');
  await expect(ui.field('files.read in OpenAI API: rejected')).toHaveAttribute('aria-selected', 'true');
  await ui.region('In the target').getByRole('article').first().waitFor();
  await look('matrix');
  await keys.press('Context cost');
  await keys.menu('Copy tools for', /Bedrock/);
  await expect(page.getByText(/^Copied the tools for/)).toBeVisible();
  await look('cost');
});

test('a server is probed and put under load', async ({ open, scratch }) => {
  const ui = await open({ args: ['--cwd', scratch, '--', ...brittle('leak', 'wipe')] });
  const { keys, look } = await begin(ui);
  await keys.tab('Load');
  await ui.button('Choose a tool').waitFor();
  await look('load, with no call');
  await keys.tab('Probe');
  await keys.reach(ui.button('Start probe'));
  await look('probe, empty');
  await keys.press('Start probe');
  await expect(ui.field('Outcome of the probe')).toContainText('1 error');
  await ui.button('Start probe').waitFor();
  await keys.press('Save call');
  await ui.page.getByText(/^Saved in/).waitFor();
  await look('probe');
  await keys.press('Dismiss');
  await keys.tab('Load');
  await keys.type('Count', '20');
  await look('load, empty');
  for (const count of ['20', '30']) {
    await keys.type('Count', count);
    await keys.press('Start load');
    await expect(ui.region('Load run')).toContainText(`Done: ${count} calls`);
  }
  await look('load');
});

test('a model is set up, and tries the tools', async ({ open, model }) => {
  const standIn = await model('anthropic', {});
  standIn.script.push(
    {
      text: 'Looking.',
      calls: [
        ['echo', '{"id":1}'],
        ['notes_write', '{"id":2}'],
      ],
    },
    { text: 'All done.' },
  );
  const ui = await open({ args: ['--', ...ERRANDS] });
  const { keys, look, page, dialog } = await begin(ui);
  await keys.tab('Agent');
  await keys.reach(ui.button('Set up a model…'));
  await look('agent, with no model');
  await keys.press('Set up a model…');
  await keys.type('Base URL', standIn.url);
  await keys.type('Model', 'small');
  await look('model settings');
  await page.keyboard.press('Enter');
  await expect(dialog).toBeHidden();
  await keys.type('Message', 'Run the errands');
  await look('agent, empty');
  await page.keyboard.press('ControlOrMeta+Enter');
  await keys.reach(ui.button('Approve'));
  await look('agent, asking');
  await keys.press('Approve');
  await expect(page.getByRole('log')).toContainText('All done.');
  await keys.expectFocusKept();
});
