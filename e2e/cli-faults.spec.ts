import fs from 'node:fs';
import path from 'node:path';
import { eventsIn, textOf } from './support/cli.ts';
import { plainServer } from './support/http.ts';
import { said, toolCall } from './support/mock.ts';
import { frame } from './support/rules.ts';
import { CLI, modern, recordsIn } from './support/servers.ts';
import { expect, tapped, test } from './support/tap.ts';

test.describe.configure({ mode: 'parallel' });

const ADD = ['call', 'add', 'a=1', 'b=2'];

test('a stdio tap injects faults, and its capture does not blame the server', async ({ cli, scratch }) => {
  const through = async (fault: string) => {
    const file = path.join(scratch, `${fault.replaceAll(/\W/g, '')}.tapline`);
    const run = await cli.against([process.execPath, ...tapped(modern(), '--record', file, '--fault', fault)], ADD);
    return { run, file, actions: eventsIn(recordsIn(file), 'breakpoint').map(({ data }) => data.action) };
  };
  const delayed = await through('delay=50ms tool:add');
  expect([textOf(delayed.run), delayed.actions]).toEqual(['The sum is 3', ['delay', 'forward']]);
  const failed = await through('tool-error="Out of stock" from:server');
  expect([textOf(failed.run), failed.run.code, failed.actions]).toEqual(['Out of stock', 1, ['error']]);
  const cut = await through('disconnect tool:add');
  expect([cut.run.code, cut.actions]).toEqual([3, ['disconnect']]);

  const missing = await through('error=-32601 method:tools/call');
  const findings = async (file: string) =>
    (await cli.run(['check', '--json', file])).json.findings.flatMap(({ rule, severity }: any) =>
      severity === 'note' ? [] : rule,
    );
  const clean = await findings(delayed.file);
  for (const { file } of [failed, cut, missing]) expect(await findings(file)).toEqual(clean);
  const mocked = (file: string) => cli.against([process.execPath, CLI, 'mock', file], ADD);
  const lost = await through('disconnect tool:add from:server');
  for (const { file } of [failed, lost]) expect(textOf(await mocked(file))).toBe('The sum is 3');
  for (const { file } of [cut, missing]) expect((await mocked(file)).stdout).toMatch(/no (?:recording|tools\/call)/i);
});

test('a mock has a reply that was still held when its capture ended', async ({ cli, scratch }) => {
  const file = path.join(scratch, 'held.tapline');
  const data = { action: 'hold', caught: 1, from: 'server', type: 'reply', id: '1' };
  const records = [
    frame('client', toolCall(1, 'add', { a: 1, b: 2 })),
    frame('server', said(1, 'Three')),
    { from: 'tapline', kind: 'event', event: 'breakpoint', data },
  ].map((record, t) => Object.assign(record, { t, conn: 1 }));
  fs.writeFileSync(file, [{ tapline: 1 }, ...records].map((one) => `${JSON.stringify(one)}\n`).join(''));
  const { child, done } = cli.start(['mock', file]);
  const opening = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'a', version: '1' } };
  child.stdin.end(
    `${frame('client', { id: 0, method: 'initialize', params: opening }).raw}\n${frame('client', toolCall(5, 'add', { a: 1, b: 2 })).raw}\n`,
  );
  expect(JSON.parse((await done).stdout.trim().split('\n').at(-1)!)).toMatchObject(said(5, 'Three'));
});

test('an HTTP tap applies each fault as often as it was told', async ({ serve, tapUrl }) => {
  const faults = ['error=-32001:"Rate limited" times=2', 'disconnect times=1', 'cut times=1'];
  const tap = await tapUrl((await serve(plainServer())).url, ...faults.flatMap((fault) => ['--fault', fault]));
  const call = () =>
    fetch(tap.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: '{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"ping"}}',
    }).then(
      (response) => response.text(),
      () => 'disconnected',
    );
  const refusal = '{"jsonrpc":"2.0","id":7,"error":{"code":-32001,"message":"Rate limited"}}';
  const pong = '{"jsonrpc":"2.0","id":7,"result":{"content":[{"type":"text","text":"pong"}]}}';
  for (const expected of [refusal, refusal, 'disconnected', pong.slice(0, pong.length / 2), pong])
    expect(await call()).toBe(expected);
  const frames = (await tap.stop()).filter(({ from, kind }) => from === 'server' && kind === 'frame');
  expect(frames.map(({ raw }) => raw)).toEqual([pong, pong]);
});

test('an HTTP tap drops a waiting request that its host cancels in another exchange', async ({ serve, tapUrl }) => {
  const tap = await tapUrl((await serve(plainServer())).url, '--fault', 'delay=3600s is:request');
  const post = (session: string, message: object) =>
    fetch(tap.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'mcp-session-id': session },
      body: JSON.stringify({ jsonrpc: '2.0', ...message }),
    }).catch(() => {});
  const steps = () => eventsIn(recordsIn(tap.file), 'breakpoint').map(({ raw }) => raw);
  for (const name of ['mine', 'theirs']) void post(name, { id: 7, method: 'tools/call', params: { name } });
  await expect.poll(steps).toHaveLength(2);
  await post('mine', { method: 'notifications/cancelled', params: { requestId: 7 } });
  await expect.poll(() => steps().slice(2)).toEqual(['The client cancelled it, so tools/call mine was dropped.']);
});

test('a fault that cannot work is refused before anything runs', async ({ cli }) => {
  const { code, stderr } = await cli.run(['tap', '--fault', 'cut is:waiting', '--', ...modern()]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('is:waiting cannot be known of a frame')]);
});
