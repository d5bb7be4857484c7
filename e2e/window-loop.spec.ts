import fs from 'node:fs';
import path from 'node:path';
import { joinCommandLine } from '../shared/servers/command-line.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, modernServer, test } from './support/http.ts';
import { faulty, filesUnder, listed } from './support/servers.ts';
import type { AppWindow, Ui } from './support/window.ts';

const inputSchema = { type: 'object', properties: { q: { type: 'string' }, n: { type: 'integer' } } };
const answering = (text: string) => ({ 'x-result': { content: [{ type: 'text', text }] } });
const clipboardOf = (ui: AppWindow) => ui.app.evaluate(({ clipboard }) => clipboard.readText());

async function saveCall(ui: Ui, name: string, file: string) {
  await ui.button('Save call').click();
  await ui.field('Name').fill(name);
  await ui.field('File').fill(file);
  await ui.button('Save').click();
  await expect(ui.region('Saved calls')).toContainText(name);
}

test('a save restarts the server, keeps the form, and shows what changed', async ({ ui, scratch }) => {
  const source = path.join(scratch, 'source');
  fs.mkdirSync(source);
  const version = (total: number, ...more: object[]) =>
    listed(source, [
      { name: 'total', inputSchema, annotations: { readOnlyHint: true }, ...answering(`{"total":${total}}`) },
      { name: 'steady', inputSchema },
      { name: 'wipe', inputSchema },
      ...more,
    ]);
  const file = path.join(scratch, 'team.calls.json');
  await ui.launch(version(1));
  for (const tool of ['wipe', 'steady', 'total']) {
    await ui.call(tool, { n: '9007199254740993' });
    await saveCall(ui, `my ${tool}`, file);
  }
  expect(fs.readFileSync(file, 'utf8')).toContain('"n": 9007199254740993');
  const saved = (name: string) => ui.region('Saved calls').getByRole('listitem').filter({ hasText: name });
  await saved('my steady').hover();
  await ui.button('Allow my steady to run by itself').click();
  await ui.button('watch files…').click();
  await ui.field('Files and folders').fill(path.join(source, 'tools.json'));
  await ui.button('Watch').click();
  await expect(ui.button('restarts on save')).toBeVisible();
  await ui.field('q').fill('half typed');

  await expect(async () => {
    version(2, { name: 'fresh' });
    await expect(ui.region('Catalog changes')).toContainText('tool “fresh” added', { timeout: 5000 });
  }).toPass();
  await expect(saved('my total')).toContainText('result changed');
  await expect(saved('my steady')).toContainText('same result');
  await expect(saved('my wipe')).toContainText('not run again');
  await expectAccessible(ui.page, 'restart notice');
  await expect(ui.field('q')).toHaveValue('half typed');
  await expect(ui.field('q')).toBeFocused();
  await saved('my total').getByRole('button').first().click();
  await expect(ui.region('Comparison')).toContainText(/total.*- 1.*\+ 2/s);

  fs.writeFileSync(path.join(source, 'tools.json'), '{ broken');
  await expect(ui.page.getByRole('main')).toContainText('SyntaxError');
  await expect(ui.field('n')).toHaveValue('9007199254740993');
  await expect(saved('my steady')).toContainText('not run again');
  await expect(ui.button('Run')).toBeDisabled();
  version(3);
  await expect(ui.region('Comparison')).toContainText(/- 2.*\+ 3/s);
});

test('a permission lapses with the server, the list follows its file, and a renamed tool is not swapped', async ({
  ui,
  scratch,
}) => {
  const file = path.join(scratch, 'calls.json');
  const command = listed(scratch, [{ name: 'wipe', inputSchema }]);
  await ui.launch(command);
  await ui.openTool('wipe');
  await saveCall(ui, 'all', file);
  await ui.region('Saved calls').getByRole('listitem').hover();
  await ui.button('Allow all to run by itself').click();
  await expect(ui.region('Saved calls')).not.toContainText('by hand only');
  await ui.button('Edit').click();
  await ui.field('Command').fill(joinCommandLine([...command, 'production'], process.platform === 'win32'));
  await ui.page.getByRole('dialog').getByRole('button', { name: /^Save/ }).click();
  await expect(ui.region('Saved calls')).toContainText('by hand only');

  fs.writeFileSync(file, '{"version":1,"calls":[{"name":"pulled","tool":"wipe"}]}');
  await expect(ui.region('Saved calls')).toContainText('pulled');
  listed(scratch, [{ name: 'erase', inputSchema }]);
  await ui.button('Restart').click();
  await expect(ui.page.getByRole('main')).toContainText('wipe is no longer listed');
});

test('a word that is also a password stays a word, and an unknown placeholder is not sent', async ({ ui, scratch }) => {
  const file = path.join(scratch, 'calls.json');
  const line = joinCommandLine(listed(scratch, [{ name: 'query', inputSchema }]), false);
  await ui.launch(`DB_PASSWORD=postgres API_TOKEN=canary-0123456789 ${line}`);
  await ui.openTool('query');
  await ui.field('q').fill('from postgres_log as canary-0123456789');
  await saveCall(ui, 'log', file);
  expect(fs.readFileSync(file, 'utf8')).toContain('"from postgres_log as [masked:API_TOKEN]"');
  await ui.field('q').fill('[masked:NOPE]');
  await ui.button('Run').click();
  await expect(ui.page.getByRole('alert')).toContainText('Nothing was sent: [masked:NOPE]');
});

test('over HTTP a save reconnects once the server is back, and a call copies as curl', async ({
  ui,
  scratch,
  serve,
}) => {
  const source = path.join(scratch, 'server.py');
  fs.writeFileSync(source, '');
  let refusals = 0;
  const handler = modernServer();
  const { url } = await serve((seen, response, request) =>
    refusals-- > 0 ? response.destroy() : handler(seen, response, request),
  );
  await ui.launch(url);
  await ui.call('add', { a: '1', b: '2' });
  await saveCall(ui, 'sum', path.join(scratch, 'calls.json'));
  await ui.region('Saved calls').getByRole('listitem').hover();
  await ui.button('Allow sum to run by itself').click();
  await ui.button('watch files…').click();
  await ui.field('Files and folders').fill(scratch);
  await ui.button('Watch').click();
  await expect(ui.button('reconnects on save')).toBeVisible();
  await expect(async () => {
    refusals = 4;
    fs.appendFileSync(source, '#');
    await expect(ui.region('Saved calls')).toContainText('same result', { timeout: 10_000 });
  }).toPass();
  expect(refusals).toBeLessThan(0);

  await ui.button('Copy as').click();
  await ui.page.getByRole('menuitem', { name: /^curl/ }).click();
  await expect.poll(() => clipboardOf(ui)).toMatch(/^curl .*"arguments":\{"a":1,"b":2\}/s);
});

test('history outlives the app, and any two runs compare', async ({ open, scratch }) => {
  const before = await open();
  await before.launch(listed(scratch, [{ name: 'echo', inputSchema }]));
  for (const q of ['one', 'two', 'three']) {
    await before.call('echo', { q });
    await expect(before.outcome).toContainText(q);
  }
  await before.app.close();

  const ui = await open();
  await ui.button('Start').click();
  await ui.openTool('echo');
  await expect(ui.field('q')).toHaveValue('three');
  await ui.tab('History').click();
  await ui.field('Compare run 1').check();
  await ui.field('Compare run 3').check();
  await expect(ui.region('Comparison')).toContainText(/- .*one.*\+ .*three/s);
  await ui.button('to form').nth(1).click();
  await expect(ui.field('q')).toHaveValue('two');
  await ui.button('result').last().click();
  await expect(ui.outcome.locator('pre')).toHaveText('{"q":"one"}');

  await ui.button('Copy as').click();
  await ui.page.getByRole('menuitem', { name: 'tapline command' }).click();
  await expect.poll(() => clipboardOf(ui)).toContain(`tapline call echo --args '{"q":"two"}'`);

  await ui.filter('method:tools/list');
  await ui.rows('tools/list').first().click();
  await ui.button('Open in its form').click();
  await expect(ui.field('Method name')).toHaveValue('tools/list');
});

test('the palette reaches the tools of every server', async ({ ui, scratch }) => {
  await ui.launch(listed(scratch, [{ name: 'far_away', inputSchema }]));
  await ui.launch(faulty());
  await ui.page.keyboard.press('ControlOrMeta+k');
  await ui.page.getByRole('dialog').getByRole('combobox').fill('far_');
  await expect(ui.page.getByRole('option', { name: /far_away/ })).toHaveAttribute('aria-selected', 'true');
  await ui.page.keyboard.press('Enter');
  await expect(ui.region('Arguments')).toContainText('far_away');
  await ui.page.keyboard.press('ControlOrMeta+k');
  await ui.page.getByRole('option', { name: 'Run what the form holds' }).click();
  await expect(ui.outcome.locator('pre')).toHaveText('{}');
});

test('an imported server runs only once approved, and is exported without its secret', async ({
  open,
  scratch,
  home,
}) => {
  const pids = path.join(scratch, 'pids');
  const [command, ...args] = faulty('--family', pids);
  const servers = { good: { command, args, env: { API_TOKEN: 'canary-0123456789' } }, bad: { args: [] } };
  fs.mkdirSync(path.join(scratch, '.cursor'));
  fs.writeFileSync(path.join(scratch, '.cursor/mcp.json'), JSON.stringify({ mcpServers: servers }));
  const ui = await open({ env: { HOME: scratch, USERPROFILE: scratch } });
  await ui.button('Import servers').click();
  await expect(ui.field('bad')).toBeDisabled();
  await ui.field('A path, or pasted text').fill('{\n"mcpServers": {\n"x": oops}}');
  await expect(ui.page.getByRole('dialog')).toContainText(/line 3/i);
  await ui.field('A path, or pasted text').fill('');
  await ui.field('good').check();
  await ui.button('Import 1 server').click();

  await ui.button('Start').click();
  await expect(ui.field('Command')).toContainText(pids);
  expect(fs.existsSync(pids)).toBe(false);
  await ui.button('Approve and start').click();
  await expect(ui.handshake).toContainText('Catalog');

  await ui.button('More').click();
  await ui.page.getByRole('menuitem', { name: 'Copy for a host…' }).click();
  await ui.button('VS Code').click();
  await expect(ui.field('Config')).toContainText('${env:API_TOKEN}');
  await ui.button('Copy').click();
  await expect.poll(() => clipboardOf(ui)).toContain('"servers"');
  const own = ['servers', 'captures'].flatMap((folder) => filesUnder(path.join(home, folder)));
  expect(own.filter((file) => fs.readFileSync(file, 'utf8').includes('canary'))).toEqual([]);
});
