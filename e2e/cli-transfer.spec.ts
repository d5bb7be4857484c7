import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from './support/cli.ts';
import { API_KEY, BIG, FOREIGN_LOGS, TOOLS } from './support/foreign-logs.ts';
import { faulty, recordsIn, ROOT } from './support/servers.ts';

test('show and check take each format by its content, and say what it lacked', async ({ cli, scratch }) => {
  for (const text of Object.values(FOREIGN_LOGS)) {
    fs.writeFileSync(path.join(scratch, 'unnamed'), text);
    const [shown, checked] = await Promise.all([cli.run(['show', 'unnamed']), cli.run(['check', 'unnamed'])]);
    expect(shown.stdout).toMatch(new RegExp(`tools/call +ok .* refund order: ${BIG}, share: 1.0, a: 1, a: 2`));
    expect(shown.stderr).toMatch(/^tapline: Imported unnamed as .* It lacks /);
    expect(checked.stdout).toMatch(/^1 tool,/);
    expect([shown.code, checked.code]).toEqual([0, 0]);
  }
});

test('a reply that lists tools is still a file of tools, and other files are refused by name', async ({
  cli,
  scratch,
}) => {
  const run = (text: string, ...args: string[]) => {
    fs.writeFileSync(path.join(scratch, 'file'), text);
    return cli.run([...args, 'file']);
  };
  expect(await run(`{"jsonrpc":"2.0","id":1,"result":${TOOLS}}`, 'check')).toMatchObject({
    stdout: expect.stringMatching(/^1 tool,/),
    stderr: '',
  });
  for (const args of [['show'], ['export'], ['--browser']])
    expect(await run('Dear Ann\n', ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('an mcpsnoop log, HAR, a Claude Desktop log'),
    });
  expect((await run('{"tapline":2}\n', 'export')).stderr).toContain('is in capture format 2');
});

test('an export masks what a server gave away, and replaces no file', async ({ cli, scratch }) => {
  const { file } = await cli.against(faulty(), ['call', 'echo', `text=api_key=${API_KEY}`]);
  const before = fs.readFileSync(file, 'utf8');
  expect(before).toContain(API_KEY);
  const har = await cli.run(['export', file, '--format', 'har', '--filter', 'tool:echo']);
  expect(har.stderr).toBe('tapline: Exported 1 row. Masked 1 key.\n');
  const [{ request, response }] = har.json.log.entries;
  expect([request.url, response.status]).toEqual(['http://server.stdio.invalid/tools/call/echo', 200]);
  expect(JSON.parse(response.content.text).result.content[0].text).toBe('api_key=[masked:api_key]');

  expect((await cli.run(['export', file, '--output', 'safe.tapline'])).code).toBe(0);
  expect((await cli.run(['show', 'safe.tapline'])).stdout).toContain('api_key=[masked:api_key]');
  for (const [output, reason] of [
    [file, 'is the capture itself'],
    ['safe.tapline', 'exists, and is left as it is'],
    ['no/where', 'no such file or folder'],
  ] as const)
    expect(await cli.run(['export', file, '--format', 'otlp', '--output', output])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(reason),
    });
  expect(fs.readFileSync(file, 'utf8')).toBe(before);
  expect(fs.readdirSync(scratch).filter((name) => name.endsWith('.part'))).toEqual([]);
});

test('a recorded HTTP capture keeps its heads and frames through HAR', async ({ cli, scratch }) => {
  const folder = path.join(ROOT, 'e2e/stored/1-http/captures');
  const stored = path.join(folder, fs.readdirSync(folder)[0]!);
  await cli.run(['export', stored, '--format', 'har', '--output', 'run.har']);
  await cli.run(['export', 'run.har', '--output', 'back.tapline']);
  const trafficIn = (file: string) =>
    recordsIn(file)
      .flatMap(({ kind, from, raw }) => (kind === 'event' ? [] : `${from} ${raw}`))
      .toSorted();
  expect(trafficIn(path.join(scratch, 'back.tapline'))).toEqual(trafficIn(stored));
});
