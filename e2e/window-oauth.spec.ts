import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { Provider } from 'oidc-provider';
import { expectAccessible } from './support/axe.ts';
import { expect, json, plainServer, test } from './support/http.ts';
import { protectedServer } from './support/oauth.ts';
import { filesUnder } from './support/servers.ts';
import type { AppWindow } from './support/window.ts';

test.describe.configure({ mode: 'parallel' });

/** Clicks the button, and gives the link that would have gone to the system's browser. */
async function linkOpenedBy(ui: AppWindow) {
  await ui.button('Open the browser').waitFor();
  await ui.app.evaluate(
    ({ shell }) =>
      void ((globalThis as any).opened = new Promise((resolve) => (shell.openExternal = async (url) => resolve(url)))),
  );
  await ui.button('Open the browser').click();
  return ui.app.evaluate<string>(() => (globalThis as any).opened);
}

/** Goes through a provider's login and consent forms as a browser would. */
async function signInAt(link: string) {
  const cookies = new Map<string, string>();
  for (let request: [string, RequestInit?] = [link]; ;) {
    const response = await fetch(request[0], {
      ...request[1],
      redirect: 'manual',
      headers: { cookie: [...cookies.values()].join('; ') },
    });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0]!, cookie.split(';')[0]!);
    const page = await response.text();
    const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
    if (response.headers.has('location')) request = [new URL(response.headers.get('location')!, request[0]).href];
    else if (prompt)
      request = [
        request[0],
        { method: 'POST', body: new URLSearchParams({ prompt, login: 'tester', password: 'any' }) },
      ];
    else return page;
  }
}

test('a full login against oidc-provider, then refresh, expire and forget', async ({ ui, serve, home }) => {
  const listener = http.createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(listener.address() as any).port}`;
  const issued = new Set<string>();
  const provider = new Provider(issuer, {
    scopes: ['openid', 'offline_access', 'read'],
    features: {
      registration: { enabled: true },
      resourceIndicators: { enabled: true, getResourceServerInfo: () => ({ scope: 'read', accessTokenFormat: 'jwt' }) },
    },
  });
  provider.on('grant.success', ({ body }) => issued.add(body.access_token));
  listener.on('request', provider.callback());
  const mcp = await serve((seen, response, request) => {
    if (seen.path.startsWith('/.well-known/oauth-protected-resource'))
      return json(response, { resource: mcp.url, authorization_servers: [issuer], scopes_supported: ['read'] });
    return issued.has(seen.headers.authorization?.slice('Bearer '.length) ?? '')
      ? plainServer()(seen, response, request)
      : response.writeHead(401).end();
  });

  try {
    await ui.type(mcp.url);
    await expect(ui.handshake).toContainText('waiting for the browser');
    expect(await signInAt(await linkOpenedBy(ui))).toContain('You can close this tab');
    await expect(ui.handshake).toContainText(
      /Challenge.*Resource metadata.*Authorization server.*Client.*Sign-in.*Token.*1 tool/,
    );
    await expect(ui.page.getByRole('tree', { name: 'Claims' })).toContainText('sub "tester"');
    await ui.button('Refresh').click();
    await expect.poll(() => issued.size).toBe(2);
    await expect(ui.handshake).toContainText('Refresh');
    await ui.button('Expire').click();
    await expect(ui.field('Token')).toContainText('Expired');
    await ui.call('ping');
    await expect(ui.outcome).toContainText('pong');
    expect(issued.size).toBe(3);

    await ui.tab('Timeline').click();
    await ui.button('Forget').click();
    await ui.call('ping');
    await ui.button('Open the browser').waitFor();
    await expectAccessible(ui.page, 'sign-in');
    await ui.button('Cancel sign-in').click();
    await expect(ui.outcome).toContainText('cancelled the sign-in');
    expect(
      filesUnder(home).filter((file) => [...issued].some((token) => fs.readFileSync(file).includes(token))),
    ).toEqual([]);
  } finally {
    listener.close().closeAllConnections();
  }
});

test('a refresh that fails keeps the token, and a forgotten client registers again', async ({ ui, serve }) => {
  const { mcp, mock, requestsTo } = await protectedServer(serve);
  await ui.type(mcp.url);
  await fetch(await linkOpenedBy(ui));
  await expect(ui.handshake).toContainText('1 tool');
  mock.onToken = (_, response) => response.writeHead(503).end('down');
  await ui.button('Refresh').click();
  await expect(ui.page.getByRole('alert')).toContainText('failed at "Refresh"');
  await expect(ui.field('Token')).toContainText('By its refresh token');

  mock.valid.clear();
  mock.onToken = ({ body }, response) =>
    body.includes('refresh_token') && json(response, { error: 'invalid_client' }, 401);
  await ui.call('ping');
  await fetch(await linkOpenedBy(ui));
  await expect(ui.outcome).toContainText('pong');
  expect(requestsTo('registration')).toHaveLength(2);
});

test('a call cancelled during a sign-in is never sent, and Forget registers again', async ({ ui, serve }) => {
  const { mcp, requestsTo } = await protectedServer(serve);
  await ui.type(mcp.url);
  await fetch(await linkOpenedBy(ui));
  await expect(ui.handshake).toContainText('1 tool');
  await ui.button('Forget').click();
  await ui.call('ping');
  const link = await linkOpenedBy(ui);
  await ui.button('Cancel').click();
  await expect(ui.outcome).toContainText('cancelled');
  const before = mcp.seen.length;
  await fetch(link);
  await expect.poll(() => requestsTo('token').length).toBe(2);
  await ui.button('Run').click();
  await expect(ui.outcome).toContainText('pong');
  expect(mcp.seen.slice(before).map(({ message }) => message?.method)).toEqual(['tools/call']);
  expect(requestsTo('registration')).toHaveLength(2);
});

test('a step-up that was cancelled can be tried again, and an old tab does not end it', async ({ ui, serve }) => {
  const { mcp, mock } = await protectedServer(serve);
  mock.callScope = 'write';
  await ui.type(mcp.url);
  const oldLink = await linkOpenedBy(ui);
  await fetch(oldLink);
  await expect(ui.handshake).toContainText('1 tool');
  await ui.call('ping');
  await ui.button('Cancel sign-in').click();
  await expect(ui.outcome).toContainText('cancelled the sign-in');
  await ui.button('Run').click();
  const link = new URL(await linkOpenedBy(ui));
  const stale = new URL(link);
  stale.searchParams.set('state', new URL(oldLink).searchParams.get('state')!);
  expect(await (await fetch(stale)).text()).toContain('wrong state');
  await fetch(link);
  await expect(ui.outcome).toContainText('pong');
  await ui.filter('"old tab"');
  await expect(ui.rows()).toHaveCount(1);
});
