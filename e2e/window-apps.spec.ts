import fs from 'node:fs';
import { WebSocket } from 'ws';
import { listener, officialApp, ownApps, runningApp, showApp } from './support/apps.ts';
import { expect, test } from './support/cli.ts';
import { filesUnder, recordsIn } from './support/servers.ts';
import { Ui } from './support/window.ts';

const captureIn = (home: string) => filesUnder(home).find((file) => file.endsWith('.tapline'))!;

async function useOfficialApp(ui: Ui) {
  await showApp(ui, 'get-time');
  const app = await runningApp(ui);
  const time = app.getByRole('code');
  await expect(time).toHaveText(/^\d{4}-.*Z$/);
  const first = await time.innerText();
  await app.getByRole('button', { name: 'Get Server Time' }).click();
  await ui.button('Allow once').click();
  await expect(time).not.toHaveText(first);
  await expect(time).toHaveText(/^\d{4}-.*Z$/);
  await app.getByRole('button', { name: 'Send Message' }).click();
  await expect(ui.region('App')).toContainText('This is message text.');
  await expect(ui.region('App').getByRole('note')).toHaveCount(0);
}

/** The guards of the frame, which are the same in the window and in a browser. */
async function expectSandbox(ui: Ui, declared: { origin: string; paths: string[] }) {
  const other = await listener();
  const address = ui.page.url();
  await showApp(ui, 'declared');
  const app = await runningApp(ui);
  const found = await app.evaluate(async (elsewhere) => {
    const outcome = async (step: () => unknown) => (async () => step())().catch((error) => error.name);
    localStorage.setItem('kept', 'in memory');
    return {
      facts: [origin, typeof (globalThis as any).tapline, document.referrer, localStorage.getItem('kept')],
      parent: await outcome(() => parent.location.href),
      top: await outcome(() => (top!.location.href = elsewhere)),
      popup: await outcome(() => open(elsewhere)),
      clipboard: await outcome(() => navigator.clipboard.writeText('text')),
    };
  }, other.origin);
  expect(found).toEqual({
    facts: ['null', 'undefined', '', 'in memory'],
    parent: 'SecurityError',
    top: 'SecurityError',
    popup: null,
    clipboard: 'NotAllowedError',
  });
  expect([await app.reaches(`${declared.origin}/data`), await app.reaches(other.origin)]).toEqual([true, false]);
  await expect(ui.region('App')).toContainText(`Add "${other.origin}" to _meta.ui.csp.connectDomains`);
  await expect(ui.region('App')).toContainText('"tapline://app" is not an http, https, ws or wss origin');
  await expect(ui.field('Content security policy')).toContainText(`connect-src ${declared.origin};`);
  const url = app.url();

  await app.evaluate((elsewhere) => void setTimeout(() => (location.href = elsewhere)), `${declared.origin}/away`);
  await expect(ui.region('App')).toContainText('The app tried to leave its page');
  expect([declared.paths, other.paths, ui.page.url()]).toEqual([['/data'], [], address]);
  return url;
}

test('the official example runs, is torn down, and leaves its messages in a capture that runs nothing', async ({
  ui,
  home,
}) => {
  await ui.launch(officialApp);
  await useOfficialApp(ui);
  await expect(ui.page.getByRole('option', { name: 'get-time' })).toContainText('App');
  await ui.button('Messages').click();
  await expect(ui.rows('from app: reply to ui/resource-teardown')).toHaveCount(1);
  await ui.filter('method:ui/message');
  await expect(ui.rows('app ui/message')).toHaveText([/from app: ui\/message/, /to app: reply to ui\/message/]);
  await ui.rows('from app: ui/message').click();
  await expect(ui.page.getByRole('tree', { name: 'Message' })).toContainText('"ui/message"');
  expect(recordsIn(captureIn(home)).find(({ from }) => from === 'client').raw).toContain(
    '"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}',
  );

  await ui.button('Stop').click();
  await ui.sidebar('Captures').first().click();
  await ui.openTool('get-time');
  await ui.tab('App').click();
  await expect(ui.outcome).toContainText('A capture runs no app');
  await expect(ui.page.locator('iframe')).toHaveCount(0);
});

test('in the window an app reaches only what it declared', async ({ ui }) => {
  const declared = await listener();
  await ui.launch(ownApps(declared.origin));
  await expectSandbox(ui, declared);
  await showApp(ui, 'plain');
  expect(await (await runningApp(ui)).reaches(declared.origin)).toBe(false);
  await showApp(ui, 'listed');
  expect(await (await runningApp(ui)).reaches(declared.origin)).toBe(true);
});

test('in a browser an app runs as well, and never has the token or the socket', async ({ cli, ui }) => {
  const { child, output, done } = cli.start(process.platform === 'linux' ? [] : ['--browser'], {
    env: { DISPLAY: '', WAYLAND_DISPLAY: '' },
  });
  try {
    await expect.poll(() => output.stdout).toMatch(/http\S+\n/);
    const url = new URL(/http\S+/.exec(output.stdout)![0]);
    const opened = ui.app.waitForEvent('window');
    await ui.app.evaluate(
      ({ BrowserWindow }, address) => void new BrowserWindow({ width: 1440, height: 860 }).loadURL(address),
      url.href,
    );
    const browser = new Ui(await opened);
    await browser.launch(officialApp);
    await useOfficialApp(browser);

    const declared = await listener();
    await browser.launch(ownApps(declared.origin));
    const page = await expectSandbox(browser, declared);
    expect(page).toMatch(/\/sandbox\/[\da-f]{32}$/);
    expect(page).not.toContain(url.pathname);
    expect((await fetch(page)).status).toBe(404);
    const refusal = await new Promise((resolve) => new WebSocket(`${url}api`, { origin: 'null' }).on('error', resolve));
    expect(String(refusal)).toContain('403');

    await browser.launch(ownApps(url.origin));
    await showApp(browser, 'declared');
    await expect(browser.region('App')).toContainText("covers Tapline's own address");
  } finally {
    child.kill();
    await done;
  }
});

test("an app's calls obey visibility and approval, its links the gate, and its secrets the mask", async ({
  ui,
  home,
}) => {
  await ui.app.evaluate(({ shell }) => {
    const links: string[] = ((globalThis as any).links = []);
    shell.openExternal = async (link) => void links.push(link);
  });
  await ui.launch(ownApps('https://a.test', '--modern', '--token', 'canary-0123456789'));
  await showApp(ui, 'plain', { text: 'hello' });
  const app = await runningApp(ui);
  await expect.poll(() => app.heard('tool-result')).toMatchObject([{ content: [], structuredContent: { writes: 0 } }]);
  expect(await app.heard('tool-input')).toEqual([{ arguments: { text: 'hello' } }]);

  const call = (name: string) => app.ask('tools/call', { name, arguments: { text: 'canary-0123456789' } });
  const answered = async (asked: Promise<any>, button: string) => (await ui.button(button).click(), asked);
  expect((await call('for_model')).message).toContain('visibility does not include "app"');
  expect((await call('unlisted')).message).toContain('lists no tool named unlisted');
  expect((await answered(call('write'), 'Refuse')).message).toContain('did not allow write');
  expect((await call('count')).structuredContent).toEqual({ writes: 0 });
  await answered(call('write'), 'Allow once');
  await answered(call('write'), 'Always for this tool');
  expect((await call('write')).structuredContent).toEqual({ writes: 3 });
  expect((await app.ask('resources/read', { uri: 'ui://silent' })).contents[0].text).toContain('noSuchFunction');

  const link = (url: string) => app.ask('ui/open-link', { url });
  expect((await link('x-test://hello')).message).toContain('opens only https links');
  expect(await answered(link('https://refused.test/'), 'Refuse')).toEqual({ isError: true });
  expect(await answered(link('https://allowed.test/'), 'Open the link')).toEqual({});
  expect(await ui.app.evaluate(() => (globalThis as any).links)).toEqual(['https://allowed.test/']);

  await ui.page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(() => app.heard('host-context-changed')).toContainEqual({ theme: 'dark' });
  expect(await app.ask('ui/request-display-mode', { mode: 'fullscreen' })).toEqual({ mode: 'fullscreen' });
  await ui.button('Leave full screen').click();
  expect(await app.ask('ui/request-display-mode', { mode: 'fullscreen' })).toEqual({ mode: 'inline' });

  const capture = fs.readFileSync(captureIn(home), 'utf8');
  expect(capture).toMatch(/from app: tools\/call.*\[masked:/);
  expect(capture).not.toContain('canary-0123456789');

  await ui.button('Reload').click();
  await expect.poll(() => app.isDetached()).toBe(true);
  const again = (await runningApp(ui)).ask('tools/call', { name: 'write' });
  expect((await answered(again, 'Refuse')).message).toContain('did not allow write');
});

test('a blank, cancelled or flooding app is explained', async ({ ui }) => {
  await ui.launch(ownApps('https://a.test'));
  await showApp(ui, 'missing');
  await expect(ui.region('App')).toContainText("The app's resource is missing");
  await showApp(ui, 'html');
  await expect(ui.region('App')).toContainText('ui://html has text/html, so a host would not show it');
  await showApp(ui, 'silent');
  await expect(ui.region('App')).toContainText('noSuchFunction is not defined (line 1)');
  await expect(ui.region('App')).toContainText('The app has not initialized');

  await showApp(ui, 'slow');
  await ui.tab('Result').click();
  await ui.button('Cancel').click();
  await ui.tab('App').click();
  const app = await runningApp(ui);
  await expect.poll(() => app.heard('tool-cancelled')).toEqual([{ reason: 'cancelled' }]);

  await app.evaluate(() => {
    const log = () => (globalThis as any).tell('notifications/message', { level: 'info', data: 'again' });
    setInterval(() => Array.from({ length: 5000 }, log));
  });
  await expect(ui.region('App')).toContainText('The app sent over 500 messages in a second');
  await expect(ui.page.locator('iframe')).toHaveCount(0);

  await ui.button('Reload').click();
  await (
    await runningApp(ui)
  ).evaluate(() => {
    const doubling = Array.from({ length: 40 }).reduce((part) => [part, part], []);
    setTimeout(() => parent.postMessage(doubling, '*'));
  });
  await expect(ui.region('App')).toContainText('a message that is too large');
});
