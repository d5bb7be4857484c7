import fs from 'node:fs';
import path from 'node:path';
import { eventsIn, textOf } from './support/cli.ts';
import { event, expect, type Handler, json, plainServer, test, textResult } from './support/http.ts';

test.describe.configure({ mode: 'parallel' });

const STREAM = { 'content-type': 'text/event-stream' };
const inSession = (): object => ({ 'mcp-session-id': 's1' });
const RAW_CALL = '{"jsonrpc":"2.0","id":"r","method":"tools/call","params":{"name":"ping"}}';

/** A modern server whose tool becomes a task. `onPoll` may answer a poll in its own way. */
function taskServer(onPoll: (count: number, ...rest: Parameters<Handler>) => unknown): Handler {
  let polls = 0;
  return (seen, response, request) => {
    const { id, method } = seen.message;
    const reply = (result: object): unknown =>
      json(response, {
        jsonrpc: '2.0',
        id,
        result: { resultType: 'complete', ttlMs: 0, cacheScope: 'private', ...result },
      });
    if (method === 'server/discover') return reply({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} } });
    if (method === 'tools/list') return reply({ tools: [{ name: 'job', inputSchema: { type: 'object' } }] });
    if (method === 'tools/call')
      return reply({ resultType: 'task', taskId: 't1', status: 'working', pollIntervalMs: 50 });
    return (
      onPoll(++polls, seen, response, request) ||
      reply({ taskId: 't1', status: 'completed', result: textResult('done') })
    );
  };
}

test("a server's own error is not taken for a lost session", async ({ cli, serve }) => {
  for (const [status, code, message] of [
    [400, -32602, 'Missing required argument: session_name'],
    [400, -32000, 'A session_name is too long'],
    [404, -32601, 'Method not found'],
    [404, -32002, 'Resource not found'],
  ] as const) {
    const refuse: Handler = (seen, response) =>
      json(response, { jsonrpc: '2.0', id: seen.message.id, error: { code, message } }, status);
    const result = await cli.against((await serve(plainServer(refuse, inSession))).url, ['call', 'ping']);
    expect([result.code, result.json.error]).toEqual([1, { code, message }]);
  }
  const forget: Handler = (_, response) => response.writeHead(404).end();
  expect((await cli.against((await serve(plainServer(forget, inSession))).url, ['call', 'ping'])).stderr).toContain(
    'no longer knows session',
  );
});

test('a task outlives polls that fail', async ({ cli, serve }) => {
  const { url, seen } = await serve(
    taskServer((count, { message: { id } }, response) => {
      if (count === 1) return response.writeHead(502).end('blip');
      if (count === 2) return response.destroy();
      return count === 3 && json(response, { jsonrpc: '2.0', id, error: { code: -32603, message: 'busy' } }, 503);
    }),
  );
  const result = await cli.against(url, ['call', 'job']);
  expect([textOf(result), seen.some(({ body }) => body.includes('tasks/cancel'))]).toEqual(['done', false]);
  expect((await cli.run(['show', result.file, '--filter', 'method:tools/call is:ok'])).stdout).toContain('job');
});

test('a task that cannot be polled is left running', async ({ cli, serve }) => {
  const { url, seen } = await serve(taskServer((_count, _seen, response) => response.writeHead(502).end()));
  expect(await cli.against(url, ['call', 'job', '--timeout', '2'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('The task t1 was not cancelled'),
  });
  expect(seen.filter(({ body }) => body.includes('tasks/cancel'))).toEqual([]);
});

test('raw text that gets no reply names the cause', async ({ cli, serve }) => {
  const cases: [Handler, RegExp][] = [
    [(_, response) => response.destroy(), /connection was dropped/],
    [(_, response) => response.writeHead(202).end(), /HTTP 202/],
    [(_, response) => response.writeHead(404).end(), /no longer knows session/],
  ];
  for (const [handler, cause] of cases) {
    const result = await cli.against((await serve(plainServer(handler, inSession))).url, ['send', '--raw', RAW_CALL]);
    expect([result.code, result.stderr]).toEqual([3, expect.stringMatching(cause)]);
  }
  expect((await cli.against((await serve(plainServer())).url, ['send', '--raw', RAW_CALL])).code).toBe(0);
});

test('an echoed cookie and a decoded Basic password stay off the disk', async ({ cli, serve }) => {
  const echo: Handler = ({ message: { id } }, response) =>
    json(response, { jsonrpc: '2.0', id, result: textResult('canary-cookie canary-password /a/long/path') });
  const { url } = await serve(plainServer(echo, () => ({ 'set-cookie': 'sid=canary-cookie; Path=/a/long/path' })));
  const { file } = await cli.against(url, [
    'call',
    'ping',
    '--header',
    `Authorization: Basic ${btoa('me:canary-password')}`,
  ]);
  expect(fs.readFileSync(file, 'utf8')).not.toContain('canary');
  expect(fs.readFileSync(file, 'utf8')).toContain('] /a/long/path');
});

test('a resumption that is refused is tried again', async ({ cli, serve }) => {
  let id: number;
  let tries = 0;
  const plain = plainServer(({ message }, response) => {
    id = message.id;
    response.writeHead(200, STREAM).end('id: e1\nretry: 300\ndata:\n\n');
  });
  const { url } = await serve((seen, response, request) => {
    if (!seen.headers['last-event-id']) return plain(seen, response, request);
    if (++tries === 1) return response.destroy();
    return tries === 2
      ? response.writeHead(503).end()
      : response.writeHead(200, STREAM).end(event({ id, result: textResult('resumed') }));
  });
  expect(textOf(await cli.against(url, ['call', 'ping']))).toBe('resumed');
});

test("the server's own stream comes back after an outage", async ({ cli, serve }) => {
  let gets = 0;
  const { url } = await serve((seen, response, request) => {
    if (seen.method !== 'GET') return plainServer()(seen, response, request);
    if (++gets === 1) return response.writeHead(200, STREAM).end('id: 1\ndata:\n\n');
    if (gets < 4) return gets === 2 ? response.destroy() : response.writeHead(502).end();
    return response.writeHead(200, STREAM).write(event({ method: 'notifications/tools/list_changed' }));
  });
  const { child, output, done } = cli.start(['send', 'tools/list', '--follow', '60', '--url', url]);
  await expect.poll(() => output.stdout).toContain('list_changed');
  child.kill();
  expect((await done).stderr).toMatch(/own stream is down[^]*open again/);
});

test('retry: 0 is named, and brings no storm', async ({ cli, serve }) => {
  let gets = 0;
  const { url } = await serve((seen, response, request) =>
    seen.method === 'GET'
      ? response.writeHead(200, STREAM).end(`retry: 0\nid: ${++gets}\ndata:\n\n`)
      : plainServer()(seen, response, request),
  );
  const { records } = await cli.against(url, ['send', 'tools/list', '--follow', '2']);
  expect(JSON.stringify(eventsIn(records, 'warning'))).toContain('retry: 0');
  expect(gets).toBeLessThan(15);
});

test('a SOCKS proxy is refused by name, and is sent nothing', async ({ cli, serve }) => {
  const [proxy, { url }] = [await serve(plainServer()), await serve(plainServer())];
  const socks = proxy.origin.replace('http://', 'socks5://me:canary-pw@');
  const unset = Object.keys(process.env).filter((name) => /proxy$/i.test(name));
  const env = { ...Object.fromEntries(unset.map((name) => [name, undefined])), ALL_PROXY: socks };
  const { code, stderr } = await cli.against(url, ['list'], { env });
  expect([code, stderr, proxy.seen]).toEqual([3, expect.stringContaining('SOCKS proxy socks5://127.0.0.1'), []]);
});

test('a corrupt body, a 303 and a CA file without a certificate each have their own cause', async ({
  cli,
  serve,
  scratch,
}) => {
  for (const encoding of ['gzip', 'br']) {
    const corrupt = await serve(
      plainServer((_, response) => json(response, 'not compressed at all', 200, { 'content-encoding': encoding })),
    );
    expect((await cli.against(corrupt.url, ['call', 'ping'])).stderr).toContain('cannot be decompressed');
  }
  const moved = await serve((_, response) => response.writeHead(303, { location: '/there' }).end());
  expect((await cli.against(moved.url, ['list'])).stderr).toContain(`points to ${moved.origin}/there`);
  fs.writeFileSync(path.join(scratch, 'key.pem'), '-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n');
  expect((await cli.against(moved.url.replace('http', 'https'), ['list', '--ca', 'key.pem'])).stderr).toContain(
    'holds no certificate',
  );
});

test('a list that ignores its cursor is stopped early', async ({ cli, serve }) => {
  const { url } = await serve((seen, response, request) => {
    const { id, method } = seen.message ?? {};
    const result = { tools: [{ name: 'ping', inputSchema: { type: 'object' } }], nextCursor: `c${id}` };
    return method === 'tools/list'
      ? json(response, { jsonrpc: '2.0', id, result })
      : plainServer()(seen, response, request);
  });
  expect((await cli.against(url, ['list'])).stderr).toContain('the same page 3 times');
});
