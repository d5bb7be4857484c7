import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { eventsIn } from './support/cli.ts';
import { everything, familyIn, faulty, isAlive, modern, recordsIn } from './support/servers.ts';
import { capturesIn, expect, script, tapped, test } from './support/tap.ts';

const CAT = script('process.stdin.pipe(process.stdout)');
const INFO = { name: 'host', version: '1' };

const start = (home: string, args: string[], env = {}, program = process.execPath) =>
  spawn(program, args, { env: { PATH: process.env.PATH, TAPLINE_HOME: home, ...env } });

const bytesOf = (records: any[], side: string) =>
  Buffer.concat(
    records
      .filter(({ from, kind }) => from === side && kind !== 'stderr')
      .flatMap(({ raw, base64, end = '\n' }) => [
        Buffer.from(raw ?? base64, base64 ? 'base64' : 'utf8'),
        Buffer.from(end),
      ]),
  );

test('every byte passes and is recorded, and half a line does not wait', async ({ home }) => {
  const tap = start(home, tapped(CAT));
  tap.stdin.write('half');
  expect(String((await once(tap.stdout, 'data'))[0])).toBe('half');
  const rest = Buffer.concat([
    Buffer.from('\r\nx{"jsonrpc":"2.0","id":9007199254740993,"method":"tools/list"}\n'),
    randomBytes(3_000_000),
  ]);
  tap.stdin.end(rest);
  const [echoed, stderr, ending] = await Promise.all([buffer(tap.stdout), text(tap.stderr), once(tap, 'exit')]);
  expect([echoed.equals(rest), stderr, ending]).toEqual([true, '', [0, null]]);
  const records = recordsIn(capturesIn(home)[0]!);
  const all = Buffer.concat([Buffer.from('half'), rest]);
  expect(['client', 'server'].map((side) => bytesOf(records, side).equals(all))).toEqual([true, true]);
  expect(records.find(({ kind }) => kind === 'frame')).toMatchObject({
    from: 'client',
    raw: expect.stringContaining('9007199254740993'),
  });
});

test('clients of both SDK lines work unchanged, and their captures can be checked', async ({ home, cli }) => {
  const launch = (server: string[]) => ({
    command: process.execPath,
    args: tapped(server),
    env: { TAPLINE_HOME: home },
    stderr: 'ignore' as const,
  });
  const old = new OldClient(INFO);
  await old.connect(new OldTransport(launch(everything())));
  await old.listTools();
  expect((await old.callTool({ name: 'echo', arguments: { message: 'hi' } })).content).toEqual([
    { type: 'text', text: 'Echo: hi' },
  ]);
  await old.close();
  const client = new Client(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  await client.connect(new StdioClientTransport(launch(modern())));
  expect((await client.callTool({ name: 'add', arguments: { a: 1, b: 2 } })).structuredContent).toEqual({ sum: 3 });
  await client.close();

  const file = capturesIn(home).find((one) => fs.readFileSync(one, 'utf8').includes('Echo: hi'))!;
  expect((await cli.run(['show', file])).stdout).toMatch(/launched[^]*initialize +ok[^]*tools\/call +ok[^]*exited/);
  const checked = await cli.run(['check', file, '--json']);
  expect([checked.code, checked.json.findings.filter(({ severity }: any) => severity === 'error')]).toEqual([0, []]);
});

test('under Electron the server gets the environment whole, and the capture gets no values', async ({ home }) => {
  const env = { API_TOKEN: 'canary-variable', PLAIN: 'plain-value' };
  const server = [
    ...script('console.log(JSON.stringify(process.env)); console.error(process.argv[2])'),
    '--',
    '--password',
    'canary-argument',
  ];
  const electron = createRequire(import.meta.url)('electron');
  const tap = start(
    home,
    tapped(server, '--name', 'tickets', '--host', 'Cursor'),
    { ...env, ELECTRON_RUN_AS_NODE: '1' },
    electron,
  );
  const [stdout, stderr] = await Promise.all([text(tap.stdout), text(tap.stderr), once(tap, 'exit')]);
  expect(JSON.parse(stdout)).toEqual({ ...env, PATH: process.env.PATH, TAPLINE_HOME: home });
  expect(stderr).toBe('canary-argument\n');
  const capture = fs.readFileSync(capturesIn(home)[0]!, 'utf8');
  expect(capture).not.toContain('canary-');
  const header = JSON.parse(capture.split('\n')[0]!);
  expect([header.name, header.target.env, header.tap]).toEqual([
    'tickets',
    {},
    { host: 'Cursor', path: process.env.PATH, variables: ['API_TOKEN', 'PATH', 'PLAIN', 'TAPLINE_HOME'] },
  ]);
});

test('signals, a closed stdout and the way of dying pass through', async ({ home }) => {
  const tap = start(
    home,
    tapped(['sh', '-c', 'trap "echo usr1; exec >&-" USR1; echo up; while :; do sleep 0.05; done']),
  );
  await once(tap.stdout, 'data');
  tap.kill('SIGUSR1');
  expect(await text(tap.stdout)).toBe('usr1\n');
  tap.kill('SIGTERM');
  expect(await once(tap, 'exit')).toEqual([null, 'SIGTERM']);

  const crash = start(
    home,
    tapped(['sh', '-c', 'echo boom >&2; exit 7'], '--record', path.join(home, 'crash.tapline')),
  );
  expect(await once(crash, 'exit')).toEqual([7, null]);
  expect(eventsIn(recordsIn(path.join(home, 'crash.tapline')), 'exit')[0].data).toMatchObject({
    code: 7,
    unexpected: true,
    evidence: expect.arrayContaining([['Last stderr', 'boom']]),
  });
});

test('a host that reads slowly loses nothing of a server that has exited', async ({ home }) => {
  const tap = start(home, tapped(['head', '-c', '1000000', '/dev/zero']));
  let length = 0;
  for await (const chunk of tap.stdout) length += await sleep(5, chunk.length);
  expect(length).toBe(1_000_000);
});

test('killing the tap leaves no orphans', async ({ home, scratch }) => {
  const file = path.join(scratch, 'family');
  const tap = start(home, tapped(faulty('--family', file)));
  await expect.poll(() => familyIn(file).length).toBeGreaterThanOrEqual(3);
  tap.kill('SIGKILL');
  await expect.poll(() => familyIn(file).filter(isAlive), { timeout: 15_000 }).toEqual([]);
});

test('traffic flows with nowhere to record, and after the capture is deleted', async ({ home, scratch }) => {
  fs.writeFileSync(path.join(scratch, 'file'), '');
  const homeless = start(path.join(scratch, 'file/home'), tapped(CAT));
  homeless.stdin.end('one\n');
  expect(await Promise.all([text(homeless.stdout), text(homeless.stderr)])).toEqual([
    'one\n',
    expect.stringContaining('Nothing is recorded'),
  ]);

  const tap = start(home, tapped(CAT));
  tap.stdin.write('one\n');
  await once(tap.stdout, 'data');
  fs.rmSync(capturesIn(home)[0]!);
  tap.stdin.end('two\n');
  expect(await Promise.all([text(tap.stdout), text(tap.stderr)])).toEqual([
    'two\n',
    expect.stringContaining('its file was deleted'),
  ]);
});

test('a server can be named in a config, and senseless flags are refused', async ({ cli, scratch }) => {
  const [command, ...args] = script('console.log(process.env.API_KEY, process.env.FROM_HOST)');
  fs.writeFileSync(
    path.join(scratch, 'mcp.json'),
    JSON.stringify({ mcpServers: { one: { command, args, env: { API_KEY: 'canary-config' } } } }),
  );
  expect(
    await cli.run(['tap', '--server', 'one', '--config', 'mcp.json'], { env: { FROM_HOST: 'yes' } }),
  ).toMatchObject({ code: 0, stdout: 'canary-config yes\n' });
  for (const [words, code, message] of [
    [['node', 'server.js'], 2, 'after --'],
    [['--url', 'http://127.0.0.1:1/mcp'], 2, 'needs --listen'],
    [['--listen', '0', '--', 'node'], 2, '--listen is only for a server at a URL'],
    [['--', 'no-such-command'], 3, 'not found on PATH'],
  ] as const) {
    const { stdout, stderr, code: got } = await cli.run(['tap', ...words]);
    expect([got, stdout, stderr]).toEqual([code, '', expect.stringContaining(message)]);
  }
});

test('a server that outlives its launcher is relayed to its end', async ({ home }) => {
  const tap = start(home, tapped(['sh', '-c', 'exec 3<&0; (sleep 1.5; echo late; cat <&3) &']));
  expect(String((await once(tap.stdout, 'data'))[0])).toBe('late\n');
  tap.stdin.end('more');
  expect(await Promise.all([text(tap.stdout), once(tap, 'exit')])).toEqual(['more', [0, null]]);
});

test('a helper that holds the pipes hides no crash, and is ended', async ({ home }) => {
  const tap = start(home, tapped(['sh', '-c', 'sleep 600 & echo $!; exit 7']));
  const [helper, ending] = await Promise.all([text(tap.stdout), once(tap, 'exit')]);
  expect(ending).toEqual([7, null]);
  await expect.poll(() => isAlive(Number(helper))).toBe(false);
});

test('a file that is no capture is named, and left alone', async ({ cli, scratch }) => {
  const file = path.join(scratch, 'keep.txt');
  fs.writeFileSync(file, 'mine');
  expect((await cli.run(['tap', '--record', file, '--', 'true'])).stderr).toContain(
    `Could not record to ${file}: it exists and is not a capture that this Tapline wrote. Nothing is recorded.`,
  );
});
