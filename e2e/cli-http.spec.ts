import { execFile } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import selfsigned from 'selfsigned';
import { sentIn, textOf } from './support/cli.ts';
import {
  event,
  everythingServer,
  expect,
  type Handler,
  json,
  modernServer,
  plainServer,
  test,
  textResult,
} from './support/http.ts';

test.describe.configure({ mode: 'parallel' });

const STREAM = { 'content-type': 'text/event-stream' };
const heads = (records: any[], from: string) =>
  records.filter((record) => record.part === 'head' && record.from === from).map(({ raw }) => raw);

test('the transport and the era are found from the URL alone, and each attempt is on record', async ({
  cli,
  serve,
}) => {
  const everything = await serve(everythingServer());
  const streamable = await cli.against(everything.url, ['call', 'get-sum', 'a=2', 'b=40']);
  expect(textOf(streamable)).toContain('42');
  expect(heads(streamable.records, 'client').at(-1)).toMatch(/^DELETE \/mcp HTTP\/1\.1\r\n[^]*Mcp-Session-Id: /);

  const sse = await cli.against(`${everything.origin}/sse`, ['call', 'get-sum', 'a=2', 'b=40']);
  expect(textOf(sse)).toContain('42');
  expect(
    heads(sse.records, 'server')
      .slice(0, 4)
      .map((head) => head.split(' ')[1]),
  ).toEqual(['405', '405', '200', '202']);
  expect((await cli.run(['show', sse.file, '--filter', 'is:error'])).stdout).toBe('');

  const modern = await cli.against((await serve(modernServer())).url, ['list']);
  expect([modern.json.protocolVersion, sentIn(modern.records).some(({ method }) => method === 'initialize')]).toEqual([
    '2026-07-28',
    false,
  ]);
});

test('the recorded head is the one that was sent, and every POST accepts both media types', async ({ cli, serve }) => {
  const arrived: string[] = [];
  const { url, seen } = await serve((one, response, request) => {
    arrived.push(
      [
        `${one.method} ${one.path} HTTP/1.1`,
        ...request.rawHeaders.flatMap((name, at, all) => (at % 2 ? [] : `${name}: ${all[at + 1]}`)),
      ].join('\r\n'),
    );
    return plainServer()(one, response, request);
  });
  const { records, code } = await cli.against(url, ['list', '--header', 'x-TWICE: 1', '--header', 'x-TWICE: 2']);
  expect([code, heads(records, 'client')]).toEqual([0, arrived]);
  expect(new Set(seen.filter(({ method }) => method === 'POST').map(({ headers }) => headers.accept))).toEqual(
    new Set(['application/json, text/event-stream']),
  );
  expect((await cli.against(url, ['list', '--header', 'Accept: */*'])).stderr).toContain('may answer 406');
});

test('modern headers mirror the body, encoded where they must be', async ({ cli, serve }) => {
  const { url, seen } = await serve(modernServer());
  expect(textOf(await cli.against(url, ['call', 'route', '--args', '{"region":" Zürich\\n"}']))).toBe(
    'routed to  Zürich\n',
  );
  expect(seen.at(-1)!.headers).toMatchObject({
    'mcp-method': 'tools/call',
    'mcp-name': 'route',
    'mcp-param-region': '=?base64?IFrDvHJpY2gK?=',
  });
  expect((await cli.against(url, ['call', 'add', 'a=1', 'b=1', '--header', 'Mcp-Name: other'])).json.error.code).toBe(
    -32020,
  );
});

test('each way of failing over HTTP has its own cause, and the capture stays whole', async ({ cli, serve }) => {
  const page =
    (status: number): Handler =>
    (_, response) =>
      response.writeHead(status, { 'content-type': 'text/html' }).end('<html><title>Bad Gateway</title></html>');
  const closed = await serve(page(200));
  closed.server.close();
  const cases: [Handler | string, RegExp][] = [
    [closed.url, /connection was refused.*ECONNREFUSED/],
    [page(502), /HTTP 502 .* HTML page titled "Bad Gateway"/],
    [page(200), /web page, not an MCP endpoint/],
    [page(404), /HTTP 404[^]*HTTP\+SSE was tried too/],
    [page(421), /allowed hosts/],
    [(_, response) => response.writeHead(307, { location: '/mcp' }).end(), /redirected more than 10 times/],
    [(_, response) => response.writeHead(401).end(), /HTTP 401, but publishes no OAuth metadata/],
    [plainServer((_, response) => response.destroy()), /connection was dropped/],
    [
      plainServer((_, response) => response.writeHead(200, STREAM).write('data: {"jsonrpc"', () => response.destroy())),
      /dropped in the middle/,
    ],
    [
      plainServer((_, response) => response.writeHead(200, STREAM).end(': bye\n\n')),
      /ended the event stream of tools\/call without a reply/,
    ],
    [plainServer((_, response) => response.writeHead(202).end()), /HTTP 202 Accepted, with no body/],
    [
      plainServer((_, response) => response.writeHead(200, { 'content-type': 'application/json' }).end('{"id":')),
      /not a valid JSON-RPC reply/,
    ],
  ];
  for (const [server, cause] of cases) {
    const { code, stderr, records } = await cli.against(
      typeof server === 'string' ? server : (await serve(server)).url,
      ['call', 'ping'],
    );
    expect([code, stderr, records.at(-1).event]).toEqual([3, expect.stringMatching(cause), 'disconnect']);
  }
});

test('a reply is exact in any framing: split, multi-line, CR-ended, compressed or large', async ({ cli, serve }) => {
  const result = '{"content":[],"n":9007199254740993}';
  const reply = (id: number) => `{"jsonrpc":"2.0","id":${id},"result":${result}}`;
  const framings: Handler[] = [
    async ({ message }, response) => {
      response.writeHead(200, STREAM);
      for (const char of `: hello\r\nid: 1\r\ndata:\r\n\r\nevent: message\rdata:${reply(message.id).replace(',', ',\r\ndata: ')}\r\r`)
        response.write(char);
      response.end();
    },
    ({ message }, response) =>
      response
        .writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' })
        .end(zlib.gzipSync(reply(message.id))),
  ];
  for (const framing of framings)
    expect((await cli.against((await serve(plainServer(framing))).url, ['call', 'ping'])).stdout).toBe(`${result}\n`);
  const large = await serve(
    plainServer(({ message }, response) =>
      response.writeHead(200, STREAM).end(event({ id: message.id, result: textResult('x'.repeat(30_000_000)) })),
    ),
  );
  expect(textOf(await cli.against(large.url, ['call', 'ping']))).toHaveLength(30_000_000);
});

test('a cut stream is resumed after its last event', async ({ cli, serve }) => {
  let id: number;
  const plain = plainServer(
    ({ message }, response) => (
      (id = message.id),
      response
        .writeHead(200, STREAM)
        .write('id: e1\nretry: 20\ndata:\n\n', () => setTimeout(() => response.destroy(), 200))
    ),
  );
  const { url } = await serve((seen, response, request) =>
    seen.headers['last-event-id'] === 'e1'
      ? response.writeHead(200, STREAM).end(event({ id, result: textResult('resumed') }))
      : plain(seen, response, request),
  );
  expect(textOf(await cli.against(url, ['call', 'ping']))).toBe('resumed');
});

for (const status of [404, 400]) {
  test(`a session lost with ${status} is begun again, and the call is not repeated`, async ({ cli, serve }) => {
    let session = 1;
    const lose: Handler = (_, response) => (
      session++,
      json(response, { jsonrpc: '2.0', id: null, error: { code: -32000, message: 'No valid session' } }, status)
    );
    const { url, seen } = await serve(plainServer(lose, () => ({ 'mcp-session-id': `s${session}` })));
    const { code, stderr } = await cli.against(url, ['call', 'ping']);
    expect([code, stderr]).toEqual([3, expect.stringMatching(/no longer knows session s1.*did not repeat/)]);
    expect(stderr.includes('requires 404')).toBe(status === 400);
    expect(
      seen.flatMap(({ message, headers }) =>
        /^(?:initialize|tools)/.test(message?.method) ? `${message.method} ${headers['mcp-session-id']}` : [],
      ),
    ).toEqual(['initialize undefined', 'tools/list s1', 'tools/call s1', 'initialize undefined']);
  });
}

test('events that arrive in a bunch are put down to buffering', async ({ cli, serve }) => {
  const buffered: Handler = async ({ message: { id } }, response) => {
    response.writeHead(200, STREAM).flushHeaders();
    await sleep(700);
    response.end(
      [1, 2]
        .map((progress) => event({ method: 'notifications/progress', params: { progressToken: id, progress } }))
        .join('') + event({ id, result: textResult('done') }),
    );
  };
  expect((await cli.against((await serve(plainServer(buffered))).url, ['call', 'ping'])).stderr).toContain(
    'probably buffering',
  );
});

test('credentials follow a redirect within the origin, never to another, and stay off the disk', async ({
  cli,
  serve,
}) => {
  const other = await serve(plainServer());
  const first = await serve(({ path: asked }, response) =>
    response
      .writeHead(307, { location: asked.startsWith('/mcp?') ? '/moved' : other.url, 'set-cookie': 'sid=canary-cookie' })
      .end(),
  );
  const result = await cli.against(`${first.url.replace('//', '//me:canary-pw@')}?api_key=canary-query`, [
    'call',
    'ping',
    '--header',
    'X-Api-Key: canary-header',
    '--header',
    'Cookie: a=tiny',
  ]);
  expect(textOf(result)).toBe('pong');
  expect(first.seen.find((seen) => seen.path === '/moved')!.headers).toMatchObject({
    'x-api-key': 'canary-header',
    authorization: `Basic ${btoa('me:canary-pw')}`,
  });
  expect(JSON.stringify(other.seen)).not.toMatch(/canary|authorization|cookie/);
  expect(fs.readFileSync(result.file, 'utf8')).not.toMatch(new RegExp(`canary|tiny|${btoa('me:canary-pw')}`));
});

test('a request copied as curl works, with its secret in a variable', async ({ cli, serve }) => {
  test.skip(process.platform === 'win32', 'The command is for a POSIX shell.');
  const { url, seen } = await serve(modernServer());
  const { file } = await cli.against(url, [
    'call',
    'route',
    `region=it's $(here) \`x\``,
    '--header',
    'Authorization: Bearer canary-token',
  ]);
  const original = seen.at(-1)!;
  const { stdout: command } = await cli.run(['show', file, '--curl', '--filter', 'tool:route']);
  expect(command).not.toContain('canary');
  const { stdout } = await promisify(execFile)('/bin/sh', ['-c', command], {
    env: { PATH: process.env.PATH, AUTHORIZATION: 'canary-token' },
  });
  expect(stdout).toContain("routed to it's $(here) `x`");
  expect(seen.at(-1)).toEqual({ ...original, headers: { ...original.headers, connection: undefined } });
});

test('localhost is reached on IPv6 alone', async ({ cli, serve }) => {
  const served = await serve(plainServer(), { host: '::1' }).catch(() => undefined);
  test.skip(!served && !process.env.CI, 'This machine has no IPv6 loopback.');
  expect(textOf(await cli.against(served!.url, ['call', 'ping']))).toBe('pong');
});

test('a private certificate is named, and trusted by file; a client certificate is shown; a proxy is used', async ({
  cli,
  serve,
  scratch,
}) => {
  const issue = (name: string) => {
    const extensions = [
      { name: 'basicConstraints', cA: true },
      { name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] },
    ];
    const { cert, private: key } = selfsigned.generate([{ name: 'commonName', value: name }], {
      keySize: 2048,
      algorithm: 'sha256',
      extensions,
    });
    fs.writeFileSync(path.join(scratch, `${name}.pem`), `\ufeff${cert}`);
    fs.writeFileSync(path.join(scratch, `${name}.key`), key);
    return { cert, key };
  };
  const [own, client] = [issue('server'), issue('client')];
  const open = await serve(plainServer(), { tls: own });
  expect(await cli.against(open.url, ['list'])).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/not signed by a trusted authority[^]*server, issued by server/),
  });
  expect((await cli.against(open.url, ['list', '--ca', 'server.pem'])).code).toBe(0);
  fs.writeFileSync(path.join(scratch, 'system.pem'), own.cert);
  expect(
    (await cli.against(open.url, ['list'], { env: { SSL_CERT_FILE: path.join(scratch, 'system.pem') } })).code,
  ).toBe(process.platform === 'linux' ? 0 : 3);

  const strict = await serve(plainServer(), { tls: { ...own, ca: client.cert, requestCert: true } });
  expect((await cli.against(strict.url, ['list', '--ca', 'server.pem'])).code).toBe(3);
  expect(
    (await cli.against(strict.url, ['list', '--ca', 'server.pem', '--cert', 'client.pem', '--key', 'client.key'])).code,
  ).toBe(0);

  const proxy = await serve(plainServer());
  const tunnels: string[] = [];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url!);
    const upstream = net.connect(Number(new URL(open.url).port), '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    socket
      .on('error', () => {})
      .pipe(upstream)
      .on('error', () => {})
      .pipe(socket);
  });
  const env = { http_proxy: proxy.origin, https_proxy: proxy.origin, no_proxy: '', NO_PROXY: '' };
  expect((await cli.against(open.url, ['list', '--ca', 'server.pem'], { env })).code).toBe(0);
  expect(tunnels[0]).toBe(new URL(open.url).host);
  const direct = await serve(plainServer());
  await cli.against(direct.url, ['list'], { env });
  expect([proxy.seen[0]!.path, direct.seen]).toEqual([direct.url, []]);
  await cli.against(direct.url, ['list'], { env: { ...env, no_proxy: '127.0.0.1' } });
  expect(direct.seen).not.toEqual([]);
});
