import path from 'node:path';
import { eventsIn, textOf } from './support/cli.ts';
import { plainServer } from './support/http.ts';
import { CLI, modern, recordsIn } from './support/servers.ts';
import { expect, tapped, test } from './support/tap.ts';

test.describe.configure({ mode: 'parallel' });

const ADD = ['call', 'add', 'a=1', 'b=2'];

test('a stdio tap injects faults, and its capture does not blame the server', async ({ cli, scratch }) => {
  const through = async (fault: string) => {
    const file = path.join(scratch, `${fault.slice(0, 4)}.tapline`);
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
  const mocked = await cli.against([process.execPath, CLI, 'mock', failed.file], ADD);
  expect(mocked.stdout).not.toContain('Out of stock');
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

test('a fault that cannot work is refused before anything runs', async ({ cli }) => {
  const { code, stderr } = await cli.run(['tap', '--fault', 'cut is:waiting', '--', ...modern()]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('is:waiting cannot be known of a frame')]);
});
