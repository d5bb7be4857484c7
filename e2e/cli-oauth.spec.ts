import fs from 'node:fs';
import { eventsIn, textOf } from './support/cli.ts';
import { expect, json, test } from './support/http.ts';
import { protectedServer, WITH_BROWSER } from './support/oauth.ts';

test.describe.configure({ mode: 'parallel' });
test.skip(process.platform === 'win32', 'The stand-in browser is a script with a #! line.');

test("a sign-in records each step and no secret, and keeps the server's headers to the server", async ({
  cli,
  serve,
}) => {
  const { mcp, authority, requestsTo } = await protectedServer(serve);
  const result = await cli.against(
    mcp.url,
    ['call', 'ping', '--header', 'Authorization: Bearer', '--header', 'X-Team: blue'],
    WITH_BROWSER,
  );
  expect(textOf(result)).toBe('pong');
  expect(eventsIn(result.records, 'auth').map(({ data }) => data.step)).toEqual([
    'Challenge',
    'Resource metadata',
    'Authorization server',
    'Client',
    'Sign-in',
    'Sign-in',
    'Token',
  ]);
  expect(fs.readFileSync(result.file, 'utf8')).not.toContain('canary');
  expect(fs.readFileSync(result.file, 'utf8')).not.toContain(
    new URLSearchParams(requestsTo('token')[0]!.body).get('code_verifier'),
  );
  expect(JSON.stringify([authority.seen, mcp.seen.find(({ path }) => path === '/x/meta')])).not.toMatch(
    /x-team|Bearer/,
  );
  expect(requestsTo('registration')[0]!.message).toMatchObject({ scope: 'read', application_type: 'native' });
});

test('with no terminal and no browser it says so at once', async ({ cli, serve }) => {
  const { mcp } = await protectedServer(serve);
  expect(await cli.against(mcp.url, ['list'], { env: { BROWSER: '' } })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Add --login'),
  });
  expect((await cli.against(mcp.url, ['list', '--header', 'Authorization: Bearer wrong-token'])).stderr).toContain(
    'to the Authorization header that is configured',
  );
});

test('the redirect URI is sent exactly as it was set', async ({ cli, serve }) => {
  const { mcp, requestsTo } = await protectedServer(serve);
  const free = await serve(() => {});
  free.server.close();
  const uri = `http://localhost:${new URL(free.origin).port}/cb`;
  expect((await cli.against(mcp.url, ['list', '--client-id', 'known', '--redirect-uri', uri], WITH_BROWSER)).code).toBe(
    0,
  );
  expect([new URLSearchParams(requestsTo('token')[0]!.body).get('redirect_uri'), requestsTo('registration')]).toEqual([
    uri,
    [],
  ]);
  expect(
    (await cli.against(mcp.url, ['list', '--redirect-uri', 'http://0.0.0.0:1/cb'], WITH_BROWSER)).stderr,
  ).toContain('must be http:// on localhost');
});

const FAULTS: [string, (mock: any, origin: string) => unknown, RegExp][] = [
  ['missing metadata', (mock) => (mock.metadataPath = '/gone'), /"Resource metadata"[^]*404 from GET .*\/gone/],
  [
    'another issuer',
    (mock, origin) => (mock.metadata.issuer = origin),
    /issuer does not match[^]* \^\n[^]*authorization_servers/,
  ],
  [
    'no registration',
    (mock) => (mock.metadata.registration_endpoint = undefined),
    /no dynamic registration.*redirect URI http:\/\/127\.0\.0\.1:\d+\/callback/,
  ],
  [
    'a link that is not https',
    (mock) => (mock.metadata.authorization_endpoint = 'x-test:hello'),
    /opens only https links/,
  ],
  ['a wrong state', (mock) => (mock.redirect.state = 'other'), /did not bring back the state/],
  [
    'a wrong iss',
    (mock) => (mock.redirect = { iss: 'https://other.test', code: '', error: 'hidden' }),
    /has iss https:\/\/other\.test(?![^]*hidden)/,
  ],
  ['a refusal', (mock) => (mock.redirect = { code: '', error: 'access_denied' }), /refused: access_denied/],
];

for (const [name, breakIt, cause] of FAULTS) {
  test(`${name} stops the sign-in before any token is asked for`, async ({ cli, serve }) => {
    const { mcp, mock, authority, requestsTo } = await protectedServer(serve);
    breakIt(mock, authority.origin);
    expect(await cli.against(mcp.url, ['list'], WITH_BROWSER)).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(cause),
    });
    expect(requestsTo('token')).toEqual([]);
  });
}

test('a step-up keeps the scopes it had, and stops when it gains nothing', async ({ cli, serve }) => {
  const { mcp, mock, requestsTo } = await protectedServer(serve);
  mock.callScope = 'write';
  expect(textOf(await cli.against(mcp.url, ['call', 'ping'], WITH_BROWSER))).toBe('pong');
  expect(requestsTo('authorization').map(({ path }) => new URL(path, mcp.url).searchParams.get('scope'))).toEqual([
    'read',
    'read write',
  ]);
  mock.grantsScope = false;
  expect(await cli.against(mcp.url, ['call', 'ping'], WITH_BROWSER)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('HTTP 403'),
  });
  expect(requestsTo('authorization')).toHaveLength(4);
});

test('a token that the server refuses is tried once', async ({ cli, serve }) => {
  const { mcp, mock, requestsTo } = await protectedServer(serve);
  mock.onToken = (_, response) => json(response, { access_token: 'unknown-token', token_type: 'Bearer' });
  const result = await cli.against(mcp.url, [
    'list',
    '--grant',
    'client_credentials',
    '--client-id',
    'machine',
    '--client-secret',
    'canary-secret',
  ]);
  expect([result.stderr, requestsTo('token').length]).toEqual([
    expect.stringContaining('again, to a token that had just been issued'),
    1,
  ]);
  expect(fs.readFileSync(result.file, 'utf8')).not.toMatch(new RegExp(`canary|${btoa('machine:canary-secret')}`));
});

test('--timeout ends the wait for the browser', async ({ cli, serve }) => {
  const { mcp } = await protectedServer(serve);
  const result = await cli.against(mcp.url, ['list', '--timeout', '2'], { env: { BROWSER: 'true' } });
  expect([result.code, result.stderr]).toEqual([3, expect.stringMatching(/did not come back to \S+ in 2 s/)]);
  expect((await cli.run(['show', result.file, '--filter', 'method:server/discover'])).stdout).not.toContain('declined');
});

test('a token reply that cannot be used is explained, and stays off the disk', async ({ cli, serve }) => {
  const { mcp, mock } = await protectedServer(serve);
  for (const [reply, cause] of [
    [{ accessToken: 'canary-camel-1', refreshToken: 'canary-camel-2' }, 'failed at "Token"'],
    [{ access_token: 'canary-newline\n', token_type: 'Bearer' }, 'access_token holds "\\n"'],
  ] as const) {
    mock.onToken = (_, response) => json(response, reply);
    const { stderr, file } = await cli.against(mcp.url, ['list'], WITH_BROWSER);
    expect(stderr).toContain(cause);
    expect(stderr + fs.readFileSync(file, 'utf8')).not.toContain('canary');
  }
});

test('missing CORS headers are a note, and no fault', async ({ cli, serve }) => {
  const { mcp } = await protectedServer(serve);
  const { code, records } = await cli.against(mcp.url, ['list'], WITH_BROWSER);
  expect([code, JSON.stringify(eventsIn(records, 'auth').at(-1))]).toEqual([
    0,
    expect.stringContaining('No Access-Control-Allow-Origin'),
  ]);
});
