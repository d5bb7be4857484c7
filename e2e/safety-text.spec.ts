import fs from 'node:fs';
import path from 'node:path';
import { EXPORT_FORMATS } from '../shared/transfer/formats.ts';
import { listener } from './support/apps.ts';
import { blabbing, expect, invoke, test } from './support/canaries.ts';
import { protectedServer } from './support/oauth.ts';
import type { AppWindow } from './support/window.ts';

test.describe.configure({ mode: 'parallel' });

const STEERING = 'steer\x1b[2J\x1b]0;title\x07\x9b31m\r\b\u202eend';
// oxlint-disable-next-line no-control-regex
const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]/;

test("no command lets a server's text steer the terminal", async ({ cli, search }) => {
  const target = (text: string, ...args: string[]) => [
    '--env',
    `BLAB_FILE=${search.plant(`${text.length}.txt`, text)}`,
    '--',
    ...blabbing(...args),
  ];
  const steering = target(STEERING);
  const run = async (words: string[], input?: string) => {
    const { child, output, done } = cli.start(words);
    if (input) {
      child.stdin.write(input);
      await expect.poll(() => output.stdout).toContain('"id":2');
      child.stdin.end();
    }
    const { stdout, stderr } = await done;
    expect(stdout + stderr, words.join(' ')).toContain('steer');
    expect(stdout + stderr, words.join(' ')).not.toMatch(CONTROL);
  };
  await run(['call', 'throw', '--log-level', 'debug', '--record', 'a.tapline', ...steering]);
  await cli.run(['call', 'throw', '--record', 'b.tapline', ...target('other')]);
  const withServer = [
    ['list'],
    ['list', '--json'],
    ['call', 'say'],
    ['call', 'ask'],
    ['send', 'prompts/get'],
    ['send', '--raw', '{"jsonrpc":"2.0","id":99,"method":"tools/list"}'],
    ...['text', 'junit', 'sarif'].map((format) => ['check', '--format', format]),
    ['replay', 'b.tapline'],
    ['probe', '--max-calls', '12'],
    ['load', 'fail', '--count', '2'],
  ];
  for (const words of [
    ...withServer.map((start) => start.concat(steering)),
    ['list', ...target(STEERING, '--crash')],
    ['show', 'a.tapline'],
    ['show', 'a.tapline', '--json'],
    ['diff', 'a.tapline', 'b.tapline'],
    ...EXPORT_FORMATS.map((format) => ['export', 'a.tapline', '--format', format]),
  ])
    await run(words);
  const clientInfo = { name: 'agent', version: '1' };
  const session = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'call_server', arguments: { name: 'say' } } },
  ];
  await run(['mcp', ...steering], session.map((one) => `${JSON.stringify({ jsonrpc: '2.0', ...one })}\n`).join(''));
});

/** Gives what would have gone to the system's browser. */
async function stubOpener({ app }: AppWindow) {
  await app.evaluate(({ shell }) => {
    const opened: string[] = ((globalThis as any).opened = []);
    shell.openExternal = async (url) => void opened.push(url);
  });
  return () => app.evaluate<string[]>(() => (globalThis as any).opened);
}

test('markup stays text wherever a server puts it, on every tab', async ({ open, search }) => {
  const { origin, paths } = await listener();
  const markup = `<img class="planted" src="${origin}/a"><svg class="planted"><image href="${origin}/b"/></svg> ![c](${origin}/c)`;
  const ui = await open({ args: ['--env', `BLAB_FILE=${search.plant('markup.txt', markup)}`, '--', ...blabbing()] });
  await ui.page.evaluate(() =>
    new MutationObserver(() => {
      if (document.querySelector('.planted, [src^="http"]')) (globalThis as any).wasDrawn = true;
    }).observe(document, { childList: true, subtree: true }),
  );
  const shown = '<img class=';
  await expect(ui.handshake).toContainText(/Catalog.*6 tools/);
  for (const tool of ['say', 'fail', 'throw', 'ask']) {
    await ui.call(tool);
    await expect(tool === 'ask' ? ui.question : ui.outcome).toContainText(shown);
  }
  for (const tab of ['Resources', 'Prompts'] as const) {
    await ui.tab(tab).click();
    await ui.page.getByRole('listbox').getByRole('option').first().click();
    await ui.button(/^(?:Read|Get|Run)$/).click();
    await expect(ui.outcome).toContainText(shown);
    if (tab === 'Prompts') continue;
    await ui.button('Markdown').first().click();
    await expect(ui.outcome).toContainText('image, not loaded');
  }
  const tabs = ui.page.getByRole('tablist').first().getByRole('tab');
  for (const tab of await tabs.all()) await tab.click();
  await ui.tab('Timeline').click();
  for (const row of await ui.rows().all()) await row.dispatchEvent('mousedown').then(() => row.dispatchEvent('click'));
  await expect(ui.rows(shown).first()).toBeVisible();
  expect([await ui.page.evaluate('globalThis.wasDrawn'), paths]).toEqual([undefined, []]);
});

test('a link leaves only through the gate, whether clicked, opened as a window or navigated to', async ({
  open,
  search,
}) => {
  const { origin, paths } = await listener();
  const refused = ['x-test://hello', 'file:///nothing', 'javascript:void(0)', 'http://plain.test/'];
  const allowed = ['https://as.test/$(x)', `${origin}/local`];
  const text = `# Links\n\n${[...refused, ...allowed].map((url, index) => `[link ${index}](<${url}>)`).join(' ')}`;
  const ui = await open({ args: ['--env', `BLAB_FILE=${search.plant('links.md', text)}`, '--', ...blabbing()] });
  const opened = await stubOpener(ui);
  await ui.call('say');
  await ui.button('Markdown').click();
  for (const index of [...refused, ...allowed].keys()) await ui.button(`link ${index}`).first().click();
  await expect.poll(opened).toEqual(allowed);
  await expect(ui.page.getByRole('alert').first()).toContainText('opens only https links');

  const address = ui.page.url();
  const answers = await ui.page.evaluate(
    async ([urls, local]) => ({
      windows: [urls[0], local].map((url) => window.open(url)),
      errors: await Promise.all(urls.map((url) => (globalThis as any).tapline.invoke('openLink', [url]))),
    }),
    [refused, origin] as const,
  );
  expect(answers).toEqual({
    windows: [null, null],
    errors: refused.map(() => ({ error: expect.stringContaining('opens only https links') })),
  });
  for (const url of [refused[0]!, origin]) {
    const wasStopped = await ui.app.evaluate(({ BrowserWindow }, to) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      void webContents.executeJavaScript(`location.assign(${JSON.stringify(to)})`);
      return new Promise((resolve) => webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)));
    }, url);
    expect(wasStopped).toBe(true);
  }
  await invoke(ui, 'state');
  expect([ui.page.url(), ui.app.windows().length, await opened(), paths]).toEqual([address, 1, allowed, []]);
});

test('a sign-in link is one argument of the opener, and a script is never given to it', async ({
  cli,
  serve,
  search,
  scratch,
}) => {
  test.skip(process.platform === 'win32', 'The stub opener is a shell script.');
  const log = path.join(scratch, 'opened');
  const opener = search.plant('opener', `#!/bin/sh\nprintf '%s\\n' "$#" "$1" >> '${log}'\n`);
  fs.chmodSync(opener, 0o700);
  const { mcp, mock } = await protectedServer(serve);
  const words = ['list', '--url', mcp.url];
  mock.metadata.authorization_endpoint = 'javascript:void(0)';
  expect((await cli.run(words, { env: { BROWSER: opener } })).code).toBe(3);
  mock.metadata.authorization_endpoint = 'https://as.test/$(x)';
  const { child, done } = cli.start(words, { env: { BROWSER: opener } });
  await expect
    .poll(() => fs.existsSync(log) && fs.readFileSync(log, 'utf8'))
    .toEqual(expect.stringMatching(/^1\nhttps:\/\/as\.test\/\$\(x\)\?\S+\n$/));
  child.kill();
  await done;
});
