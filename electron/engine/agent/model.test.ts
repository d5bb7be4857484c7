import fs from 'node:fs';
import type http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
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
  return new Model({ api, baseUrl: `http://127.0.0.1:${port}`, key: '' }).ask(
    'small',
    { system: '', messages: [], tools: [], maxTokens: 1 },
    { signal: new AbortController().signal, toolLabels: [], waits: () => {} },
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
