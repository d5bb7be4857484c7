import fs from 'node:fs';
import path from 'node:path';
import { addRule, answerByHand, forwardEdited } from './support/breakpoints.ts';
import { textOf } from './support/cli.ts';
import { everythingServer, modernServer } from './support/http.ts';
import { modern } from './support/servers.ts';
import { capturesIn, expect, script, test } from './support/tap.ts';

test.describe.configure({ mode: 'parallel' });

for (const [transport, protocol] of [
  ['stdio', '2025-11-25'],
  ['HTTP', '2026-07-28'],
] as const)
  test(`frames of Tapline's own connection on ${transport} are held and broken`, async ({ open, serve, cli, home }) => {
    const target = transport === 'HTTP' ? ['--url', (await serve(modernServer())).url] : ['--', ...modern()];
    const ui = await open({ args: ['--protocol', protocol, ...target] });
    await expect(ui.handshake).toContainText(/Catalog.*\d tools/);
    await addRule(ui, 'tool:add');
    await ui.field('When a frame matches').fill('dur>1s');
    await ui.button('Add rule').click();
    await expect(ui.page.getByRole('alert')).toContainText('dur cannot be known of a frame before it is passed on');

    await ui.call('add', { a: '1', b: '2' });
    await expect(ui.statusBar).toContainText('1 rule armed · 1 held');
    await forwardEdited(ui, '"b":2', '"b":40');
    await forwardEdited(ui, 'The sum is 41', 'The sum is wrong');
    await expect(ui.outcome).toContainText('The sum is wrong');
    await ui.button('Run').click();
    await answerByHand(ui, 'By hand');
    await expect(ui.outcome).toContainText('By hand');
    await ui.button('Run').click();
    await ui.button('Forward').click();
    await expect(ui.field('Held frame')).toHaveValue(/The sum is 3/);
    await expect(ui.outcome).not.toContainText('The sum is 3');
    await ui.button('Release all').click();
    await expect(ui.outcome).toContainText('The sum is 3');

    await ui.button('Remove rule').click();
    await expect(ui.page.getByRole('switch')).toHaveCount(0);
    await addRule(ui, 'tool:add', 'Return an error', { Code: '-32001', Message: 'Rate limited', Times: '1' });
    await ui.button('Run').click();
    await expect(ui.outcome).toContainText('Rate limited');
    await expect(ui.region('Breakpoints and faults')).toContainText('Fired 1 time · 0 left');
    await expect(ui.statusBar).not.toContainText('armed');
    await addRule(ui, 'tool:add', 'Cut the reply short', { Times: '1' });
    await ui.button('Run').click();
    await expect(ui.outcome).toContainText('A rule cut the reply to tools/call add short.');
    await addRule(ui, 'tool:add', 'Disconnect');
    await ui.call('add');
    await expect(ui.sidebar('Servers').first()).toContainText('cut off');

    await ui.filter('method:tools/call "sum is 41"');
    await ui.rows('tools/call').first().click();
    await expect(ui.page.getByRole('note').first()).toContainText(/\/params\/arguments\/b\s+- 2\s+\+ 40/);
    const [capture] = capturesIn(home);
    const { findings } = (await cli.run(['check', '--json', capture!])).json;
    expect(findings.filter(({ rule }: any) => !/^(?:schema|target|cost)\//.test(rule))).toEqual([]);
    const replayed = await cli.run(['replay', capture!, '--allow-writes', '--json', ...target]);
    expect(replayed.json.differences).toEqual([]);
  });

test("Tapline's timeout stands still while a frame is held, and a drop is not the server's fault", async ({ open }) => {
  const ui = await open({ args: ['--timeout', '3', '--', ...modern()] });
  await expect(ui.handshake).toContainText(/Catalog.*\d tools/);
  await addRule(ui, 'tool:add from:server');
  await ui.call('add', { a: '1', b: '2' });
  await expect(ui.field('Held frame')).toBeVisible();
  await ui.page.waitForTimeout(3200);
  await ui.button('Drop').click();
  await expect(ui.outcome).toContainText('its reply was dropped on purpose', { timeout: 15_000 });
});

test('a short window keeps its rows, and a broken handshake is not held against the server', async ({ open }) => {
  const ui = await open({ args: ['--protocol', '2025-11-25', '--', ...modern()] });
  await expect(ui.handshake).toContainText(/Catalog.*\d tools/);
  await ui.page.setViewportSize({ width: 1024, height: 640 });
  await addRule(ui, 'method:=initialize');
  await ui.button('Restart').click();
  await expect(ui.field('Held frame')).toBeVisible();
  await expect(ui.rows('launched').last()).toBeInViewport();
  await ui.button('Stop').click();
  await expect(ui.handshake.getByRole('button', { name: 'initialize' })).toContainText('broken on purpose');
});

test('a stdio tap holds exact frames, keeps secrets, and lets go when the app is killed', async ({ ui, cli, home }) => {
  const secret = 'sk-live-0123456789abcdef';
  const cat = script('process.stdin.pipe(process.stdout)');
  const { child, output, done } = cli.start(['tap', '--env', `API_KEY=${secret}`, '--', ...cat]);
  const call = (id: number, name: string) =>
    `{"jsonrpc":"2.0", "id":${id},"method":"tools/call","params":{"name":"${name}","key":"${secret}","n":9007199254740993,"x":1.0}}\r\n`;
  await ui.page.getByRole('list', { name: 'Taps' }).getByRole('button').click();
  await addRule(ui, 'tool:refund from:client');
  const socket = fs.readdirSync(path.join(home, 'taps')).find((name) => name.endsWith('.sock'));
  if (socket) expect(fs.statSync(path.join(home, 'taps', socket)).mode & 0o777).toBe(0o600);

  child.stdin.write(call(1, 'refund') + call(2, 'search'));
  await expect.poll(() => output.stdout).toBe(call(2, 'search'));
  await expect(ui.field('Held frame')).toHaveValue(call(1, 'refund').trim().replace(secret, '[masked:API_KEY]'));
  await forwardEdited(ui, '1.0', '"[masked:OTHER]"');
  await expect(ui.region('Held frames')).toContainText('[masked:OTHER] stands for no secret of this frame');
  await forwardEdited(ui, '"[masked:OTHER]"', 'broken');
  const sent = call(2, 'search') + call(1, 'refund').replace('1.0', 'broken');
  await expect.poll(() => output.stdout).toBe(sent);

  child.stdin.write(call(3, 'refund'));
  await expect(ui.field('Held frame')).toHaveValue(/"id":3/);
  ui.app.process().kill('SIGKILL');
  await expect.poll(() => output.stdout).toBe(sent + call(3, 'refund'));
  child.stdin.end(call(4, 'refund'));
  expect((await done).stdout).toBe(sent + call(3, 'refund') + call(4, 'refund'));
  expect(fs.readFileSync(capturesIn(home)[0]!, 'utf8')).not.toContain(secret);
});

test('an HTTP tap holds requests, and events inside a stream', async ({ ui, serve, tapUrl, cli }) => {
  const { url } = await tapUrl((await serve(everythingServer())).url);
  await ui.page.getByRole('list', { name: 'Taps' }).getByRole('button').click();
  await addRule(ui, 'tool:echo');
  const edited = cli.against(url, ['call', 'echo', 'message=one']);
  await forwardEdited(ui, '"one"', '"a longer one"');
  await forwardEdited(ui, 'Echo: a', 'Heard: a');
  expect(textOf(await edited)).toBe('Heard: a longer one');

  const answered = cli.against(url.replace(/mcp$/, 'sse'), ['call', 'echo', 'message=two']);
  await answerByHand(ui, 'By hand');
  expect(textOf(await answered)).toBe('By hand');

  const released = cli.against(url, ['call', 'echo', 'message=three']);
  await expect(ui.field('Held frame')).toHaveValue(/three/);
  await ui.app.close();
  expect(textOf(await released)).toBe('Echo: three');
});
