import fs from 'node:fs';
import path from 'node:path';
import { joinCommandLine } from '../shared/servers/command-line.ts';
import { expect, test, textOf } from './support/cli.ts';
import { everything, familyIn, faulty, filesUnder, filesystem, isAlive, modern } from './support/servers.ts';

test('launch a real server, watch the handshake, call a tool, quit, and find it all again', async ({ open }) => {
  const first = await open();
  await first.launch(everything());
  await expect(first.handshake.getByRole('button')).toContainText([
    /Launch/,
    /first reply/,
    /declined, so initialize/,
    /agreed on 2025-11-25/,
    /sent/,
    /\d+ tools/,
  ]);
  await expect(first.page.getByRole('tree', { name: 'Server capabilities' })).toContainText('prompts');
  await first.call('get-sum', { a: '2', b: '40' });
  await expect(first.outcome).toContainText('42');
  await first.button('show in timeline').click();
  await expect(first.rows('get-sum')).toHaveAttribute('aria-selected', 'true');
  const shown = await first.rows().allTextContents();
  await first.app.close();

  const second = await open();
  await second.sidebar('Captures').click();
  await expect(second.rows().last()).toContainText('exited');
  expect((await second.rows().allTextContents()).slice(0, shown.length)).toEqual(shown);
  await second.sidebar('Servers').click();
  await second.button('Start').click();
  await second.openTool('get-sum');
  await expect(second.field('b')).toHaveValue('40');
});

test('the demo shows its planted fault after one click', async ({ ui }) => {
  await ui.button(/Try the demo server/).click();
  await expect(ui.region('Overview')).toContainText('The server printed text to stdout');
  await expect(ui.rows('text on stdout')).toContainText('Connected to the ledger');
  await ui.call('search_notes', { query: 'fees' });
  await expect(ui.outcome).toContainText('Fees are not returned');
});

test('several servers are live at once, in both eras', async ({ ui, scratch }) => {
  fs.writeFileSync(path.join(scratch, 'note.txt'), 'from the disk');
  await ui.launch(filesystem(scratch));
  await ui.launch(modern());
  await expect(ui.handshake).toContainText('modern era');
  await ui.call('add', { a: '1', b: '2' });
  await expect(ui.page.getByRole('tree', { name: 'structuredContent' })).toHaveText('sum 3');
  await ui.sidebar('Servers').first().click();
  await ui.call('read_text_file', { path: path.join(scratch, 'note.txt') });
  await expect(ui.outcome).toContainText('from the disk');
});

test('a crash is explained, and a restart keeps the capture, the form and the era', async ({ ui }) => {
  await ui.launch(faulty('--probe', 'exit'));
  await expect(ui.handshake).toContainText('exited, so initialize');
  await ui.openTool('echo');
  await ui.field('text').fill('kept');
  await ui.call('crash');
  await expect(ui.outcome).toContainText(/exited with code 3 during tools\/call crash.*ZeroDivisionError/s);
  await expect(ui.sidebar('Servers')).toContainText('exit 3');
  await ui.button('Restart').click();
  await ui.call('echo');
  await expect(ui.outcome).toContainText('kept');
  await ui.tab('Timeline').click();
  await expect(ui.rows('launched')).toHaveCount(3);
  await expect(ui.rows('server/discover')).toHaveCount(1);
});

test('a server that cannot start says why, and can be edited, stopped and removed', async ({ ui }) => {
  await ui.type('no-such-launcher --flag');
  await expect(ui.region('Overview')).toContainText('not found on PATH');
  await ui.button('Edit').click();
  await ui.field('Command').fill(joinCommandLine(faulty('--needs', 'MODE'), process.platform === 'win32'));
  await ui.field('Variable 1 name').fill('MODE');
  await ui.field('Variable 1 value').fill('test');
  await ui.page.getByRole('combobox', { name: 'Protocol' }).selectOption('2025-06-18');
  await ui.button('Save').click();
  await ui.button('Restart').click();
  await expect(ui.handshake).toContainText('agreed on 2025-06-18');
  await ui.button('Stop').click();
  await expect(ui.rows().last()).toContainText('exited with code 0');
  await ui.button('Edit').click();
  await ui.button('Remove server').click();
  await expect(ui.sidebar('Servers')).toHaveCount(0);
  await expect(ui.sidebar('Captures')).toHaveCount(2);
  await ui.button('Clean up…').click();
  await ui.page.getByRole('combobox').selectOption('All that have ended');
  await ui.button('Delete 2 captures').click();
  await expect(ui.sidebar('Captures')).toHaveCount(0);
});

test("started from a desktop, the login shell's PATH comes first", async ({ open, scratch }) => {
  test.skip(process.platform === 'win32', 'Windows has no login shell.');
  for (const name of ['login', 'desktop']) {
    fs.mkdirSync(path.join(scratch, name));
    fs.writeFileSync(path.join(scratch, name, 'launcher'), `#!/bin/sh\nexec "${faulty().join('" "')}"\n`, {
      mode: 0o755,
    });
  }
  fs.writeFileSync(path.join(scratch, '.profile'), `export PATH="${scratch}/login:$PATH"\n`);
  const XAUTHORITY = process.env.XAUTHORITY ?? path.join(process.env.HOME!, '.Xauthority');
  const ui = await open({
    env: { TERM: undefined, HOME: scratch, SHELL: '/bin/sh', PATH: `${scratch}/desktop:/usr/bin:/bin`, XAUTHORITY },
  });
  await ui.launch('launcher');
  await expect(ui.rows('launched')).toContainText(`${scratch}/login/launcher`);
});

test('a secret reaches the server and no file, and is asked for again where there is no keychain', async ({
  open,
  home,
  cli,
}) => {
  test.skip(process.platform !== 'linux', 'Only Linux can run without a keychain.');
  const args = ['--password-store=basic'];
  const first = await open({ args });
  await first.launch(`API_TOKEN=canary-0123456789 ${joinCommandLine(faulty())}`);
  await first.call('leak', { name: 'API_TOKEN' });
  await expect(first.outcome).toContainText('[masked:API_TOKEN]');
  await first.call('echo', { text: 'canary-0123456789' });
  await first.app.close();
  expect(filesUnder(home).filter((file) => fs.readFileSync(file).includes('canary'))).toEqual([]);
  expect(fs.statSync(home).mode & 0o077).toBe(0);

  const saved = ['call', 'surroundings', '--json', '--server', 'faulty'];
  expect(await cli.run(saved)).toMatchObject({ code: 2, stderr: expect.stringContaining('Set API_TOKEN') });
  expect(JSON.parse(textOf(await cli.run(saved, { env: { API_TOKEN: 'given' } }))).env.API_TOKEN).toBe('given');

  const second = await open({ args });
  await second.button('Start').click();
  await expect(second.page.getByRole('dialog')).toContainText('no system keychain');
  await second.field('API_TOKEN').fill('another-0123456789');
  await second.page.getByRole('dialog').getByRole('button', { name: 'Start' }).click();
  await second.call('leak');
  await expect(second.outcome).toContainText('[masked:API_TOKEN]');
});

test('quitting ends the whole process tree', async ({ open, scratch }) => {
  const file = path.join(scratch, 'family');
  const ui = await open({ args: ['--', ...faulty('--family', file)] });
  await expect.poll(() => familyIn(file).length).toBe(3);
  await ui.app.close();
  expect(familyIn(file).filter(isAlive)).toEqual([]);
});

test('after kill -9, everything that had been shown reopens', async ({ open }) => {
  const first = await open({ args: ['--', ...faulty()] });
  await first.call('echo', { text: 'before the kill' });
  await first.call('daemon');
  const daemon = Number(/\d+/.exec(await first.outcome.locator('pre', { hasText: 'daemon' }).innerText()));
  await first.call('hang');
  await first.tab('Timeline').click();
  await expect(first.rows('hang')).toContainText('waiting');
  const count = await first.rows().count();
  const pid = Number(/\d+/.exec(await first.page.getByText(/^pid /).innerText()));
  first.app.process().kill('SIGKILL');
  await expect.poll(() => [pid, daemon].filter(isAlive)).toEqual([]);

  const second = await open();
  await second.sidebar('Captures').click();
  await expect(second.rows()).toHaveCount(count);
  await expect(second.rows('echo')).toContainText('before the kill');
  await expect(second.rows('hang')).toContainText('no reply');
});

test('a URL with more words after it is refused, and nothing of it is saved', async ({ ui, home }) => {
  await ui.type("http://127.0.0.1:9/mcp?api_key=canary0123 --header 'X-Team: a'");
  await expect(ui.page.getByText(/^Give the URL alone/).first()).toBeVisible();
  expect(fs.existsSync(path.join(home, 'servers'))).toBe(false);
});
