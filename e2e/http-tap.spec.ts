import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import zlib from 'node:zlib';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { eventsIn, textOf } from './support/cli.ts';
import { event, everythingServer, json, modernServer } from './support/http.ts';
import { protectedServer, WITH_BROWSER } from './support/oauth.ts';
import { ROOT } from './support/servers.ts';
import { expect, test } from './support/tap.ts';

const INFO = { name: 'host', version: '1' };
const call = (id: number, name: string) =>
  JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name } });

async function send(url: string, body?: string, headers: http.OutgoingHttpHeaders = {}): Promise<http.IncomingMessage> {
  return (await once(http.request(url, { method: body ? 'POST' : 'GET', headers }).end(body), 'response'))[0];
}

test('heads and compressed bodies pass as they are, and are recorded decoded and masked', async ({ serve, tapUrl }) => {
  const reply = '{"jsonrpc":"2.0","id":1,"result":{"n":1.0,"echo":"canary-bearer canary-cookie canary-query"}}';
  const head = [
    'X-Odd-CASE',
    'a',
    'x-odd-case',
    'b',
    'Content-Encoding',
    'gzip',
    'Connection',
    'keep-alive',
    'Transfer-Encoding',
    'chunked',
  ];
  let received: string[] = [];
  const server = await serve((_, response, request) => {
    received = request.rawHeaders;
    response.sendDate = false;
    response.writeHead(200, 'Fine', head).end(zlib.gzipSync(reply));
  });
  const tap = await tapUrl(`${server.origin}/v1/api?api_key=canary-query`);
  const response = await send(tap.url, call(1, 'a'), {
    AUTHORIZATION: 'Bearer canary-bearer',
    Cookie: 'id=canary-cookie',
  });
  expect([response.statusMessage, response.rawHeaders, await buffer(response)]).toEqual([
    'Fine',
    head,
    zlib.gzipSync(reply),
  ]);
  expect(received.slice(0, 6)).toEqual([
    'AUTHORIZATION',
    'Bearer canary-bearer',
    'Cookie',
    'id=canary-cookie',
    'Host',
    new URL(server.origin).host,
  ]);
  expect(server.seen[0]).toMatchObject({ path: '/v1/api?api_key=canary-query', body: call(1, 'a') });
  expect((await send(tap.url, call(2, 'a'), { Host: 'rebound.example' })).statusCode).toBe(403);
  expect((await send(tap.url, call(2, 'a'), { Origin: 'https://site.example' })).statusCode).toBe(403);
  expect(server.seen).toHaveLength(1);
  const records = await tap.stop();
  expect(records.findLast(({ kind }) => kind === 'frame').raw).toMatch(
    /^\{"jsonrpc":"2.0","id":1,"result":\{"n":1.0,"echo":"\[masked/,
  );
  expect(fs.readFileSync(tap.file, 'utf8')).not.toContain('canary-');
});

test('a stream is not held back, and a cut on either side reaches the other', async ({ serve, tapUrl }) => {
  const streams: http.ServerResponse[] = [];
  const server = await serve((_, response) => {
    streams.push(response);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  });
  const tap = await tapUrl(server.url);
  const first = await send(tap.url, call(1, 'a'));
  streams[0]!.write('data: {"jsonrpc"');
  expect(String((await once(first, 'data'))[0])).toBe('data: {"jsonrpc"');
  first.destroy();
  await once(streams[0]!, 'close');

  const second = await send(tap.url, call(2, 'b'));
  streams[1]!.write(event({ method: 'notifications/message' }), () => streams[1]!.destroy());
  await expect(text(second)).rejects.toThrow('aborted');

  server.server.close().closeAllConnections();
  const third = await send(tap.url, call(3, 'c'));
  expect([third.statusCode, await text(third)]).toEqual([502, expect.stringContaining('the connection was refused')]);
  expect(eventsIn(await tap.stop(), 'unanswered').map(({ data, raw }) => [data.id, data.cancelled, raw])).toEqual([
    ['1', true, 'The host closed the response to tools/call.'],
    ['2', undefined, expect.stringContaining('dropped')],
    ['3', undefined, expect.stringContaining('refused')],
  ]);
});

test('an endpoint event and a redirect that name the server lead back to the tap', async ({ serve, tapUrl }) => {
  const server = await serve(({ path: asked }, response) =>
    asked === '/sse'
      ? response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .end(`: hi\r\nevent: endpoint\r\ndata: ${server.origin}/mcp?s=1\r\n\r\n`)
      : response.writeHead(307, { location: `${server.origin}/next` }).end(),
  );
  const tap = await tapUrl(`${server.origin}/sse`);
  const stream = await text(await send(tap.url));
  expect(stream).toBe(`: hi\r\nevent: endpoint\r\ndata: ${tap.origin}/.upstream/mcp?s=1\r\n\r\n`);
  expect((await send(/data: (\S+)/.exec(stream)![1]!, call(1, 'a'))).headers.location).toBe(`${tap.origin}/next`);
  expect(server.seen[1]!.path).toBe('/mcp?s=1');
});

test('clients of the 1.x SDK work at once, with sessions and on HTTP+SSE', async ({ serve, tapUrl, cli }) => {
  const server = await serve(everythingServer());
  for (const [route, Transport] of [
    ['/mcp', OldTransport],
    ['/sse', SSEClientTransport],
  ] as const) {
    const tap = await tapUrl(server.origin + route);
    const host = async (message: string) => {
      const client = new OldClient(INFO);
      await client.connect(new Transport(new URL(tap.url)));
      await client.listTools();
      expect((await client.callTool({ name: 'echo', arguments: { message } })).content).toEqual([
        { type: 'text', text: `Echo: ${message}` },
      ]);
      await client.close();
    };
    await Promise.all(['ann', 'bob', 'cy'].map(host));
    const records = await tap.stop();
    const connsOf = (word: string) =>
      records.filter(({ kind, raw }) => kind === 'frame' && raw.includes(`${word}"`)).map(({ conn }) => conn);
    const pairs = ['ann', 'bob', 'cy'].map(connsOf).map((conns) => conns.slice(-2));
    expect(pairs.toSorted()).toEqual([
      [1, 1],
      [2, 2],
      [3, 3],
    ]);
    const { code, json: report } = await cli.run(['check', tap.file, '--json']);
    expect([code, report.findings.filter(({ rule }: any) => /^(?:wire|http)\//.test(rule))]).toEqual([0, []]);
  }
});

test('stateless clients of the 2.x SDK keep their own later rounds', async ({ serve, tapUrl, cli }) => {
  const tap = await tapUrl((await serve(modernServer())).url);
  const host = async () => {
    const client = new Client(INFO, {
      capabilities: { elicitation: {}, roots: {} },
      versionNegotiation: { mode: 'auto' },
    });
    client.setRequestHandler('elicitation/create', async () => ({ action: 'decline' }));
    client.setRequestHandler('roots/list', async () => ({ roots: [] }));
    await client.connect(new StreamableHTTPClientTransport(new URL(tap.url)));
    expect((await client.callTool({ name: 'deploy', arguments: {} })).content).toEqual([
      { type: 'text', text: 'not deployed: decline' },
    ]);
    await client.close();
  };
  await Promise.all([host(), host(), host()]);
  await tap.stop();
  const { stdout } = await cli.run(['show', tap.file]);
  expect(stdout.match(/→ tools\/call +ok/g)).toHaveLength(3);
  expect(stdout).not.toMatch(/no reply|waiting|needs input/);
  expect((await cli.run(['show', tap.file, '--filter', 'is:problem'])).stdout).toBe('');
});

test('replies to the same id pair with their own requests, in any order', async ({ serve, tapUrl }) => {
  const answers: (() => void)[] = [];
  const server = await serve(({ message }, response) => {
    answers.unshift(() =>
      json(response, { jsonrpc: '2.0', id: 1, result: { name: message.params.name, pad: 'x'.repeat(1_500_000) } }),
    );
    if (answers.length === 3) for (const answer of answers) answer();
  });
  const tap = await tapUrl(server.url);
  await Promise.all(['a', 'b', 'c'].map(async (name) => text(await send(tap.url, call(1, name)))));
  const frames = (await tap.stop()).filter(({ kind }) => kind === 'frame');
  const namesIn = (conn: number) =>
    frames
      .filter((one) => one.conn === conn)
      .map(({ raw }) => /"name":"(.)"/.exec(raw)![1])
      .join('');
  expect([1, 2, 3].map(namesIn).toSorted()).toEqual(['aa', 'bb', 'cc']);
});

test('a host signs in through the tap, and no credential is recorded', async ({ serve, tapUrl, cli }) => {
  const { mcp } = await protectedServer(serve);
  const tap = await tapUrl(mcp.url);
  expect(textOf(await cli.against(tap.url, ['call', 'ping', '--login'], WITH_BROWSER))).toBe('pong');
  const records = await tap.stop();
  expect(records.some(({ part, raw }) => part === 'body' && raw.includes(`"resource":"${mcp.url}"`))).toBe(true);
  expect(fs.readFileSync(tap.file, 'utf8')).not.toContain('canary-');

  const authority = await serve((_, response) =>
    json(response, { access_token: 'canary-access', refresh_token: 'canary-refresh' }),
  );
  const second = await tapUrl(authority.url);
  const answer = await text(
    await send(`${second.origin}/token?code=canary-query`, 'code=canary-code&code_verifier=canary-verifier'),
  );
  expect([answer, authority.seen[0]!.body]).toEqual([
    expect.stringContaining('canary-access'),
    'code=canary-code&code_verifier=canary-verifier',
  ]);
  expect((await second.stop()).filter(({ part }) => part === 'body')).toHaveLength(2);
  expect(fs.readFileSync(second.file, 'utf8')).not.toContain('canary-');
});

test('the conformance suite gives the same verdicts through the tap', async ({ serve, tapUrl, scratch }) => {
  // The suite needs a newer Node than Tapline does, and Electron holds one.
  const electron = createRequire(import.meta.url)('electron');
  const suite = path.join(ROOT, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
  const verdictsOn = (url: string) =>
    new Promise<string[]>((resolve) =>
      execFile(
        electron,
        ['-e', `import(${JSON.stringify(pathToFileURL(suite))})`, 'server', '--url', url, '--suite', 'all'],
        { cwd: scratch, env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } },
        (_, stdout) => resolve(stdout.match(/^[✓✗] \S+: \d+ passed, \d+ failed/gm) ?? []),
      ),
    );
  const { url } = await serve(everythingServer());
  const tap = await tapUrl(url);
  const [direct, through] = await Promise.all([verdictsOn(url), verdictsOn(tap.url)]);
  await tap.stop();
  expect(direct.filter((line) => line.startsWith('✓')).length).toBeGreaterThan(10);
  expect(through).toEqual(
    direct.map((line) => (line.includes('dns-rebinding') ? '✓ dns-rebinding-protection: 2 passed, 0 failed' : line)),
  );
});
