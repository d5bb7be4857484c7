import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { listPackage } from '@electron/asar';
import { FuseV1Options as Fuse, getCurrentFuseWire } from '@electron/fuses';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, ROOT_SWITCHES, test } from './support/outside.ts';
import { filesUnder, ROOT } from './support/servers.ts';

const DEBUG = [...ROOT_SWITCHES, '--remote-debugging-port=0'];
const FUSSY = [process.execPath, path.join(ROOT, 'e2e/servers/fussy.js')];
let folder: string;
let program: string;
let archive: string;

test.describe.configure({ mode: 'serial' });

test.beforeAll(() => {
  test.setTimeout(300_000);
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "tapline app's ")));
  execFileSync(process.execPath, [path.join(ROOT, 'scripts/package.js'), '--dir', `-c.directories.output=${folder}`]);
  const files = filesUnder(folder);
  program = files.find((file) => /^tapline(?:\.exe)?$/i.test(path.basename(file)))!;
  archive = files.find((file) => file.endsWith('app.asar'))!;
});

test.afterAll(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

test('the package holds the build and its licences alone, and its fuses are set', async () => {
  const names = listPackage(archive, { isPack: false }).map((name) => name.replaceAll('\\', '/'));
  expect(names.filter((name) => !/^\/out(?:$|\/(?:main|preload|renderer))/.test(name)).toSorted()).toEqual([
    '/LICENSE',
    '/package.json',
  ]);
  expect(names.filter((name) => /\.(?:map|tsx?)$/.test(name))).toEqual([]);
  expect(names).toEqual(expect.arrayContaining(['/out/main/licenses.md', '/out/renderer/licenses.md']));
  const wire = await getCurrentFuseWire(program);
  const fuses = [
    Fuse.EnableNodeOptionsEnvironmentVariable,
    Fuse.EnableNodeCliInspectArguments,
    Fuse.GrantFileProtocolExtraPrivileges,
    Fuse.OnlyLoadAppFromAsar,
  ];
  expect(String.fromCharCode(...fuses.map((fuse) => wire[fuse]))).toBe('0001');
});

test('the packaged app calls a tool, and a second launch opens its file in the first window', async ({
  attach,
  home,
  scratch,
}) => {
  const ui = await attach([program, ...DEBUG]);
  await ui.button(/Try the demo server/).click();
  await ui.call('search_notes', { query: 'fees' });
  await expect(ui.outcome).toContainText('Fees are not returned');

  const file = path.join(scratch, 'from a colleague.tapline');
  fs.writeFileSync(file, '{"tapline":1}\n{"t":0,"from":"server","kind":"stderr","raw":"handed over"}\n');
  const second = spawnSync(program, [...ROOT_SWITCHES, file], { env: { ...process.env, TAPLINE_HOME: home } });
  expect(second.status).toBe(0);
  await expect(ui.rows('handed over')).toBeVisible();
});

test('the command that it installs calls, taps and opens a file with no Node on PATH', async ({
  attach,
  home,
  scratch,
}) => {
  test.skip(process.platform !== 'linux', 'Elsewhere the command may go into a folder that is not the test’s own.');
  const command = path.join(scratch, '.local/bin/tapline');
  const ui = await attach([program, ...DEBUG], { env: { HOME: scratch, SHELL: '/bin/sh' } });
  const install = async () => {
    await ui.button('Add server').waitFor();
    await ui.page.keyboard.press('ControlOrMeta+k');
    await ui.page.getByRole('option', { name: 'Install the tapline command' }).click();
  };
  fs.mkdirSync(path.dirname(command), { recursive: true });
  fs.writeFileSync(command, 'mine');
  await install();
  await expect(ui.page.getByText(/is there already/)).toBeVisible();
  expect(fs.readFileSync(command, 'utf8')).toBe('mine');
  fs.rmSync(command);
  await install();
  await expect(ui.page.getByText(`Installed ${command}, but its folder is not on your PATH`)).toBeVisible();

  const env = { PATH: '', TAPLINE_HOME: home };
  const run = (...args: string[]) => execFileSync(command, args, { env, encoding: 'utf8' });
  const seen = JSON.parse(run('call', 'where', '--json', '--inherit-env', '--', ...FUSSY)).content[0].text;
  expect(seen).toContain('TAPLINE_HOME');
  expect(seen).not.toContain('ELECTRON_RUN_AS_NODE');

  const host = new Client({ name: 'some-host', version: '1' });
  await host.connect(new StdioClientTransport({ command, args: ['tap', '--name', 'fussy', '--', ...FUSSY], env }));
  await host.listTools();
  await ui.page.getByRole('button', { name: /fussy/ }).first().click();
  await expect(ui.rows('tools/list')).toBeVisible();
  await host.close();

  const file = path.join(scratch, 'named.tapline');
  fs.writeFileSync(file, '{"tapline":1}\n{"t":0,"from":"server","kind":"stderr","raw":"from the terminal"}\n');
  execFileSync(command, [file], { env: { ...process.env, ...env }, stdio: 'pipe', timeout: 60_000 });
  await expect(ui.rows('from the terminal')).toBeVisible();
});
