import path from 'node:path';
import { HOST_IDS } from '../shared/hosts/hosts.ts';
import { EXPORT_FORMATS } from '../shared/transfer/formats.ts';
import { runningApp, showApp } from './support/apps.ts';
import { addRule } from './support/breakpoints.ts';
import { blabbing, blabbingServer, canariesIn, canary, expect, invoke, test } from './support/canaries.ts';
import { say, setModel, turn } from './support/models-window.ts';
import type { AppWindow } from './support/window.ts';

test.describe.configure({ mode: 'parallel' });

/** The system's clipboard is shared by the tests that run beside this one, so the page's copies are kept in the page. */
async function copier(ui: AppWindow) {
  await ui.page.evaluate(() => {
    const copies: string[] = ((globalThis as any).copies = []);
    navigator.clipboard.writeText = async (text) => void copies.push(text);
  });
  return {
    all: () => ui.page.evaluate<string[]>('copies'),
    async fromMenu(menu: string) {
      const items = ui.page.getByRole('menuitem');
      for (let index = 0, count = 1; index < count; index++) {
        await ui.button(menu).click();
        await items.first().waitFor();
        count = await items.count();
        await items.nth(index).click();
      }
    },
    async fromButtons() {
      for (const button of await ui.button(/^Copy (?!as$)/).all()) await button.dispatchEvent('click');
    },
  };
}

/** Each export of a capture, and each host's entry for its server. */
async function exportsOf(ui: AppWindow, folder: string) {
  const [{ id, capture }] = (await invoke(ui, 'state')).servers;
  for (const format of EXPORT_FORMATS)
    await invoke(ui, 'exportCapture', { capture, format, filter: '' }, path.join(folder, `export.${format}`));
  return Promise.all([
    invoke(ui, 'captureDiagram', capture, ''),
    invoke(ui, 'exportTools', capture, 'anthropic'),
    invoke(ui, 'mockLaunch', capture, false, 'command'),
    ...[...HOST_IDS.filter((host) => host !== 'claude-desktop'), 'claude-mcp-add'].map((format) =>
      invoke(ui, 'exportServer', id, format, false),
    ),
  ]);
}

test('no feature of the window writes or copies a secret of a launched server, or the key of a model', async ({
  open,
  search,
  scratch,
  model,
}) => {
  const names = ['variable', 'flag', 'dotenv'];
  const secret = canary('variable');
  const [command, ...args] = blabbing('--token', canary('flag'));
  const mcpServers = { shop: { command, args, cwd: scratch, env: { API_TOKEN: secret } } };
  const file = search.plant('hosts.json', JSON.stringify({ mcpServers }));
  const ui = await open({ env: search.env });
  const copies = await copier(ui);
  const [id] = await invoke(ui, 'importServers', { file }, ['shop']);
  await invoke(ui, 'importVariables', { file: search.plant('.env', `DB_PASSWORD=${canary('dotenv')}`) }, id);
  await invoke(ui, 'applyHostTap', file, 'shop', (await invoke(ui, 'previewHostTap', file, 'shop')).revision);
  await ui.sidebar('Servers').first().click();
  await ui.button('Start').click();
  await ui.button('Approve and start').click();
  await expect(ui.handshake).toContainText(/Catalog.*6 tools/);
  const [{ capture }] = (await invoke(ui, 'state')).servers;

  // A placeholder in the server's answer stands where the secret itself came back.
  await ui.call('say', { text: secret });
  for (const label of ['API_TOKEN', 'token', 'DB_PASSWORD'])
    await expect(ui.outcome).toContainText(`[masked:${label}]`);
  await copies.fromMenu('Copy as');
  await copies.fromButtons();
  await ui.button('Save call').click();
  await ui.field('Name').fill('Say');
  await ui.button('Save').click();
  await ui.tab('Load').click();
  await ui.field('Count').fill('3');
  await ui.button('Start load').click();
  await expect(ui.region('Load run')).toContainText('Done: 3 calls');
  await invoke(ui, 'startProbe', id, { tools: ['throw', 'fail'], allowed: [], calls: 20, seconds: 60, timeout: 30 });
  await expect.poll(async () => (await invoke(ui, 'probeStatus', id)).state).not.toBe('running');
  search.add('probe', await invoke(ui, 'probeStatus', id));
  await showApp(ui, 'show', { text: secret });
  await runningApp(ui);

  const key = canary('model');
  const standIn = await model('anthropic', { key });
  standIn.script.push(
    { calls: [['say', '{}']] },
    { status: 400, type: 'invalid_request_error', message: `No: ${key}` },
  );
  await ui.tab('Agent').click();
  await setModel(ui, standIn, { Key: key });
  await say(ui, 'Say it');
  await expect(turn(ui, 2)).toContainText('No: ');
  expect(standIn.seen[1]!.headers.authorization).toContain(key);
  search.add('what the model was sent', standIn.seen[1]!.raw);
  search.add('the conversation', await ui.page.content());

  await ui.tab('Timeline').click();
  await addRule(ui, 'tool:fail', 'Hold it', { Times: '1' });
  await ui.call('fail', { text: secret });
  await expect(ui.field('Held frame')).toHaveValue(/\[masked:API_TOKEN\]/);
  await ui.button('Forward').click();
  await expect(ui.outcome).toContainText('at connect');
  await ui.filter('tool:fail');
  await ui.rows('fail').last().click();
  await copies.fromButtons();

  await invoke(ui, 'setNote', capture, 1, `Try ${secret}`);
  await invoke(ui, 'renameCapture', capture, `With ${secret}`);
  const trimmed = await invoke(ui, 'trimCapture', capture, { filter: 'tool:fail' }, `Only ${secret}`);
  const replay = { server: id, protocol: 'auto', pace: 'full', filter: '', without: [], allowed: [] };
  await invoke(ui, 'startReplay', trimmed, replay);
  await expect.poll(async () => (await invoke(ui, 'replayStatus', trimmed)).state).toBe('done');
  search.add('replay', await invoke(ui, 'replayReport', trimmed, []));
  search.add('exports', await exportsOf(ui, scratch));
  expect((await copies.all()).join()).toContain('[masked:API_TOKEN]');
  search.add('copies', await copies.all());
  await ui.app.close();
  expect(search.leaksOf([...names, 'model'])).toEqual([]);
});

test('nor one of a server with a URL', async ({ open, search, scratch, serve }) => {
  const names = ['header', 'cookie', 'query', 'password'];
  const server = await serve(blabbingServer());
  const url = `${server.url.replace('//', `//me:${canary('password')}@`)}?key=${canary('query')}`;
  const headers = ['--header', `X-Api-Key: ${canary('header')}`, '--header', `Cookie: sid=${canary('cookie')}`];
  const ui = await open({ args: ['--url', url, ...headers], env: search.env });
  const copies = await copier(ui);
  await ui.call('say', { text: canary('header') });
  await expect(ui.outcome).toContainText('[masked:X-Api-Key]');
  const { path: asked, headers: sent } = server.seen.at(-1)!;
  expect(canariesIn(JSON.stringify([asked, sent]), names)).toEqual(names);
  await copies.fromMenu('Copy as');
  await expect.poll(copies.all).toContainEqual(expect.stringContaining('curl '));
  search.add('copies', await copies.all());
  search.add('exports', await exportsOf(ui, scratch));

  const tap = await invoke(ui, 'startTap', url, 0);
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'say' } });
  const answer = await fetch(tap.address, { method: 'POST', body });
  expect(canariesIn(await answer.text(), names)).toEqual(['query', 'password']);
  await invoke(ui, 'stopTap', tap.capture);
  await ui.app.close();
  expect(search.leaksOf(names)).toEqual([]);
});
