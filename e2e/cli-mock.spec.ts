import fs from 'node:fs';
import path from 'node:path';
import { textOf } from './support/cli.ts';
import { expect, said, test, toolCall } from './support/mock.ts';
import { CLI, everything, ROOT } from './support/servers.ts';

test.describe.configure({ mode: 'parallel' });

const MODERN = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};
const lineOf = (message: string | object) =>
  typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message });

/** Pipes the messages through a mock, and gives what it wrote. */
const piped = test.extend<{
  pipe(
    args: string[],
    ...messages: (string | object)[]
  ): Promise<{ lines: string[]; all: any[]; byId: any; stderr: string }>;
}>({
  pipe: ({ cli }, use) =>
    use(async (args, ...messages) => {
      const { child, done } = cli.start(['mock', ...args]);
      child.stdin.end(messages.map(lineOf).join('\r\n\n'));
      const { code, stdout, stderr } = await done;
      expect(code, stderr).toBe(0);
      const lines = stdout.split('\n').slice(0, -1);
      const all = lines.map((line) => JSON.parse(line));
      return { lines, all, byId: Object.fromEntries(all.map((one) => [one.id, one])), stderr };
    }),
});

piped('the recorded text goes out exactly, and big integers are told apart', async ({ capture, pipe }) => {
  const find = (id: string, args: string) =>
    `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"find","arguments":${args}}}`;
  const reply = (id: string) =>
    `{"result": {"z":1.0,"a":9007199254740993,"a":"\\u00e9"}, "id":${id},\n"jsonrpc":"2.0"}`;
  const file = capture([
    ['client', find('1', '{"id":9007199254740993,"n":1.0,"key":"Bearer [masked:KEY]"}')],
    ['server', reply('1')],
    ['client', find('2', '{"id":1,"n":2}')],
    ['server', said(2, 'far')],
  ]);
  const { lines, byId, stderr } = await pipe(
    [file],
    find('18446744073709551615', '{ "key":"Bearer hunter2222", "n":1, "id":9007199254740993 }'),
    find('"near"', '{"key":"Bearer hunter2222","n":1,"id":9007199254740992}'),
    toolCall('typo', 'fnd', { id: 1, n: 2 }),
    { id: 'other', method: 'prompts/list' },
    { id: 'ping', method: 'ping' },
  );
  expect(lines).toContain(reply('18446744073709551615').replace('\n', ''));
  const miss =
    'The capture has no such request. The nearest is tools/call find at 0.000 s: /arguments/id is 9007199254740992 and was 9007199254740993.';
  expect(byId.near.error).toEqual({ code: -32602, message: `Tapline mock: ${miss}` });
  expect(stderr).toContain(`Missed tools/call find. ${miss}`);
  expect(byId.typo.error.message).toContain('at 0.002 s: /name is "fnd" and was "find".');
  expect([byId.other.error.code, byId.ping.result]).toEqual([-32601, {}]);
});

piped('progress and logs go only to a client that asked', async ({ capture, pipe }) => {
  const progress = (progressToken: string) => ({
    method: 'notifications/progress',
    params: { progressToken, progress: 1 },
  });
  const log = { method: 'notifications/message', params: { level: 'info', data: 'working' } };
  const file = capture([
    ['client', toolCall(1, 'work', {}, { _meta: { progressToken: 'theirs' } })],
    ['server', progress('theirs')],
    ['server', log],
    ['server', said(1, 'done')],
    ['server', { method: 'notifications/message', params: { level: 'info', data: 'idle' } }],
  ]);
  const before = async (_meta: object) =>
    (await pipe([file], toolCall(9, 'work', undefined, { _meta }))).all.slice(0, -1);
  const logLevel = 'io.modelcontextprotocol/logLevel';
  expect(await before({ progressToken: 'mine' })).toMatchObject([progress('mine'), log]);
  expect(await before({})).toMatchObject([log]);
  expect(await before(MODERN)).toEqual([]);
  expect(await before({ ...MODERN, [logLevel]: 'debug' })).toMatchObject([log]);
  expect(await before({ ...MODERN, [logLevel]: 'error' })).toEqual([]);
});

piped('pages, several connections, a lost reply, a batch and bad input', async ({ capture, pipe }) => {
  const page = (id: number, cursor?: string) => ({ id, method: 'tools/list', params: { cursor } });
  const file = capture([
    ['client', page(1)],
    ['client', page(1, 'next'), { conn: 2 }],
    ['server', { id: 1, result: { tools: [{ name: 'b' }] } }, { conn: 2 }],
    ['server', { id: 1, result: { tools: [{ name: 'a' }], nextCursor: 'next' } }],
    ['client', toolCall(2, 'hang')],
  ]);
  const { byId, all } = await pipe(
    [file],
    page(1, 'next'),
    { id: 2, method: 'tools/list', params: { _meta: MODERN } },
    toolCall(3, 'hang'),
    {
      id: 4,
      method: 'server/discover',
      params: { _meta: { 'io.modelcontextprotocol/protocolVersion': '2099-01-01' } },
    },
    `[${lineOf({ id: 5, method: 'ping' })},${lineOf({ method: 'notifications/initialized' })}]`,
    'not JSON',
  );
  expect(byId[1].result).toEqual({ tools: [{ name: 'b' }] });
  expect(byId[2].result).toEqual({
    tools: [{ name: 'a' }],
    nextCursor: 'next',
    resultType: 'complete',
    ttlMs: 0,
    cacheScope: 'private',
  });
  expect(byId[3].error.message).toContain('tools/call hang at 0.004 s got no reply in the capture');
  expect([byId[4].error.code, byId.null.error.code]).toEqual([-32022, -32700]);
  expect(all).toContainEqual([{ jsonrpc: '2.0', id: 5, result: {} }]);
});

piped('--latency holds an answer back, and cancelling drops it', async ({ capture, pipe }) => {
  const file = capture([
    ['client', toolCall(1, 'slow')],
    ['client', toolCall(2, 'brief')],
    ['server', said(2, 'soon'), { t: 50 }],
    ['server', said(1, 'in an hour'), { t: 3_600_000 }],
  ]);
  const cancel = { method: 'notifications/cancelled', params: { requestId: 'slow' } };
  const { all } = await pipe([file, '--latency'], toolCall('slow', 'slow'), toolCall('brief', 'brief'), cancel);
  expect(all).toMatchObject([said('brief', 'soon')]);
  expect((await pipe([file], toolCall(1, 'slow'))).all).toMatchObject([said(1, 'in an hour')]);
});

test("Tapline's own captures are served, with a declined probe or made over HTTP", async ({ cli }) => {
  const args = ['call', 'trigger-long-running-operation', 'duration=0.2', 'steps=2'];
  const real = await cli.against(everything(), args);
  const mocked = await cli.against([process.execPath, CLI, 'mock', real.file], args);
  expect([textOf(mocked), mocked.stderr]).toEqual([textOf(real), real.stderr]);
  expect(mocked.records.filter(({ raw }) => raw.includes('notifications/progress'))).toHaveLength(2);

  const folder = path.join(ROOT, 'e2e/stored/1-http/captures');
  const listed = await cli.against(
    [process.execPath, CLI, 'mock', path.join(folder, fs.readdirSync(folder)[0]!)],
    ['list'],
  );
  expect([listed.code, listed.json.tools.length > 0]).toEqual([0, true]);
});

test('what cannot be served is refused by name', async ({ capture, cli, listen }) => {
  const refusal = async (...args: string[]) => {
    const { code, stderr } = await cli.run(['mock', ...args]);
    return `${code} ${stderr}`;
  };
  expect(await refusal('absent.tapline')).toMatch(/^2 .*no such file/);
  expect(await refusal(capture([]))).toMatch(/^2 .*holds no request/);
  const file = capture([['client', toolCall(1, 'x')]]);
  const { url } = await listen('mock', file);
  expect(await refusal(file, '--listen', new URL(url).port)).toMatch(/^2 .*in use/);
  const status = async (headers = {}, body = lineOf({ id: 1, method: 'ping' })) =>
    (await fetch(url, { method: 'POST', headers, body })).status;
  const statuses = [
    status(),
    status({ origin: 'https://example.test' }),
    status({ 'mcp-session-id': 'gone' }),
    status({}, '{'),
  ];
  expect(await Promise.all(statuses)).toEqual([200, 403, 404, 400]);
});

test("a mock of another tool's log leaves no copy of it when its terminal closes", async ({ cli, scratch }) => {
  const temporary = fs.mkdtempSync(path.join(scratch, 'tmp-'));
  const lines = [
    { id: 1, method: 'tools/list' },
    { id: 1, result: { tools: [] } },
  ].map(lineOf);
  fs.writeFileSync(path.join(scratch, 'log.jsonl'), lines.join('\n'));
  const { child, output, done } = cli.start(['mock', 'log.jsonl', '--listen', '0'], { env: { TMPDIR: temporary } });
  await expect.poll(() => output.stderr).toContain('Serving 1 recorded request');
  expect(fs.readdirSync(temporary)).toHaveLength(1);
  child.kill('SIGHUP');
  expect((await done).code).toBe(0);
  expect(fs.readdirSync(temporary)).toEqual([]);
});
