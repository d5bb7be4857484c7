import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from './support/cli.ts';
import { filesUnder, ROOT } from './support/servers.ts';
import type { Ui } from './support/window.ts';

const FUSSY = path.join(ROOT, 'e2e/servers/fussy.js');
const TOKEN = 'canary-0123456789';

function write(file: string, text: string) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  return file;
}

const read = (file: string) => fs.readFileSync(file, 'utf8');
const userIn = (scratch: string) => ({ HOME: scratch, XDG_CONFIG_HOME: undefined });
const capturesIn = (home: string) =>
  fs.readdirSync(path.join(home, 'captures')).map((name) => path.join(home, 'captures', name));

async function openList(ui: Ui) {
  await ui.button('Add server').waitFor();
  await ui.page.keyboard.press('ControlOrMeta+k');
  await ui.page.getByRole('option', { name: 'Tap a server of a host' }).click();
}

async function tap(ui: Ui, name: string) {
  await ui.button(`Tap ${name}…`).click();
  await ui.button('Make this edit').click();
  await expect(ui.button(`Undo the tap of ${name}`)).toBeVisible();
}

/** Does what a host does with an entry, with no shell PATH. */
async function asHost<T>(entry: any, cwd: string, use: (client: Client) => Promise<T>, PATH = '') {
  const client = new Client({ name: 'some-host', version: '9' }, { capabilities: { roots: {} } });
  try {
    await client.connect(new StdioClientTransport({ ...entry, env: { PATH, ...entry.env }, cwd, stderr: 'ignore' }));
    return await use(client);
  } finally {
    await client.close();
  }
}

const launchSeenBy = async (client: Client) =>
  JSON.parse(((await client.callTool({ name: 'where' })) as any).content[0].text);

test('tap a server in a config, launch it as a host with no PATH, and undo after a restart', async ({
  open,
  scratch,
  home,
}) => {
  const original = `\ufeff{\r\n  // Mine\r\n  "mcpServers": {\r\n    "notes": {\r\n      "command": ${JSON.stringify(process.execPath)},\r\n      "args": [${JSON.stringify(FUSSY)}, "a b", "--"],\r\n      "env": { "API_TOKEN": "${TOKEN}" }\r\n    },\r\n    "remote": { "url": "https://example.com/mcp?key=${TOKEN}" },\r\n  }\r\n}\r\n`;
  const real = write(path.join(scratch, 'dotfiles/mcp.json'), original);
  const link = path.join(scratch, '.cursor/mcp.json');
  fs.chmodSync(real, 0o640);
  fs.mkdirSync(path.dirname(link));
  fs.symlinkSync(real, link);
  const first = await open({ env: userIn(scratch) });
  await openList(first);

  await first.button('Tap remote…').click();
  await expect(first.region('Tapping a URL')).toContainText(`--listen 7000 --url 'https://example.com/mcp?key='"$KEY"`);
  await first.button('Tap notes…').click();
  await expect(first.region('The edit')).toContainText('"tap", "--name", "notes", "--host", "Cursor", "--"');
  await expect(first.region('The edit')).toContainText('[masked:API_TOKEN]');
  expect(await first.page.content()).not.toContain(TOKEN);

  const edited = original.replace('Mine', 'Still mine');
  write(real, edited);
  await first.button('Make this edit').click();
  await expect(first.page.getByRole('alert')).toContainText('has changed since it was read');
  expect(read(real)).toBe(edited);
  await first.button('Make this edit').click();
  await expect(first.region(link).getByRole('status')).toContainText('Restart Cursor');
  await first.app.close();

  expect([fs.lstatSync(link).isSymbolicLink(), fs.statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  const backups = path.join(home, 'backups');
  expect(filesUnder(backups).map((note) => JSON.parse(read(note)))).toEqual([
    { file: link, shape: { args: [], env: {} } },
  ]);
  const seen = await asHost(parseJsonc(read(link).slice(1)).mcpServers.notes, scratch, launchSeenBy);
  expect(seen).toMatchObject({ args: ['a b', '--'], env: { API_TOKEN: TOKEN, PATH: '' } });
  expect(seen.env).not.toHaveProperty('ELECTRON_RUN_AS_NODE');
  expect(capturesIn(home).map((file) => JSON.parse(read(file).split('\n')[0]!))).toMatchObject([
    { name: 'notes', tap: { host: 'Cursor', path: '' } },
  ]);

  write(real, read(real).replace('"remote"', '"renamed"'));
  const second = await open({ env: userIn(scratch) });
  await openList(second);
  await second.button('Undo the tap of notes').click();
  await expect(second.button('Tap notes…')).toBeVisible();
  expect(read(real)).toBe(edited.replace('"remote"', '"renamed"'));
  expect(fs.readdirSync(backups)).toEqual([]);
});

test('tap a TOML file that is named, whose command is found on its own PATH and needs a variable of the tap', async ({
  open,
  scratch,
}) => {
  const original = `[mcp_servers.notes] # mine\ncommand = 'node'\nargs = [\n  '${FUSSY}',\n]\n\n[mcp_servers.notes.env]\nPATH = '${path.dirname(process.execPath)}'\nELECTRON_RUN_AS_NODE = "1"\n\n[mcp_servers.joined]\ncommand = "npx -y joined"\n`;
  const file = write(path.join(scratch, 'elsewhere.toml'), original);
  const ui = await open({ env: userIn(scratch) });
  await openList(ui);
  await ui.field('The path of another config').fill(file);
  await ui.button('Tap joined…').click();
  await expect(ui.page.getByRole('alert')).toContainText('Move its arguments');
  await tap(ui, 'notes');
  const seen = await asHost((parseToml(read(file)) as any).mcp_servers.notes, scratch, launchSeenBy);
  expect(seen.env.ELECTRON_RUN_AS_NODE).toBe('1');

  await ui.button('Close').click();
  await openList(ui);
  await ui.button('Undo the tap of notes').click();
  await expect.poll(() => read(file)).toBe(original);
});

for (const [cause, env, needed] of [
  ['Folder', { NEEDS_FILE: 'package.json' }, 'package.json'],
  ['PATH', { NEEDS_PROGRAM: 'node' }, 'node'],
] as const)
  test(`a server that works here fails the same way with the host's ${cause}`, async ({ cli, open, scratch, home }) => {
    const notes = { command: process.execPath, args: [FUSSY], env: { ...env, API_TOKEN: TOKEN } };
    const file = write(path.join(scratch, '.cursor/mcp.json'), JSON.stringify({ mcpServers: { notes } }));
    const first = await open({ env: userIn(scratch) });
    await openList(first);
    await tap(first, 'notes');
    await first.button('Close').click();
    const launched = asHost(JSON.parse(read(file)).mcpServers.notes, scratch, async () => {}, '/nowhere');
    await expect(launched).rejects.toThrow('closed');
    await first.app.close();

    const [tapped] = capturesIn(home);
    const ui = await open({ args: [tapped!], env: userIn(scratch) });
    await ui.tab('Host').click();
    await ui.button('Launch it in Tapline').waitFor();
    await ui.button('Launch it in Tapline').click();
    await ui.button('Approve and start').click();
    await expect(ui.handshake).toContainText('1 tool');
    const own = capturesIn(home).find((one) => one !== tapped)!;

    const showHost = async () => {
      await ui.page.evaluate(
        (one) => localStorage.setItem('selection', JSON.stringify({ kind: 'capture', path: one })),
        tapped,
      );
      await ui.page.reload();
      await ui.tab('Host').click();
    };
    await showHost();
    const complaint = `no ${needed} for some-host on 2025-11-25 with roots, token of ${TOKEN.length}`;
    const symptom = ui.region('The server fails under the host after initialize');
    await expect(symptom).toContainText(complaint);
    await expect(ui.region('Folder').getByRole('group', { name: 'Cursor' })).toContainText(scratch);
    await expect(ui.region('PATH')).toContainText(`${path.dirname(process.execPath)}  (only here)`);
    await expect(ui.region('Client capabilities')).toContainText('does not offer elicitation, sampling, tasks');
    await expect(ui.region('Command')).toBeHidden();
    const lines = (await cli.run(['diff', own, tapped!])).stdout.split('\n');
    expect(lines[0]).toBe('The server fails under the host after initialize');
    expect(lines).toContainEqual(expect.stringMatching(/^The same: Command, Program, /));
    await symptom.getByRole('button', { name: 'Show the row' }).click();
    await expect(ui.rows('exited')).toHaveAttribute('aria-selected', 'true');

    await ui.tab('Host').click();
    await ui.button('Launch as the host did').click();
    await expect(ui.page.getByRole('dialog', { name: 'Run notes as Cursor?' })).toContainText('PATH=/nowhere');
    expect(capturesIn(home)).toHaveLength(2);
    await ui.button('Approve and start').click();
    await expect(ui.rows(complaint)).toBeVisible();
    await expect(ui.rows('exited with code 7')).toBeVisible();

    await showHost();
    await expect(symptom).toBeVisible();
    await ui.field('Compare with').selectOption({ index: 1 });
    await expect(ui.region('The server fails in both runs')).toBeVisible();
    await expect(ui.page.getByText(/^The same in both/)).toContainText(
      /Folder, PATH, Variables, Protocol version, Client capabilities, Client$/,
    );
    for (const folder of ['captures', 'servers'])
      expect(filesUnder(path.join(home, folder)).map(read).join()).not.toContain(TOKEN);
  });

test('a reply that differs under the host is the first point of difference', async ({ cli, scratch, home }) => {
  const server = [process.execPath, FUSSY];
  const { file: own } = await cli.against(server, ['list']);
  const entry = {
    command: process.execPath,
    args: [path.join(ROOT, 'out/main/cli.cjs'), 'tap', '--host', 'Zed', '--', ...server],
    env: { TAPLINE_HOME: home },
  };
  await asHost(entry, ROOT, (client) => client.listTools());
  expect((await cli.run(['diff', capturesIn(home)[0]!, own])).stdout.split('\n').slice(0, 7)).toEqual([
    'The reply to tools/list differs',
    expect.any(String),
    '  Zed      tools/list: answered',
    '  Tapline  tools/list: answered',
    '  /tools/where/description',
    `    - ${scratch}`,
    `    + ${path.resolve(ROOT)}`,
  ]);
});

test('servers of one name are told apart by their project, and tapped under that name', async ({ open, scratch }) => {
  const mcpServers = { same: { command: 'cat' } };
  const file = write(
    path.join(scratch, '.claude.json'),
    JSON.stringify({ mcpServers, projects: { '/shop': { mcpServers } } }),
  );
  const ui = await open({ env: userIn(scratch) });
  await openList(ui);
  await tap(ui, 'same');
  await tap(ui, 'same in /shop');
  await expect(ui.page.getByText(/^Tapped\. Restart/)).toHaveCount(1);
  expect(JSON.parse(read(file)).projects['/shop'].mcpServers.same.args.slice(2, 4)).toEqual(['--name', 'same']);
});

test('the approval names the variables of the host that have no value', async ({ open, scratch, home, cli }) => {
  await cli.run(['tap', '--host', 'Cursor', '--name', 'py', '--', 'true'], { env: { ONLY_THERE_TOKEN: TOKEN } });
  const ui = await open({ args: capturesIn(home), env: userIn(scratch) });
  await expect(ui.sidebar('Captures')).toContainText('Cursor → py');
  await ui.tab('Host').click();
  await ui.button('Launch as the host did').click();
  await expect(ui.page.getByRole('dialog').getByRole('note')).toContainText('ONLY_THERE_TOKEN');
});
