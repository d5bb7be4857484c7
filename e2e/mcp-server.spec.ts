import fs from 'node:fs';
import path from 'node:path';
import { mergeTests } from '@playwright/test';
import { TARGET_IDS } from '../shared/targets/ids.ts';
import { sentIn } from './support/cli.ts';
import { test as withHttp, json, plainServer, textResult } from './support/http.ts';
import { expect, launchedIn, test } from './support/mcp.ts';
import { CLIENTS, said, toolCall } from './support/mock.ts';
import { CLI, familyIn, faulty, isAlive, modern } from './support/servers.ts';

test.describe.configure({ mode: 'parallel' });

const textIn = ({ body }: { body: string }) => JSON.parse(body).content[0].text;

for (const protocol of ['2025-11-25', '2026-07-28'])
  test(`it passes its own check with no warning in ${protocol}`, async ({ cli, home }) => {
    const targets = TARGET_IDS.filter((id) => !id.endsWith('-strict')).join();
    const flags = ['--protocol', protocol, '--fail-on', 'warning', '--for', targets, '--env', `TAPLINE_HOME=${home}`];
    const { code, stdout } = await cli.run(['check', ...flags, '--', process.execPath, CLI, 'mcp']);
    expect(stdout).toMatch(/^9 tools[^]*\n0 errors, 0 warnings/);
    expect(code).toBe(0);
  });

for (const kind of CLIENTS)
  test(`a ${kind} client mends a broken server, calls it, and replays it after a change`, async ({
    agent,
    write,
    scratch,
  }) => {
    const orders = path.join(scratch, 'orders');
    const shop = (price: string) =>
      write(`serveShop({ price: (n) => ${price}, onOrder: () => fs.appendFileSync(${JSON.stringify(orders)}, 'x') });`);
    const { use, call, refusal } = await agent(['--', ...write(`import 'left-pad-missing';`)], kind);
    const diagnosis = await refusal('restart_server');
    expect(diagnosis).toContain('exited with code 1');
    expect(diagnosis).toContain("Cannot find package 'left-pad-missing'");
    expect(diagnosis).toMatch(/^Fix: .*install/im);
    expect((await use('read_findings')).body).toMatch(/^error launch\//);

    shop('n * 3');
    const { text, capture } = await use('restart_server');
    expect(text).toMatch(/^Connected to shop 1.0.0[^]*2 tools, 1 prompt/);
    expect((await use('list_catalog')).body).toContain('quote(count: number)  [read-only]\n    Prices some items.');
    expect(textIn(await call('quote', '{"count":2}'))).toBe('6 EUR');
    expect(textIn(await call('order', '{"count":2}'))).toBe('ordered');
    expect((await call('greet', '{"who":"Zoë"}', { kind: 'prompt' })).body).toContain('Hello Zoë');

    shop('n * 4');
    const replay = await use('replay_capture', { capture });
    expect(replay.heading).toMatch(/1 changed, 1 skipped[^]*--allow-writes/);
    expect(replay.body).toMatch(/changed: tools\/call quote .*\n {2}\/content\/0\/text\n {4}- "6 EUR"\n {4}\+ "8 EUR"/);
    expect(fs.readFileSync(orders, 'utf8')).toBe('x');
    const frame = Number(/new frame (\d+)/.exec(replay.body)![1]);
    const pointer = '/result/content/0/text';
    expect((await use('read_frame', { capture: replay.capture, frame, pointer })).body).toBe('"8 EUR"');
  });

test('only the user lets a replay write, and its later pages send nothing', async ({
  agent,
  write,
  capture,
  scratch,
}) => {
  const orders = path.join(scratch, 'orders');
  const server = write(`serveShop({ onOrder: () => fs.appendFileSync(${JSON.stringify(orders)}, 'x') });`);
  const file = capture(
    Array.from({ length: 120 }, (_, id): [string, object][] => [
      ['client', toolCall(id, 'order', { count: id })],
      ['server', said(id, 'out of stock')],
    ]).flat(),
  );
  const { client, bodies, refusal } = await agent(['--allow-writes', '--captures', file, '--', ...server]);
  expect(await refusal('replay_capture', { capture: file, allow_writes: true })).toContain('allow_writes');
  const pages = await bodies('replay_capture', { capture: file });
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.join('\n').match(/^changed: /gm)).toHaveLength(120);
  expect(fs.readFileSync(orders, 'utf8')).toHaveLength(120);
  const { tools } = await client.listTools();
  const destructive = tools.filter(({ annotations }: any) => annotations.destructiveHint);
  expect(destructive.map(({ name }: any) => name)).toEqual(['call_server', 'replay_capture']);
});

test('arguments and results stay exact, and secrets are masked', async ({ agent }) => {
  const secret = 'hunter2-hunter2/é';
  const { use, call, refusal, bodies } = await agent(['--env', `API_TOKEN=${secret}`, '--', ...faulty()]);
  const written = '{"id":9007199254740993,"ratio":1.0,"2":0,"1":0,"k":1,"k":2}';
  expect(textIn(await call('wire', written.replaceAll(',', ',\n ')))).toBe(written);
  expect((await call('exact')).body).toContain('{"id":9007199254740993,"one":1.0,"2":"b","1":"a","k":1,"k":2}');
  expect(await refusal('call_server', { name: 'wire', arguments_json: '{id:1}' })).toContain('not valid JSON');
  expect(await refusal('call_server', { name: 'wire', arguments_json: { id: 1 } })).toContain('inside a string');
  expect(await refusal('call_server', { name: 'wire', arguments: { id: 1 } })).toContain('arguments');

  const leak = await call('leak', '{"name":"API_TOKEN"}');
  expect(JSON.parse(leak.body).structuredContent).toEqual({ secret: '[masked:API_TOKEN]' });
  const crash = await refusal('call_server', { name: 'crash' });
  expect(crash).toMatch(/exited with code 3 during tools\/call crash[^]*\[masked:API_TOKEN\][^]*ZeroDivisionError/);
  const seen = [leak.text, crash, (await use('list_servers')).text, (await use('read_findings')).text];
  expect([...seen, ...(await bodies('query_capture', { capture: leak.capture }))].join()).not.toContain('hunter');
  const placeholder = { name: 'echo', arguments_json: '{"text":"[masked:API_TOKEN]"}' };
  expect(await refusal('call_server', placeholder)).toContain('Nothing was sent');
  const after = await call('fail');
  expect(after.heading).toMatch(/gave a tool error[^]*Started afresh.*exited with code 3/);
  expect(after.isError).toBe(true);
});

test('5,000 tools, a 10 MB result and a long capture come in pages', async ({ agent }) => {
  const many = await agent(['--', ...faulty('--tools', '5000', '--page', '1000')]);
  const pages = await many.bodies('list_catalog', {});
  expect(new Set(pages.join('\n').match(/^\w+(?=\()/gm)).size).toBe(5000);
  expect((await many.use('list_catalog', { search: 'KIND 4321' })).heading).toContain('Entries 1 to 1 of 1.');
  expect(JSON.parse((await many.use('list_catalog', { name: 'tool_77' })).body).inputSchema.required).toEqual([
    'query',
  ]);
  expect(await many.refusal('list_catalog', { cursor: 5000 })).toContain('past the end');
  expect((await many.use('read_findings', { targets: ['openai'] })).body).toMatch(/^error target\/.*for openai/);

  const large = await many.call('large', '{"bytes":10000000}');
  const total = Number(/of ([\d,]+)\./.exec(large.heading!)![1]!.replaceAll(',', ''));
  expect(total).toBeGreaterThan(10_000_000);
  const frameOf = ({ heading, capture }: typeof large) => ({
    capture,
    frame: Number(/frame (\d+)/.exec(heading!)![1]),
  });
  expect((await many.use('read_frame', { ...frameOf(large), cursor: total - 8 })).body).toBe('END"}]}}');
  const text = '😀é\n\n'.repeat(4000);
  const long = await many.call('echo', JSON.stringify({ text }));
  const whole = [long.body, ...(await many.bodies('read_frame', frameOf(long), long.cursor))].join('');
  expect(JSON.parse(whole).result.content[0].text).toBe(text);

  await many.call('flood', '{"count":20000}');
  const query = { capture: large.capture, filter: 'method:notifications/message' };
  expect((await many.use('query_capture', query)).heading).toMatch(/Rows 1 to \d+ of 20,000/);
  expect((await many.use('query_capture', { ...query, newest_first: true })).body).toMatch(/^#\d+ .*line 20000/);
});

test('a flood of stderr leaves its last line in the diagnosis', async ({ agent, write }) => {
  const flood = `process.stderr.write('語'.repeat(300).concat('\\n').repeat(5000) + 'Error: the last word\\n', () => process.exit(7));`;
  const { refusal } = await agent(['--', ...write(flood)]);
  expect(await refusal('restart_server')).toMatch(/exited with code 7[^]*Error: the last word/);
});

test("a server's questions are answered at once, as the user said or else with a no", async ({ agent }) => {
  for (const protocol of ['2025-11-25', '2026-07-28']) {
    const { call } = await agent(['--protocol', protocol, '--', ...modern()]);
    const deploy = await call('deploy');
    expect(textIn(deploy)).toBe('not deployed: cancel');
    expect(deploy.heading).toMatch(/asked for elicitation.*--elicit.*Deploy where\?/);
    expect((await call('docs://policy', undefined, { kind: 'resource' })).body).toContain('Be kind.');
  }
  const { refusal } = await agent(['--elicit', '{"env":"test"}', '--', ...modern()]);
  expect(await refusal('call_server', { name: 'deploy' })).toMatch(/sampling\/createMessage[^]*--sample/);
});

test('concurrent calls share one launch, and a cancel or a restart ends one that hangs', async ({ agent }) => {
  const { use, call, records } = await agent(['--', ...faulty()], '1.x');
  const texts = Array.from({ length: 20 }, (_, n) => `call ${n}`);
  const echoes = await Promise.all(texts.map((text) => call('echo', JSON.stringify({ text }))));
  expect(echoes.map(textIn)).toEqual(texts);
  expect(new Set(echoes.map(({ capture }) => capture)).size).toBe(1);
  const sent = () => sentIn(records(echoes[0]!.capture));
  const hangs = () => sent().filter(({ params }) => params?.name === 'hang');

  const cancel = new AbortController();
  const cancelled = use('call_server', { name: 'hang' }, { signal: cancel.signal }).catch(() => {});
  await expect.poll(hangs).toHaveLength(1);
  cancel.abort();
  await cancelled;
  await expect
    .poll(() => sent().at(-1))
    .toMatchObject({ method: 'notifications/cancelled', params: { requestId: hangs()[0].id } });

  const hanging = call('hang');
  await expect.poll(hangs).toHaveLength(2);
  const restarts = await Promise.all([use('restart_server'), use('restart_server')]);
  expect((await hanging).text).toContain('Restarting');
  expect([echoes[0]!, ...restarts].map(({ capture }) => isAlive(launchedIn(records(capture))))).toEqual([
    false,
    false,
    true,
  ]);
});

for (const ending of ['stdin', 'SIGTERM'] as const)
  test(`its children end with it, at ${ending}, and stdout holds only the protocol`, async ({ cli, scratch }) => {
    test.skip(process.platform === 'win32', 'Windows has no signals.');
    const family = path.join(scratch, 'family');
    const { child, done } = cli.start(['mcp', '--', ...faulty('--family', family, '--banner', 'Hello')]);
    const clientInfo = { name: 'host', version: '1' };
    for (const message of [
      { id: 0, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
      toolCall(1, 'call_server', { name: 'hang' }),
    ])
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    await expect.poll(() => familyIn(family), { timeout: 20_000 }).toHaveLength(3);
    if (ending === 'stdin') child.stdin.end();
    else child.kill(ending);
    const { code, stdout } = await done;
    expect(code).toBe(ending === 'stdin' ? 0 : 143);
    expect(familyIn(family).filter(isAlive)).toEqual([]);
    expect(JSON.parse(stdout).result.serverInfo.name).toBe('tapline');
  });

mergeTests(test, withHttp)(
  'a server at a URL gets its header, and the window opens the run',
  async ({ agent, serve, open }) => {
    const { url, seen } = await serve(
      plainServer(({ message, headers }, response) =>
        json(response, { jsonrpc: '2.0', id: message.id, result: textResult(`got ${headers.authorization}`) }),
      ),
    );
    const { call, use } = await agent(['--url', url, '--header', 'Authorization: Bearer hunter2-hunter2']);
    const reply = await call('whoami');
    expect(textIn(reply)).toBe('got Bearer [masked:Authorization]');
    expect(seen.at(-1)!.headers.authorization).toBe('Bearer hunter2-hunter2');
    expect((await use('list_captures')).body).toContain(reply.capture);
    const ui = await open();
    await ui.sidebar('Captures').first().click();
    await ui.rows('whoami').click();
    await expect(ui.page.getByText('got Bearer [masked:Authorization]').first()).toBeVisible();
  },
);

test('a restart tells of an error that did not stop the handshake, and a wrong argument names the right ones', async ({
  agent,
  write,
}) => {
  const { use, refusal } = await agent(['--', ...write(`console.log('Ready'); serveShop({});`)]);
  expect((await use('restart_server')).text).toMatch(/^Connected[^]*has 1 error to fix.*stdout: "Ready"/);
  write('serveShop({});');
  expect((await use('restart_server')).text).not.toContain('to fix');
  expect(await refusal('call_server', { name: 'quote', arguments: {} })).toContain(
    'Unknown key: arguments. This tool takes server, kind, name, arguments_json',
  );
  expect(await refusal('query_capture')).toContain('Pass a name from list_captures');
});
