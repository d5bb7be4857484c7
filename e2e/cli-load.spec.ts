import fs from 'node:fs';
import type http from 'node:http';
import path from 'node:path';
import { eventsIn } from './support/cli.ts';
import { everythingServer, expect, json, modernServer, plainServer, test, textResult } from './support/http.ts';
import { callsSent, loaded, writeCalls } from './support/load.ts';
import { modern, recordsIn } from './support/servers.ts';

const NONE = { ok: 0, toolError: 0, rpcError: 0, timeout: 0, noReply: 0, cancelled: 0 };

test('each kind of outcome is counted, and errors are grouped', async ({ cli }) => {
  const run = await cli.against(loaded, ['load', 'read', 'mixed=true', '--count', '50', '--timeout', '4']);
  expect(run.code).toBe(1);
  expect(run.json.counts).toEqual({ ...NONE, ok: 34, toolError: 10, rpcError: 5, timeout: 1 });
  expect(run.json.errors).toMatchObject([
    { outcome: 'toolError', message: 'Order 1001 is locked', count: 10 },
    { outcome: 'rpcError', message: 'Pool is empty (-32603)', count: 5 },
    { outcome: 'timeout', count: 1 },
  ]);
  expect(run.json.latency.max).toBeGreaterThan(3900);
  expect(callsSent(run.records)).toHaveLength(50);
  expect(eventsIn(run.records, 'load').map(({ data }) => data.phase)).toEqual(['start', 'end']);
});

test('the concurrency is reached and kept, and people get charts', async ({ cli }) => {
  const run = await cli.run(['load', 'read', 'together=25', '--concurrency', '25', '--', ...loaded]);
  expect(run.code).toBe(0);
  expect(run.stdout).toMatch(/up to 25 in flight.*ok 100 .*p90.*Latency over time.*█.*Calls by latency.*█/s);
});

test('a stalled server cannot hide behind calls that were never sent', async ({ cli }) => {
  const pace = ['--rate', '100', '--duration', '2', '--concurrency', '5', '--timeout', '4'];
  const run = await cli.against(loaded, ['load', 'read', 'answers=1', ...pace]);
  expect(run.code).toBe(1);
  expect(run.json).toMatchObject({ sent: 6, unsent: 194, peakInFlight: 5, counts: { ok: 1, timeout: 5 } });
  expect(run.json.histogram.reduce((sum: number, { count }: any) => sum + count, 0)).toBe(200);
});

test('a saved call is sent exactly, with its secret, which reaches no output', async ({ cli, scratch }) => {
  writeCalls(path.join(scratch, 'calls.json'), {
    'Sign\u00a0in': ['read', '{"key":"[masked:LOADED_TOKEN]","n":9007199254740993,"f":1.0}'],
  });
  const flags = ['--calls', 'calls.json', '--count', '3', '--env', 'LOADED_TOKEN=canary-0123456789'];
  const run = await cli.against(loaded, ['load', 'Sign in', 'label=7', ...flags]);
  expect(run.json.errors).toEqual([{ outcome: 'toolError', message: 'Expired: [masked:LOADED_TOKEN]', count: 3 }]);
  expect(callsSent(run.records)[0].raw).toContain('"n":9007199254740993,"f":1.0,"label":"7"}');
  expect(run.stdout + run.stderr + fs.readFileSync(run.file, 'utf8')).not.toContain('canary');
  const unknown = await cli.run(['load', 'read', ...flags, '--', ...loaded]);
  expect(unknown).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no call named read; it has Sign\u00a0in'),
  });
});

test('a tool that may write, and a run past a limit, are refused', async ({ cli }) => {
  const refused = await cli.against(loaded, ['load', 'write']);
  expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('--allow-writes') });
  expect(callsSent(refused.records)).toEqual([]);
  const tooMany = await cli.run(['load', 'read', '--concurrency', '1001', '--', 'never-started']);
  expect(tooMany).toMatchObject({ code: 2, stderr: expect.stringContaining('from 1 to 1,000') });
});

test('a server that dies ends the run with its diagnosis and the figures so far', async ({ cli }) => {
  const run = await cli.against(loaded, ['load', 'read', 'dieAt=31', '--concurrency', '1']);
  expect(run.code).toBe(3);
  expect(run.json).toMatchObject({ state: 'failed', counts: { ...NONE, ok: 30, noReply: 1 } });
  expect(run.stderr).toMatch(/code 9.*Out of file handles/s);
});

test('Ctrl-C gives the figures so far', async ({ cli, scratch }) => {
  test.skip(process.platform === 'win32', 'A signal cannot be sent there.');
  const file = path.join(scratch, 'run.tapline');
  const { child, done } = cli.start(['load', 'read', 'answers=20', '--json', '--record', file, '--', ...loaded]);
  await expect(() => expect(callsSent(recordsIn(file))).toHaveLength(24)).toPass();
  child.kill('SIGINT');
  const run = await done;
  expect(run.code).toBe(130);
  expect(run.json).toMatchObject({ state: 'stopped', counts: { ...NONE, ok: 20, cancelled: 4 } });
});

test('both eras work, over stdio and HTTP', async ({ cli, serve }) => {
  const [{ url: modernUrl }, { url: legacyUrl }] = [await serve(modernServer()), await serve(everythingServer())];
  for (const [server, tool] of [
    [modern(), 'add'],
    [modernUrl, 'add'],
    [legacyUrl, 'get-sum'],
  ] as const) {
    const run = await cli.against(server as string, ['load', tool, 'a=1', 'b=2', '--count', '20', '--allow-writes']);
    expect([run.code, run.json.counts]).toEqual([0, { ...NONE, ok: 20 }]);
  }
});

test('over HTTP no pool caps the concurrency, and a server that goes away ends the run', async ({ cli, serve }) => {
  const open: [http.ServerResponse, number][] = [];
  const { url, server } = await serve(
    plainServer(({ message }, response) => {
      if (message.params.arguments.quit) return server.close().closeAllConnections();
      if (open.push([response, message.id]) < 300) return undefined;
      return open.map(([one, id]) => json(one, { jsonrpc: '2.0', id, result: textResult('pong') }));
    }),
  );
  const wide = await cli.against(url, ['load', 'ping', '--concurrency', '300', '--count', '300', '--allow-writes']);
  expect(wide).toMatchObject({ code: 0, json: { peakInFlight: 300, counts: { ok: 300 } } });
  expect(wide.stderr).not.toContain('Warning');
  const gone = await cli.against(url, ['load', 'ping', 'quit=true', '--duration', '600', '--allow-writes']);
  expect(gone).toMatchObject({ code: 3, json: { state: 'failed' }, stderr: expect.stringContaining('refused') });
});

test('a name that the file gives twice, or a file that cannot be read, sends nothing', async ({ cli, scratch }) => {
  const refusal = async (text: string) => {
    fs.writeFileSync(path.join(scratch, 'calls.json'), text);
    const { code, stderr } = await cli.run(['load', 'a', '--calls', 'calls.json', '--', 'never-started']);
    return `${code} ${stderr}`;
  };
  expect(await refusal('{"calls":[{"name":"a","tool":"x"},{"name":"a","tool":"y"}]}')).toMatch(/^2 .*more than one/);
  expect(await refusal('{\n"calls": [}')).toMatch(/^2 .*line 2/);
});
