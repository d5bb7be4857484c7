import fs from 'node:fs';
import { EXPORT_FORMATS } from '../shared/transfer/formats.ts';
import { blabbing, blabbingServer, canariesIn, canary, expect, test } from './support/canaries.ts';
import { json } from './support/http.ts';
import { protectedServer, WITH_BROWSER } from './support/oauth.ts';

test.describe.configure({ mode: 'parallel' });

const readersOf = (file: string) => [
  ['show', file, '--curl'],
  ['check', file, '--json'],
  ...EXPORT_FORMATS.map((format) => ['export', file, '--format', format]),
];

test('the search finds a canary in each spelling, and in the name of a file', ({ search, scratch }) => {
  const secret = canary('any', '"/é');
  const base64 = ['', 'u', 'u:'].map((before) => Buffer.from(before + secret).toString('base64'));
  const contents = [JSON.stringify(secret), encodeURIComponent(secret), Buffer.from(secret, 'utf16le'), ...base64];
  contents.forEach((content, index) => fs.writeFileSync(`${scratch}/${index}`, content));
  fs.writeFileSync(`${scratch}/${canary('any')}`, '');
  expect(search.leaksOf(['any', 'other'])).toHaveLength(7);
});

test('what a launched server is given and echoes stays out of all that the commands write', async ({
  cli,
  search,
  host,
  agent,
}) => {
  const names = ['variable', 'flag', 'joined flag', 'URL password', 'dotenv', 'config', 'inherited'];
  const [command, ...args] = blabbing('--token', canary('flag'), `--api-key=${canary('joined flag')}`);
  const env = { CONFIG_SECRET: canary('config'), DATABASE_URL: `postgres://me:${canary('URL password')}@db/shop` };
  const target = [
    ['--config', search.plant('mcp.json', JSON.stringify({ mcpServers: { shop: { command, args, env } } }))],
    ['--dotenv', search.plant('.env', `FILE_PASSWORD=${canary('dotenv')}\n`)],
    ['--env', `API_TOKEN=${canary('variable', '"\\/+é')}`],
  ].flat();
  const options = { env: { ...search.env, SHELL_TOKEN: canary('inherited') } };
  const run = (...words: string[]) => cli.run([...words, ...target, '--inherit-env'], options);

  // The server's own answer is the result that was asked for, and the proof that each canary crossed both ways.
  const called = await run('call', 'say', '--log-level', 'debug', '--record', 'call.tapline');
  expect(canariesIn(called.stdout, names)).toEqual(names);
  search.add('call', called.stderr);
  search.add('error', (await run('call', 'throw', '--record', 'error.tapline')).stderr);
  for (const words of [
    ['check', '--format', 'sarif'],
    ['replay', 'call.tapline', '--format', 'junit'],
    ['probe', '--max-calls', '30', '--save', 'found.calls.json'],
    ['load', 'fail', '--count', '3'],
  ]) {
    const result = await run(...words, '--record', `${words[0]}.tapline`);
    expect(result.code, result.stderr).toBeLessThan(2);
    search.add(words[0]!, result);
  }
  for (const words of readersOf('call.tapline')) search.add(words.join(' '), await cli.run(words, options));

  const tapped = await host('1.x', ['tap', ...target]);
  expect(canariesIn(JSON.stringify(await tapped.call('say')), names)).toEqual(names.slice(0, -1));
  await tapped.client.close();
  const mocked = await (await host('1.x', ['mock', `${search.env.HOME}/call.tapline`])).call('say');
  const relayed = await (await agent(target)).call('say');
  for (const answer of [mocked, relayed]) {
    expect(JSON.stringify(answer)).toContain('[masked:API_TOKEN]');
    search.add('answer', answer);
  }
  expect(search.leaksOf(names)).toEqual([]);
});

test('a secret names no server, and is in no diagnosis', async ({ cli, search }) => {
  const { env } = search;
  const secret = canary('flag');
  const broken = search.plant('broken.toml', `[mcp_servers.a]\nenv = { TOKEN = "${secret}" oops }\n`);
  const runs = await Promise.all(
    [
      ['tap', '--', process.execPath, '--token', secret, 'server.js'],
      ['list', '--record', 'crash.tapline', '--', ...blabbing('--crash', '--token', secret)],
      ['list', '--record', 'absent.tapline', '--', 'no-such-program', '--token', secret],
      ['list', '--record', 'joined.tapline', '--', `no-such-program --token ${secret}`],
      ['list', '--config', broken],
      ['list', '--config', search.plant('broken.json', `{"mcpServers":{"a":{"env":{"TOKEN":${secret}}}}}`)],
      ['list', '--header', `Authorization Bearer ${secret}`, '--url', 'http://127.0.0.1:0/'],
      ['list', '--env', secret, '--', 'true'],
    ].map((words) => cli.run(words, { env })),
  );
  for (const { code, stderr } of runs) {
    expect(code).toBeGreaterThan(1);
    search.add(stderr.slice(0, 80), stderr);
  }
  expect(search.leaksOf(['flag'])).toEqual([]);
});

test('headers, cookies and URLs stay out of captures and exports, sent by Tapline or by a host through a tap', async ({
  cli,
  search,
  serve,
  tapUrl,
}) => {
  const names = ['header', 'cookie', 'second cookie', 'query', 'password', 'set cookie'];
  const server = await serve(
    blabbingServer([canary('set cookie')], { 'set-cookie': `sid=${canary('set cookie')}; Path=/` }),
  );
  const sentTo = (url: string) => [
    ['--url', `${url.replace('//', `//me:${canary('password')}@`)}?key=${canary('query')}`],
    ['--header', `X-Auth: ${canary('header')}`],
    ['--header', `Cookie: a=${canary('cookie')}; b=${canary('second cookie')}`],
  ];
  const tap = await tapUrl(server.url);
  for (const [index, url] of [server.url, tap.url].entries()) {
    const words = ['call', 'say', '--record', `${index}.tapline`, ...sentTo(url).flat()];
    const { stdout, stderr } = await cli.run(words, { env: search.env });
    expect(canariesIn(stdout, names)).toEqual(names);
    search.add('call', stderr);
  }
  await tap.stop();
  for (const words of readersOf(tap.file)) search.add(words.join(' '), await cli.run(words, { env: search.env }));
  expect(search.leaksOf(names)).toEqual([]);
});

test("OAuth's code, tokens and client secret stay out of a capture and its exports", async ({ cli, search, serve }) => {
  const names = ['code', 'access', 'refresh', 'id', 'client'];
  const [code, access_token, refresh_token, id_token, client] = names.map((name) => canary(name));
  const { mcp, mock, requestsTo } = await protectedServer(serve, blabbingServer(names.map((name) => canary(name))));
  mock.redirect.code = code!;
  mock.valid.set(access_token!, 'read');
  mock.onToken = (_, response) => json(response, { access_token, refresh_token, id_token, token_type: 'Bearer' });
  const called = await cli.against(mcp.url, ['call', 'say', '--client-id', 'me', '--client-secret', client!], {
    env: { ...search.env, ...WITH_BROWSER.env },
  });
  expect(canariesIn(JSON.stringify(requestsTo('token')), names)).toEqual(['code', 'client']);
  expect(canariesIn(called.stdout, names)).toEqual(names);
  search.add('call', called.stderr);
  for (const words of readersOf(called.file)) search.add(words.join(' '), await cli.run(words, { env: search.env }));
  expect(search.leaksOf(names)).toEqual([]);
});
