import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import type { ModelReply } from '../../../shared/agent/conversation.ts';
import { type ModelApi, NEW_MODEL } from '../../../shared/agent/settings.ts';
import { dataFolder } from '../data-folder.ts';
import { listenOnLoopback } from '../http/loopback.ts';
import type { Keychain } from '../servers/vault.ts';
import { ModelStore } from './model-store.ts';
import { Model } from './model.ts';

const keychain: Keychain = { isAvailable: () => true, seal: btoa, unseal: atob };
const SETTINGS = { ...NEW_MODEL, baseUrl: 'http://127.0.0.1:1', model: 'small' };
const file = (): string => dataFolder('agent.json');

afterEach(() => vi.unstubAllEnvs());
beforeEach(() => {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'));
  vi.stubEnv('TAPLINE_HOME', home);
  return () => fs.rmSync(home, { recursive: true });
});

test('stored settings open, with their key', () => {
  fs.copyFileSync(new URL('../../../e2e/stored/1-agent/agent.json', import.meta.url), file());
  const store = new ModelStore(keychain);
  expect(store.settings).toMatchObject({ model: 'stored-model', system: 'Be brief.', maxTokens: 2048, maxTurns: 6 });
  expect(store.endpoint(store.settings).key).toBe('stored-key-1234');
});

test('a key is sealed for one origin, outlasts a run with no keychain, and can be forgotten', () => {
  new ModelStore(keychain).save(SETTINGS, ' the-key-12345\n');
  expect(fs.readFileSync(file(), 'utf8')).not.toContain('the-key');
  expect(fs.statSync(file()).mode & 0o077).toBe(process.platform === 'win32' ? 0o066 : 0);
  new ModelStore(undefined).save(SETTINGS, null);
  expect(new ModelStore(keychain).endpoint(SETTINGS).key).toBe('the-key-12345');
  const saved = fs.readFileSync(file(), 'utf8');

  fs.writeFileSync(file(), saved.replaceAll('127.0.0.1:1', '127.0.0.1:2'));
  const moved = new ModelStore(keychain);
  expect(moved.endpoint(moved.settings).key).toBe('');

  fs.writeFileSync(file(), saved);
  new ModelStore(keychain).save(SETTINGS, '');
  expect(new ModelStore(keychain).state.keyed).toEqual([]);
});

test.each(['{"version":1,"sett', '{"version":2}', '{"version":1,"settings":{}}'])(
  '%s is reported and left alone',
  (text) => {
    fs.writeFileSync(file(), text);
    const store = new ModelStore(keychain);
    store.save(SETTINGS, null);
    expect(store.state).toMatchObject({ settings: SETTINGS, problem: expect.stringContaining('Could not read') });
    expect(fs.readFileSync(file(), 'utf8')).toBe(text);
  },
);

test.each([
  ['http://models.invalid/v1', 'the-key-12345', 'over plain http'],
  ['http://me:word@127.0.0.1:1', '', 'cannot hold a user'],
  ['127.0.0.1:1', '', 'starts with https://'],
  ['http://127.0.0.1:1', 'two\nlines', 'Paste it again'],
])('%s with the key "%s" is not saved', (baseUrl, key, reason) => {
  expect(() => new ModelStore(keychain).save({ ...SETTINGS, baseUrl }, key)).toThrow(reason);
  expect(fs.existsSync(file())).toBe(false);
});

async function askAt(api: ModelApi, handler: http.RequestListener | undefined): Promise<ModelReply> {
  const { port, close } = await listenOnLoopback(0, handler ?? (() => {}));
  if (handler) onTestFinished(close);
  else await close();
  return ask(api, `http://127.0.0.1:${port}`);
}

function ask(api: ModelApi, baseUrl: string, signal = new AbortController().signal): Promise<ModelReply> {
  return new Model({ api, baseUrl, key: '' }).ask(
    'small',
    { system: '', messages: [], tools: [], maxTokens: 1 },
    { signal, toolLabels: [], waits: ({ reason }) => expect.unreachable(`It waited after ${reason}`) },
  );
}

test.each(['anthropic', 'openai-chat'] as const)('%s: an endpoint that is not one is explained', async (api) => {
  await expect(askAt(api, undefined)).rejects.toThrow('nothing is listening');
  await expect(askAt(api, (_, response) => response.end('<html></html>'))).rejects.toThrow(
    'Check the API and the base URL',
  );
  await expect(askAt(api, (_, response) => response.end('event: message_start\ndata: {\n\n'))).rejects.toThrow(
    'not JSON',
  );
  await expect(askAt(api, (_, response) => response.writeHead(404).end('404 page not found'))).rejects.toThrow(
    'HTTP 404: 404 page not found',
  );
  await expect(
    askAt(api, (request, response) =>
      request.resume().on('end', () => response.write(':\n\n', () => response.destroy())),
    ),
  ).rejects.toThrow(/closed (the connection|it)/);
});

test('calls with no index or no id are told apart', async () => {
  const calls = [
    { id: 'a', function: { name: 'one', arguments: '{"n":' } },
    { function: { arguments: '1.0}' } },
    { id: 'b', function: { name: 'two' } },
    { index: 5, function: { name: 'three', arguments: '{}' } },
  ];
  const chunk = JSON.stringify({ choices: [{ delta: { tool_calls: calls }, finish_reason: 'stop' }] });
  const { parts } = await askAt('openai-chat', (_, response) => response.end(`data: ${chunk}\n\n`));
  expect(parts).toMatchObject([
    { id: 'a', name: 'one', json: '{"n":1.0}' },
    { id: 'b', name: 'two', json: '{}' },
    { id: expect.stringMatching(/^call_/), name: 'three', json: '{}' },
  ]);
});

const answering =
  (body: string, status = 200): http.RequestListener =>
  (_, response) =>
    response
      .writeHead(status, { 'content-type': /^[[{]/.test(body) ? 'application/json' : 'text/event-stream' })
      .end(body);
const streamOf = (...deltas: string[]): string =>
  `${deltas.map((delta) => `data: {"choices":[{"delta":${delta}}]}\n\n`).join('')}data: [DONE]\n\n`;
const callOf = (name: string, args: string): string =>
  `{"tool_calls":[{"id":"","function":{"name":"${name}","arguments":${args}}}]}`;
const EXACT = '{"id":9007199254740993,"ratio":1.0}';

test.each([
  [
    'calls with neither index nor id',
    streamOf(callOf('a', '"{}"'), callOf('a', '"{ }"'), callOf('b', '""')),
    [
      { name: 'a', json: '{}' },
      { name: 'a', json: '{ }' },
      { name: 'b', json: '{}' },
    ],
  ],
  [
    'a name in every piece',
    streamOf(...['"{\\"n\\":"', '"{}}"', '""'].map((piece) => callOf('a', piece))),
    [{ json: '{"n":{}}' }],
  ],
  ['arguments as an object', streamOf(callOf('a', EXACT)), [{ json: EXACT }]],
  [
    'content as blocks',
    streamOf('{"content":[{"thinking":[{"text":"Hm"}]},{"text":"Hi"}]}'),
    [
      { type: 'thinking', text: 'Hm' },
      { type: 'text', text: 'Hi' },
    ],
  ],
  [
    'a reply that is not streamed',
    `{"choices":[{"message":${callOf('a', EXACT)},\n"finish_reason":"tool_calls"}]}`,
    [{ name: 'a', json: EXACT }],
  ],
])('a compatible server may send %s', async (_, body, parts) => {
  expect((await askAt('openai-chat', answering(body))).parts).toMatchObject(parts);
});

test.each([
  [400, '{"object":"error","message":"No parser"}', /HTTP 400: No parser$/],
  [422, '{"detail":[{"msg":"Extra inputs"}]}', /HTTP 422: .*Extra inputs/],
  [400, '[{"error":{"message":"In a list"}}]', /HTTP 400: In a list$/],
  [400, '{"error":"Too long"}', /HTTP 400: Too long$/],
  [200, '{"error":"Unexpected endpoint"}', /error: Unexpected endpoint\nCheck the API and the base URL/],
  [
    429,
    '{"error":{"message":"Spent","type":"insufficient_quota","code":"credit_balance_exhausted"}}',
    /Spent\n.*credit/,
  ],
  [
    429,
    '{"error":{"message":"Spent","type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}',
    /Spent\n.*credit/,
  ],
])('HTTP %i with %s is told, and not tried again', async (status, body, told) => {
  for (const api of ['anthropic', 'openai-chat'] as const)
    await expect(askAt(api, answering(body, status))).rejects.toThrow(told);
});

test("an error in llama.cpp's own field is told", async () => {
  await expect(askAt('openai-chat', answering('error: {"message":"Too long"}\n\n'))).rejects.toThrow(
    'mid-stream: Too long',
  );
});

test('the proxy carries requests, except those to a local model', async () => {
  const seen: string[] = [];
  const stop = new AbortController();
  let isClosed = false;
  const proxy = http.createServer((request, response) => {
    if (seen.push(`${request.url} ${request.headers['proxy-authorization']}`) === 1)
      return answering(streamOf('{"content":"Relayed"}'))(request, response);
    response.on('close', () => (isClosed = true)).write(':\n\n', () => stop.abort());
  });
  proxy.on('connect', ({ url }, socket) => socket.end('HTTP/1.1 407 Who\r\n\r\n', () => seen.push(`CONNECT ${url}`)));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  for (const name of ['http_proxy', 'https_proxy'])
    vi.stubEnv(name, `http://me:word@127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');

  expect((await askAt('openai-chat', answering(streamOf('{"content":"Direct"}')))).parts).toMatchObject([
    { text: 'Direct' },
  ]);
  expect((await ask('openai-chat', 'http://models.invalid/v1')).parts).toMatchObject([{ text: 'Relayed' }]);
  await expect(ask('anthropic', 'http://models.invalid', stop.signal)).rejects.toThrow('aborted');
  await expect.poll(() => isClosed).toBe(true);
  await expect(ask('anthropic', 'https://models.invalid')).rejects.toThrow('The proxy wants credentials');
  expect(seen).toEqual([
    `http://models.invalid/v1/chat/completions Basic ${btoa('me:word')}`,
    `http://models.invalid/v1/messages Basic ${btoa('me:word')}`,
    'CONNECT models.invalid:443',
  ]);
});
