import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { addServer, echo, entryOf, expect, quit, start, test } from './support/engines.ts';
import { faulty, filesUnder } from './support/servers.ts';

test.skip(spawnSync('prlimit', ['--version']).status !== 0, 'It needs prlimit, to limit files without being root.');

/** As on a full disk, a write past the limit is cut short, and only the next one fails. */
const limitFiles = (pid: number, bytes: number | 'unlimited') =>
  execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
const LONG = 'x'.repeat(30_000);

test('with no room, old files stay whole, the user is told and traffic flows, and with room all works again', async ({
  serve,
  scratch,
  home,
}) => {
  const engine = await serve();
  const { api, child } = engine;
  const id = await addServer(api, 'shop', faulty(), scratch);
  const { settings, capture } = await start(api, id);
  const calls = path.join(home, 'shop.calls.json');
  const long = { name: 'long', tool: 'echo', arguments: `{"text":"${LONG}"}` };
  await api.saveCall(id, { name: 'short', tool: 'echo', arguments: '{}' }, calls);
  await api.saveDraft(id, 'short', '{}');
  await expect.poll(() => fs.existsSync(path.join(home, 'drafts', `${id}.json`))).toBe(true);
  const stored = () =>
    filesUnder(home)
      .filter((file) => file !== capture)
      .map((file) => [file, fs.readFileSync(file, 'utf8')]);
  const before = stored();

  limitFiles(child.pid!, 25_000);
  await expect(api.saveCall(id, long, calls)).rejects.toThrow(/Could not write .* as large as the system allows/);
  await expect(api.updateServer(id, { ...settings, client: { name: LONG } })).rejects.toThrow('as large as');
  await api.saveDraft(id, 'long', long.arguments);
  await expect
    .poll(async () => (await api.state()).storageProblems.join())
    .toContain('Could not keep the drafts of shop');
  const { storageProblems } = await api.state();
  await api.dismissStorageProblem(storageProblems[0]!);
  expect((await api.state()).storageProblems).toEqual([]);
  await api.saveDraft(id, 'long', long.arguments);
  await expect.poll(async () => (await api.state()).storageProblems).toEqual(storageProblems);
  expect(stored()).toEqual(before);
  await echo(api, id, LONG);
  expect((await entryOf(api, id)).recordingProblem).toMatch(/^Recording stopped because .* Traffic still flows\.$/);
  await api.send(id, { method: 'tools/call', params: '{"name":"crash"}' });
  await expect.poll(async () => (await entryOf(api, id)).state).toBe('failed');

  limitFiles(child.pid!, 'unlimited');
  await api.saveCall(id, long, calls);
  expect((await start(api, id)).recordingProblem).toBeUndefined();
  await quit(engine);

  const again = (await serve()).api;
  expect(await again.loadDrafts(id)).toEqual({ short: '{}', long: long.arguments });
  expect((await again.savedCalls(id)).calls.map(({ name }) => name)).toEqual(['short', 'long']);
  await expect.poll(() => again.overview(capture!)).toMatchObject({ cutOff: true, lists: { tools: {} }, problems: [] });
});

test('a tap with no room says so, and passes every reply on', async ({ cli, scratch }) => {
  const { child, output, done } = cli.start(['tap', '--record', path.join(scratch, 'run.tapline'), '--', ...faulty()]);
  limitFiles(child.pid!, 25_000);
  for (const id of [1, 2])
    child.stdin.write(
      `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"echo","arguments":{"text":"${LONG}"}}}\n`,
    );
  await expect.poll(() => output.stdout.split(LONG)).toHaveLength(3);
  child.stdin.end();
  expect((await done).stderr.match(/Recording stopped/g)).toHaveLength(1);
  expect(await cli.run(['show', 'run.tapline'])).toMatchObject({ code: 0, stderr: expect.stringContaining('cut off') });
});
