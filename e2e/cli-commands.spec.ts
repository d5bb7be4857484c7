import fs from 'node:fs';
import path from 'node:path';
import { expect, sentIn, test, textOf } from './support/cli.ts';
import { everything, faulty, modern } from './support/servers.ts';

test('list gives the identity and the whole catalog of a real server', async ({ cli }) => {
  const { json, code } = await cli.against(everything(), ['list']);
  expect(code).toBe(0);
  expect(Object.keys(json)).toEqual([
    'protocolVersion',
    'serverInfo',
    'capabilities',
    'instructions',
    'tools',
    'resources',
    'resourceTemplates',
    'prompts',
  ]);
  expect(json).toMatchObject({ protocolVersion: '2025-11-25', serverInfo: { name: 'mcp-servers/everything' } });
  for (const list of ['tools', 'resources', 'resourceTemplates', 'prompts'])
    expect(json[list].length).toBeGreaterThan(1);
  expect((await cli.run(['list', '--', ...modern()])).stdout).toContain(
    'add(a: number, b: number)\n      Adds two numbers.',
  );
});

test('one invalid tool hides no other, and is named', async ({ cli }) => {
  const { json, code, stderr } = await cli.against(faulty('--invalid', '--tools', '3'), ['list']);
  expect(json.tools.map(({ name }) => name)).toEqual(['echo', 'broken', undefined, 'tool_0', 'tool_1']);
  expect(stderr).toContain('tools[1] broken is not valid: /inputSchema/required');
  expect(code).toBe(1);
});

test('every page is fetched, and an endless list is refused', async ({ cli }) => {
  expect((await cli.against(faulty('--tools', '250', '--page', '3'), ['list'])).json.tools).toHaveLength(250);
  expect((await cli.against(faulty('--tools', '5', '--cursor', 'empty'), ['list'])).json.tools).toHaveLength(5);
  expect(await cli.against(faulty('--cursor', 'repeat'), ['list'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('the cursor "again" twice'),
  });
  expect(await cli.against(faulty('--cursor', 'endless'), ['list'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('more than 10,000 pages'),
  });
});

test('numbers are exact in both directions, and the schema types each pair', async ({ cli }) => {
  const sent = await cli.against(faulty(), [
    'call',
    'wire',
    'id=9007199254740993',
    'ratio=1.0',
    'zip=007',
    'loud=false',
    '--args',
    '{\n"k":1e2,"k":2}',
  ]);
  expect(textOf(sent)).toBe('{"k":1e2,"k":2,"id":9007199254740993,"ratio":1.0,"zip":"007","loud":false}');
  expect((await cli.against(faulty(), ['call', 'exact'])).stdout).toBe(
    '{"content":[],"structuredContent":{"id":9007199254740993,"one":1.0,"2":"b","1":"a","k":1,"k":2}}\n',
  );
});

test('send takes any method, in either era', async ({ cli }) => {
  const read = await cli.against(modern(), [
    'send',
    'resources/read',
    '--params',
    '{"uri":"docs://policy","_meta":{"mine":1}}',
  ]);
  expect(read.json.contents[0].text).toBe('Be kind.');
  expect(sentIn(read.records).at(-1).params._meta).toMatchObject({
    mine: 1,
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  });
  const unknown = await cli.against(faulty(), ['send', 'no/such']);
  expect([unknown.code, unknown.json]).toEqual([1, { error: { code: -32601, message: 'Method not found' } }]);
});

test('exit codes tell a tool error from wrong usage', async ({ cli }) => {
  expect((await cli.against(faulty(), ['call', 'fail'])).code).toBe(1);
  const wrong: [string[], string][] = [
    [['list'], 'Name the server'],
    [['list', 'node', 'x.js'], 'Put -- before'],
    [['lsit'], 'neither a command nor a file'],
    [['list', '--protocol', '1999', '--', 'x'], 'Allowed choices'],
    [['call', 'a', '--args', '{', '--', 'x'], '--args is not valid JSON'],
    [['call', 'wire', 'id=abc', '--', ...faulty()], 'id takes an integer'],
    [['list', '--server', 'nobody'], 'No server is saved as nobody'],
    [['show', 'missing.tapline'], 'no such file'],
  ];
  for (const [args, message] of wrong)
    expect(await cli.run(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test("a server's text cannot steer the terminal", async ({ cli }) => {
  const { stdout } = await cli.run(['call', 'markup', '--', ...faulty()]);
  expect(stdout).toContain(String.raw`\u001b[2J\u009b31m\u202e`);
  const asJson = await cli.against(faulty(), ['call', 'markup']);
  expect(asJson.stdout).toMatch(/^[ -~]*\n$/);
  expect(textOf(asJson)).toContain('\x1b[2J\x9b31m\u202e');
});

test('show prints rows for people and records for programs, through one filter', async ({ cli }) => {
  const { file, records } = await cli.against(faulty(), ['call', 'slow', 'steps=3', 'pause=1']);
  const shown = async (...args: string[]) => (await cli.run(['show', file, ...args])).stdout.trimEnd().split('\n');
  expect((await shown('--json')).map((line) => JSON.parse(line))).toEqual(records);
  expect(await shown('--filter', 'tool:slow')).toEqual([
    expect.stringMatching(/→ tools\/call +ok .* slow steps: 3/),
    expect.stringMatching(/← └ progress ×3 .* 3 of 3/),
  ]);
  expect(await shown('--json', '--filter', 'method:tools/call from:server')).toEqual([
    expect.stringContaining('finished'),
  ]);
});

test('--record loses no file', async ({ cli, scratch }) => {
  const record = (name: string) => cli.run(['list', '--record', name, '--', ...faulty()]);
  await record('a.tapline');
  const first = fs.readFileSync(path.join(scratch, 'a.tapline'), 'utf8');
  await record('a.tapline');
  expect(fs.readFileSync(path.join(scratch, 'a.1.tapline'), 'utf8')).toBe(first);
  fs.writeFileSync(path.join(scratch, 'notes.txt'), 'mine');
  expect((await record('notes.txt')).code).toBe(2);
  expect(fs.readFileSync(path.join(scratch, 'notes.txt'), 'utf8')).toBe('mine');
});

test('on a full disk recording stops and says so, and the call still succeeds', async ({ cli }) => {
  test.skip(process.platform !== 'linux', 'Only Linux has /dev/full.');
  const result = await cli.run(['call', 'echo', 'text=hi', '--record', '/dev/full', '--', ...faulty()]);
  expect(result).toMatchObject({
    code: 0,
    stdout: 'hi\n',
    stderr: expect.stringContaining('Recording stopped because the disk is full'),
  });
});

test('secrets reach the server, and never the capture', async ({ cli }) => {
  const secret = 'canary/"é&-0123456789';
  const server = faulty('--api-key', 'canary-flag-value', 'postgres://me:canary-password@db/x');
  const leak = await cli.against(server, ['call', 'leak', 'name=API_TOKEN', '--env', `API_TOKEN=${secret}`]);
  expect(leak.json.structuredContent).toEqual({ secret });
  const dump = await cli.against(server, ['call', 'surroundings', '--inherit-env'], {
    env: { OTHER_SECRET: 'canary-inherited' },
  });
  expect(textOf(dump)).toContain('canary-inherited');
  for (const { file, records, stderr } of [leak, dump]) {
    expect(fs.readFileSync(file, 'utf8') + stderr).not.toContain('canary');
    expect(JSON.parse(records.findLast(({ kind }) => kind === 'frame').raw).result).toBeDefined();
  }
  expect(leak.records.find(({ kind }) => kind === 'stderr')).toMatchObject({
    raw: 'token is [masked:API_TOKEN]',
    masked: true,
  });
});
