import http from 'node:http';
import { WebSocket } from 'ws';
import { expect, test } from './support/cli.ts';
import { faulty } from './support/servers.ts';
import { Ui } from './support/window.ts';

const statusOf = (url: string, headers = {}) =>
  new Promise((resolve) => http.get(url, { headers }, (response) => resolve(response.resume().statusCode)));
const connects = (url: string, origin?: string) =>
  new Promise((resolve) => {
    const socket = new WebSocket(url, { origin });
    socket.on('open', () => (socket.close(), resolve(true))).on('error', () => resolve(false));
  });

test('without a display the same UI is served, only with the token and from its own origin', async ({ cli, ui }) => {
  const flags = process.platform === 'linux' ? [] : ['--browser'];
  const { child, output, done } = cli.start([...flags, '--', ...faulty()], {
    env: { DISPLAY: '', WAYLAND_DISPLAY: '' },
  });
  try {
    await expect.poll(() => output.stdout).toMatch(/http:\/\/127\.0\.0\.1:\d+\/[\da-f]{48}\//);
    if (flags.length === 0) expect(output.stderr).toContain('There is no display');
    const url = /http\S+/.exec(output.stdout)![0];
    const { origin } = new URL(url);
    expect(await statusOf(url)).toBe(200);
    expect(await statusOf(`${origin}/`)).toBe(403);
    expect(await statusOf(`${origin}/${'0'.repeat(48)}/`)).toBe(403);
    expect(await statusOf(url, { host: 'rebound.test:80' })).toBe(403);
    expect(await statusOf(url, { origin: 'https://other.test' })).toBe(403);
    expect(await statusOf(`${url}..%2fmain/cli.js`)).toBe(404);
    expect(
      await Promise.all([
        connects(`${url}api`, origin),
        connects(`${url}api`, 'https://other.test'),
        connects(`${origin}/api`, origin),
      ]),
    ).toEqual([true, false, false]);

    // A window with no preload is an ordinary Chromium page.
    const opened = ui.app.waitForEvent('window');
    await ui.app.evaluate(
      ({ BrowserWindow }, address) => void new BrowserWindow({ width: 1300, height: 800 }).loadURL(address),
      url,
    );
    const browser = new Ui(await opened);
    await browser.call('echo', { text: 'through the socket' });
    await expect(browser.outcome).toContainText('through the socket');
  } finally {
    child.kill();
    await done;
  }
});

test('the page has no Node, runs no inline script, and can call only the API', async ({ ui }) => {
  await expect(ui.field('Command')).toBeVisible();
  const found = await ui.page.evaluate(async () => {
    const page = globalThis as any;
    document.body.append(
      Object.assign(document.createElement('script'), { textContent: 'globalThis.injected = true' }),
    );
    return {
      reach: [typeof page.require, typeof page.process, typeof page.injected, Object.keys(page.tapline)],
      answers: await Promise.all([
        page.tapline.invoke('shutdown', []),
        page.tapline.invoke('startServer', [{}]),
        page.tapline.invoke('overview', ['/not/opened']),
      ]),
    };
  });
  expect(found.reach).toEqual(['undefined', 'undefined', 'undefined', ['invoke', 'subscribe', 'pathOf', 'desktop']]);
  expect(found.answers.map(({ error }) => error)).toEqual([
    expect.stringContaining('no method'),
    expect.stringContaining('not valid'),
    expect.stringContaining('not open'),
  ]);
});
