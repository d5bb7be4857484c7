import fs from 'node:fs';
import { everythingServer, expect, modernServer, test } from './support/http.ts';
import { recorded, shopIn, shopping } from './support/replay.ts';
import { everything, faulty, modern, recordsIn, tasks } from './support/servers.ts';

const pointersIn = (list: any[]) => list.map(({ subject, method, pointer }) => `${subject ?? method} ${pointer}`);

test('a capture of server-everything replays with no difference, over stdio and over HTTP', async ({
  cli,
  scratch,
  serve,
}) => {
  const file = await recorded(scratch, 'everything', everything(), async (call, client) => {
    await Promise.all([
      client.listTools(),
      client.listResources(),
      client.listResourceTemplates(),
      client.listPrompts(),
    ]);
    await call('echo', { message: 'hi' });
    await call('get-resource-reference', { resourceType: 'Blob', resourceId: 2 });
    await call('get-structured-content', { location: 'Chicago' });
    await call('get-tiny-image');
    await call('get-roots-list');
    await call('trigger-elicitation-request');
    await call('trigger-sampling-request', { prompt: 'Say it' });
    await call('trigger-long-running-operation', { duration: 1.1, steps: 2 });
    await call('gzip-file-as-resource', { name: 'a.gz', data: 'data:text/plain,hello' });
    await call('get-sum', { a: 'wrong' });
    await client.readResource({ uri: 'demo://resource/dynamic/text/1' });
    await client.getPrompt({ name: 'resource-prompt', arguments: { resourceType: 'Text', resourceId: '3' } });
    await client.ping();
  });
  const { url } = await serve(everythingServer());
  for (const target of [everything(), url]) {
    const { json, code } = await cli.against(target, ['replay', file, '--allow-writes']);
    expect(json).toMatchObject({ same: 18, changed: 0, skipped: 0, differences: [] });
    expect(pointersIn(json.setAside)).toEqual([
      'get-resource-reference /content/1/resource/blob',
      'demo://resource/dynamic/text/1 /contents/0/text',
      'resource-prompt /messages/1/content/resource/text',
    ]);
    expect(code).toBe(0);
  }
});

test('handles are carried, fresh values are set aside, and real changes show, each as exactly one', async ({
  cli,
  scratch,
}) => {
  const shop = shopIn(scratch);
  const file = await recorded(scratch, 'shop', shop.command, shopping);
  const replay = (edits: object, ...flags: string[]) => (
    shop.edit(edits),
    cli.against(shop.command, ['replay', file, '--allow-writes', ...flags])
  );

  const same = await replay({ firstOrder: 40, version: '1.1.0' });
  expect(same.json).toMatchObject({ same: 8, changed: 0, differences: [] });
  expect(same.json.setAside.map(({ pointer, reason }: any) => `${pointer}: ${reason}`)).toEqual([
    "/serverInfo/version: the server's name or version",
    '/structuredContent/now: a fresh timestamp',
    '/structuredContent/probe: a generated id',
    '/content/0/text: a generated id',
    '/structuredContent/basket: minted earlier in the run',
    '/structuredContent/id: a generated id',
  ]);
  expect(shop.calls()).toContain('track {"order_id":41,"user_id":1}');
  expect(shop.calls().match(/create_basket|place_order/g)).toHaveLength(2);

  for (const [edits, pointer] of [
    [{ word: 'shut' }, 'status /structuredContent/state'],
    [{ founded: '1999-04-02T09:00:00Z' }, 'status /structuredContent/founded'],
    [{ owner: '9d1c4b7e-11aa-4c55-9a53-77e0c2d4a222' }, 'status /structuredContent/owner'],
    [{ question: 'Your title?' }, 'greet /questions/0/message'],
  ] as const) {
    const { json, code } = await replay(edits);
    expect([json.changed, pointersIn(json.differences), code]).toEqual([1, [pointer], 1]);
  }
  for (const rule of ['/structuredContent/state', 'status:/content/*/text/state'])
    expect((await replay({ word: 'shut' }, '--ignore', rule)).code).toBe(0);
  expect((await replay({ word: 'shut' }, '--ignore', 'track:/structuredContent')).code).toBe(1);

  // The replay's own questions are no part of the capture that it leaves.
  expect((await cli.run(['diff', file, same.file, '--json'])).json).toMatchObject({ same: 8, changed: 0 });
  const changed = await replay({ word: 'shut' });
  const diff = await cli.run(['diff', file, changed.file]);
  expect(diff.stdout).toMatch(/changed +tools\/call status.*\n +\/structuredContent\/state\n +- "open"\n +\+ "shut"/);
  expect(diff.code).toBe(1);
});

test('a tool that may write is not called without consent, and JUnit says so', async ({ cli, scratch }) => {
  const shop = shopIn(scratch);
  const file = await recorded(scratch, 'shop', shop.command, shopping);
  shop.edit({ without: 'greet' });
  const { stdout, stderr, code } = await cli.run(['replay', file, '--format', 'junit', '--', ...shop.command]);
  expect(shop.calls()).not.toMatch(/basket|place_order|track|greet/);
  expect(stdout).toContain('tests="8" failures="2" errors="0" skipped="4"');
  expect(stdout).toContain('The server does not list this tool now');
  expect(stderr).toContain('Skipped: 4 requests. --allow-writes');
  expect(code).toBe(1);

  const chosen = await cli.against(shop.command, ['replay', file, '--filter', 'tool:status']);
  expect(chosen.json.steps.map(({ method }: any) => method)).toEqual(['initialize', 'tools/call']);
});

test('a capture replays in the other era and over the other transport, with its recorded answers', async ({
  cli,
  scratch,
  serve,
}) => {
  const shop = shopIn(scratch);
  const legacy = await recorded(scratch, 'shop', shop.command, shopping);
  const migrated = await cli.against(shop.command, ['replay', legacy, '--allow-writes', '--protocol', '2026-07-28']);
  expect(migrated.json).toMatchObject({ same: 8, differences: [] });
  expect(fs.readFileSync(migrated.file, 'utf8')).toContain('inputResponses');
  const back = await cli.against(shop.command, ['replay', migrated.file, '--allow-writes', '--protocol', '2025-11-25']);
  expect(back.json).toMatchObject({ same: 8, differences: [] });

  const rounds = await cli.against(modern(), [
    'call',
    'deploy',
    '--elicit',
    '{"env":"live"}',
    '--sample',
    'Scale up',
    '--root',
    scratch,
  ]);
  const overHttp = await cli.against((await serve(modernServer())).url, ['replay', rounds.file, '--allow-writes']);
  expect(overHttp.json).toMatchObject({ same: 3, differences: [] });
});

test('tasks and pages are followed by their new ids and cursors', async ({ cli }) => {
  const task = await cli.against(tasks(), ['call', 'report', '--elicit', '{"year":2026}']);
  expect(task.code).toBe(0);
  expect((await cli.against(tasks(), ['replay', task.file, '--allow-writes'])).json).toMatchObject({
    same: 3,
    differences: [],
  });
  const paged = await cli.against(faulty('--page', '7'), ['list']);
  const repaged = await cli.against(faulty('--page', '3'), ['replay', paged.file]);
  expect(repaged.json).toMatchObject({ changed: 0, differences: [] });
  expect(repaged.records.length).toBeGreaterThan(paged.records.length);
});

test("masked secrets come from the target's settings, and calls that overlapped do so again", async ({
  cli,
  scratch,
}) => {
  const shop = shopIn(scratch);
  const use = async (call: any) => {
    await call('sign_in', { key: 'old-secret-value' });
    await Promise.all([call('wait'), call('release')]);
  };
  const file = await recorded(scratch, 'shop', shop.command, use, { SHOP_KEY: 'old-secret-value' });
  const filled = await cli.against(shop.command, ['replay', file, '--env', 'SHOP_KEY=new-secret-value']);
  expect(filled.json).toMatchObject({ same: 4, changed: 0 });
  expect(fs.readFileSync(filled.file, 'utf8') + filled.stdout).not.toContain('secret-value');

  shop.edit({});
  const lacking = await cli.against(shop.command, ['replay', file], { env: { SHOP_KEY: 'not-for-this-server' } });
  expect(lacking.json.steps[1]).toMatchObject({
    verdict: 'failed',
    reason: expect.stringContaining('[masked:SHOP_KEY]'),
  });
  expect([lacking.code, shop.calls().includes('sign_in')]).toEqual([1, false]);
});

test('a crash is named and the rest still runs; a baseline is replaced only by a whole run', async ({
  cli,
  scratch,
}) => {
  const shop = shopIn(scratch);
  const file = await recorded(scratch, 'shop', shop.command, shopping);
  const original = fs.readFileSync(file, 'utf8');
  const accept = (...flags: string[]) => cli.run(['replay', file, '--accept', ...flags, '--', ...shop.command]);
  shop.edit({ crashIn: 'status' });
  const crashed = await accept('--allow-writes');
  expect(crashed.stdout).toContain('7 same, 1 changed');
  expect([crashed.code, crashed.stderr]).toEqual([
    3,
    expect.stringContaining('exited with code 7 during tools/call status'),
  ]);

  shop.edit({ word: 'shut' });
  expect(await accept()).toMatchObject({ code: 2, stderr: expect.stringContaining('would lack 4 of the 8 steps') });
  expect(fs.readFileSync(file, 'utf8')).toBe(original);
  expect((await accept('--allow-writes')).code).toBe(0);
  expect(fs.readFileSync(file.replace('.tapline', '.1.tapline'), 'utf8')).toBe(original);
  expect((await cli.against(shop.command, ['replay', file, '--allow-writes'])).json).toMatchObject({
    same: 8,
    changed: 0,
  });
});

test('the recorded pace keeps the pauses', async ({ cli, scratch }) => {
  const shop = shopIn(scratch);
  const file = await recorded(scratch, 'slow', shop.command, async (call) => {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    await call('greet');
  });
  const { file: paced } = await cli.against(shop.command, ['replay', file, '--pace', 'recorded']);
  const timeOf = (text: string) => recordsIn(paced).find(({ raw }) => raw.includes(text)).t;
  expect(timeOf('"tools/call"') - timeOf('"serverInfo"')).toBeGreaterThan(900);
});

test('diff pairs calls in any order, and names those that only one capture has', async ({ cli, scratch }) => {
  const shop = shopIn(scratch);
  const track = (call: any, user_id: number) => call('track', { order_id: 0, user_id });
  const first = await recorded(scratch, 'a', shop.command, async (call) => [
    await track(call, 1),
    await track(call, 2),
    await track(call, 3),
    await call('greet'),
  ]);
  const second = await recorded(scratch, 'b', shop.command, async (call) => [
    await track(call, 4),
    await track(call, 2),
    await track(call, 1),
    await call('place_order'),
  ]);
  const { json, code } = await cli.run(['diff', first, second, '--json']);
  expect(json.steps.map(({ verdict, reason }: any) => reason ?? verdict)).toEqual([
    'same',
    'same',
    'same',
    'The requests differ.',
    'Only the first capture has this.',
    'Only the second capture has this.',
  ]);
  expect(pointersIn(json.differences)).toEqual([
    'track /params/arguments/user_id',
    'track /content/0/text',
    'greet ',
    'place_order ',
  ]);
  expect(code).toBe(1);
  expect(await cli.run(['diff', first, second, '--ignore', 'state'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a path'),
  });
});

test('a call that writes is never sent an id that this run did not mint, and a report keeps secrets out', async ({
  cli,
  scratch,
}) => {
  const shop = shopIn(scratch);
  const file = await recorded(scratch, 'shop', shop.command, async (call) =>
    call('cancel_order', { order_id: (await call('place_order')).structuredContent.id }),
  );
  for (const [edits, flags] of [
    [{ failIn: 'place_order' }, []],
    [{}, ['--filter', 'tool:cancel']],
  ] as const) {
    shop.edit(edits);
    const { json } = await cli.against(shop.command, ['replay', file, '--allow-writes', ...flags]);
    expect(json.steps.at(-1)).toMatchObject({ verdict: 'skipped', reason: expect.stringContaining('needs an id') });
    expect(shop.calls()).not.toContain('cancel_order');
  }
  shop.edit({ firstOrder: 8, password: 'hunter2-second' });
  const { stdout } = await cli.run(['replay', file, '--allow-writes', '--', ...shop.command]);
  expect(stdout).toMatch(/sent order_id: 9 in place of 1\n +\/structuredContent\/password\n +- "\[masked:password\]"/);
  expect(stdout).not.toContain('hunter2');
});
