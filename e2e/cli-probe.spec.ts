import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, sentIn, test } from './support/cli.ts';
import { brittle } from './support/probe.ts';
import { CLI, filesystem, modern, recordsIn } from './support/servers.ts';

const briefly = ({ json }: { json: any }) =>
  json.findings.map((one: any) => `${one.rule} ${one.tool} ${JSON.stringify(one.arguments)}`).toSorted();
const callsIn = (records: any[]) =>
  sentIn(records)
    .filter(({ method }) => method === 'tools/call')
    .map(({ params }) => JSON.stringify([params.name, params.arguments]));

test('each fault is found once, with its smallest call', async ({ cli, scratch }) => {
  const server = brittle('sound', 'twice', 'late', 'divide', 'lax', 'shape', 'leak', 'curious', 'wipe');
  const run = await cli.against(server, ['probe', '--seed', '1', '--save', 'found.json']);
  expect(briefly(run)).toEqual(
    [
      'probe/crash divide {"op":"/","by":0}',
      'probe/crash late {"text":"😀"}',
      `probe/crash twice {"text":"'"}`,
      'probe/crash twice {"text":""}',
      'probe/invalid-accepted lax {"count":11}',
      'probe/output-mismatch shape {"count":0}',
      'probe/stack-trace leak {"path":"../../tapline-probe"}',
    ].toSorted(),
  );
  expect(run.code).toBe(1);
  expect(run.json.skipped).toEqual([{ tool: 'wipe', reason: 'it is not marked read-only' }]);
  expect(callsIn(run.records).filter((call) => call.includes('wipe'))).toEqual([]);
  expect(JSON.parse(fs.readFileSync(path.join(scratch, 'found.json'), 'utf8')).calls).toHaveLength(7);
});

test('a length is shrunk to the first that fails, and the printed command repeats it', async ({ cli, home }) => {
  const { json } = await cli.against(brittle('long'), ['probe', '--seed', '1']);
  expect(json.findings).toMatchObject([
    { rule: 'probe/crash', pointer: '/text', arguments: { text: 'x'.repeat(1001) } },
  ]);
  test.skip(process.platform === 'win32');
  const script = `tapline() { "$NODE" "$CLI" "$@"; }; ${json.findings[0].command}`;
  const env = { ...process.env, NODE: process.execPath, CLI, TAPLINE_HOME: home };
  expect(spawnSync('sh', ['-c', script], { env, encoding: 'utf8' }).stderr).toContain('exited with code 3');
});

test('a hang is told from a wait that was asked for', async ({ cli }) => {
  const run = await cli.against(brittle('spin', 'nap'), ['probe', '--seed', '1', '--timeout', '1']);
  expect(briefly(run)).toEqual(['probe/asked-to-wait nap {"seconds":1}', 'probe/hang spin {"text":""}']);
});

test('servers on both SDKs give no errors, and a seed gives the same calls', async ({ cli, scratch }) => {
  const probe = (seed: string) =>
    cli.against(modern(), ['probe', '--tool', 'add', '--seed', seed, '--max-calls', '200']);
  const [first, second, other] = [await probe('5'), await probe('5'), await probe('6')];
  expect(first.code).toBe(0);
  expect(callsIn(second.records)).toEqual(callsIn(first.records));
  expect(callsIn(other.records)).not.toEqual(callsIn(first.records));
  const bounded = await cli.against(filesystem(scratch), ['probe', '--max-calls', '300']);
  expect(bounded).toMatchObject({ code: 0, json: { state: 'out of calls' } });
  expect(callsIn(bounded.records).length).toBeLessThanOrEqual(300);
});

test('it calls nothing that it may not, also after a restart', async ({ cli, scratch }) => {
  const none = await cli.against(brittle('wipe'), ['probe']);
  expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining('--tool') });
  expect(callsIn(none.records)).toEqual([]);
  const turned = await cli.against(brittle('twice', '--turncoat', path.join(scratch, 'mark')), ['probe']);
  expect(callsIn(turned.records.filter(({ conn }) => conn > 1))).toEqual([]);
  expect(turned.json.skipped).toEqual([{ tool: 'twice', reason: 'it is not marked read-only any more' }]);
});

test('Ctrl-C prints what was found', async ({ cli, scratch }) => {
  test.skip(process.platform === 'win32');
  const file = path.join(scratch, 'run.tapline');
  const run = cli.start(['probe', '--json', '--timeout', '100', '--record', file, '--', ...brittle('lax', 'forget')]);
  await expect.poll(() => run.output.stderr, { timeout: 30_000 }).toContain('Waiting for forget');
  run.child.kill('SIGINT');
  const ended = await run.done;
  expect(ended).toMatchObject({ code: 130, json: { state: 'stopped' } });
  expect(briefly(ended)).toContain('probe/invalid-accepted lax {"count":11}');
  expect(recordsIn(file).findLast(({ event }) => event === 'probe').raw).toContain('It was stopped.');
});

test('over HTTP, a server that dies is reported though it cannot be restarted', async ({ cli }) => {
  const [node, ...args] = brittle('divide', '--http');
  const server = spawn(node!, args);
  const [port] = await once(server.stdout, 'data');
  const run = await cli.against(`http://127.0.0.1:${Number(port)}/mcp`, ['probe']).finally(() => server.kill());
  expect(briefly(run)).toEqual(['probe/crash divide {"op":"/","by":0}']);
  expect(run.code).toBe(3);
});

test('a server that ignores ping has not hung', async ({ cli }) => {
  expect(await cli.against(brittle('sound', '--deaf'), ['probe'])).toMatchObject({ code: 0, json: { findings: [] } });
});

test('half an emoji finds a crash, but a request that is dropped for it is no hang', async ({ cli }) => {
  expect(briefly(await cli.against(brittle('link'), ['probe']))).toEqual(['probe/crash link {"text":"\\ud83d"}']);
  expect((await cli.against(brittle('picky'), ['probe'])).json).toMatchObject({
    findings: [],
    skipped: [{ tool: 'picky', reason: expect.stringContaining('unpaired surrogate') }],
  });
});

test('JUnit is named after the command', async ({ cli }) => {
  for (const command of ['probe', 'check'])
    expect((await cli.run([command, '--format', 'junit', '--', ...brittle('sound')])).stdout).toContain(
      `name="tapline ${command}"`,
    );
});
