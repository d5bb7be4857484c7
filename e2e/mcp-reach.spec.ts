import fs from 'node:fs';
import path from 'node:path';
import { ServerRecord } from '../electron/engine/servers/server-record.ts';
import { expect, launchedIn, test } from './support/mcp.ts';
import { said } from './support/mock.ts';
import { faulty, isAlive } from './support/servers.ts';

test.describe.configure({ mode: 'parallel' });

/** Saves a server as the window does. Without `approve`, an earlier approval stays in its file. */
function save(home: string, name: string, approve: boolean, ...flags: string[]) {
  const [command, ...args] = faulty(...flags);
  const file = path.join(home, 'servers', `${name}-id.json`);
  const target = { transport: 'stdio' as const, command: command!, args, cwd: home, env: {}, inheritEnv: false };
  const settings = { name, target, protocol: 'auto' as const, timeoutSeconds: 60 };
  const approved = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).approved : undefined;
  const record = new ServerRecord({ id: `${name}-id`, settings, approved }, { storageProblem() {}, changed() {} });
  const before = process.env.TAPLINE_HOME;
  process.env.TAPLINE_HOME = home;
  if (approve) record.approve();
  else record.remember({});
  if (before === undefined) delete process.env.TAPLINE_HOME;
  else process.env.TAPLINE_HOME = before;
}

const namesIn = ({ body }: { body: string }) => body.match(/^\S+?(?=:? )/gm) ?? [];

test('with no target it reaches saved servers only while they are approved', async ({ agent, home }) => {
  const { use, refusal, records } = await agent([]);
  expect(await refusal('restart_server')).toMatch(/in reach: none.*approve/);
  save(home, 'shop', true);
  save(home, 'imported', false);
  expect(namesIn(await use('list_servers'))).toEqual(['shop']);
  expect(await refusal('restart_server', { server: 'imported' })).toContain('"imported" is not in reach');
  const { capture } = await use('restart_server');
  expect(namesIn(await use('list_captures'))).toEqual([capture]);

  save(home, 'shop', false, '--tools', '3');
  expect(await refusal('call_server', { server: 'shop', name: 'echo' })).toContain('not in reach');
  expect(await refusal('query_capture', { capture })).toContain('No capture in reach');
  await expect.poll(() => isAlive(launchedIn(records(capture)))).toBe(false);
  save(home, 'shop', true, '--tools', '3');
  expect((await use('list_catalog')).heading).toContain('Entries 1 to 3 of 3.');
});

test('named servers are all that it reaches, as they were when named', async ({ agent, home, cli }) => {
  for (const name of ['a', 'b', 'c']) save(home, name, name === 'c', '--tools', '2');
  const { capture } = await (await agent([])).use('restart_server');
  const { use, refusal } = await agent(['--server', 'a', '--server', 'b']);
  expect(namesIn(await use('list_servers'))).toEqual(['a', 'b']);
  save(home, 'a', false, '--tools', '9');
  expect(await refusal('restart_server')).toBe('Pass server, as one of: a, b.');
  expect(await refusal('restart_server', { server: 'c' })).toContain('not in reach');
  expect(await refusal('restart_server', { server: 'a', command: 'node' })).toContain('command');
  expect(await refusal('query_capture', { capture })).toContain('No capture in reach');
  expect((await use('restart_server', { server: 'a' })).text).toContain('\n2 tools');

  for (const [args, message] of [
    [['--env', 'A=1'], 'need a TARGET'],
    [['--server', 'd'], 'No server is saved as d'],
    [['--captures', 'missing'], 'Could not read missing'],
  ] as const)
    expect(await cli.run(['mcp', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('it reads the captures of its servers and those that were shared, and no other file', async ({
  agent,
  capture,
  scratch,
  home,
}) => {
  const outside = capture([['server', said(1, 'private')]]);
  const folder = path.join(scratch, 'shared');
  const [inside, single] = [path.join(folder, 'in.tapline'), path.join(scratch, 'single.tapline')];
  fs.mkdirSync(folder);
  for (const file of [inside, single]) fs.copyFileSync(outside, file);
  fs.symlinkSync(outside, path.join(folder, 'link.tapline'));
  const earlier = await (await agent(['--', ...faulty()])).use('restart_server');
  const other = await (await agent(['--env', 'STAGE=live', '--', ...faulty()])).use('restart_server');

  const { use, refusal } = await agent(['--captures', folder, '--captures', single, '--', ...faulty()]);
  expect(namesIn(await use('list_captures'))).toEqual([earlier.capture, inside, single]);
  expect((await use('read_frame', { capture: single, frame: 0 })).body).toContain('private');
  fs.rmSync(single);
  fs.symlinkSync(outside, single);
  const climbs = [`${folder}/../written.tapline`, path.relative(path.join(home, 'captures'), outside.slice(0, -8))];
  for (const name of [outside, single, path.join(folder, 'link.tapline'), other.capture, ...climbs])
    expect(await refusal('read_frame', { capture: name, frame: 0 })).toContain('No capture in reach');
});
