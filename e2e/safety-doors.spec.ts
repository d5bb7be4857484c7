import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect, invoke, test } from './support/canaries.ts';
import { plainServer } from './support/http.ts';
import { protectedServer } from './support/oauth.ts';
import { familyIn, faulty, filesUnder, ROOT } from './support/servers.ts';

test.describe.configure({ mode: 'parallel' });

const read = (file: string) => fs.readFileSync(file, 'utf8');

/** A process, or one of its descriptors, may go while it is being read. */
function orNothing<T>(list: () => T[]) {
  try {
    return list();
  } catch {
    return [];
  }
}

const namesIn = (folder: string) => orNothing(() => fs.readdirSync(folder).map((name) => path.join(folder, name)));

function treeOf(pid: number): number[] {
  const children = namesIn(`/proc/${pid}/task`).flatMap((task) => orNothing(() => read(`${task}/children`).split(' ')));
  return [pid, ...children.filter(Boolean).map(Number).flatMap(treeOf)];
}

/** The TCP addresses that a process of ours and its children listen on. */
function listeningIn(pid: number) {
  const descriptors = treeOf(pid).flatMap((one) => namesIn(`/proc/${one}/fd`));
  const own = new Set(descriptors.flatMap((link) => orNothing(() => [fs.readlinkSync(link)])));
  return ['tcp', 'tcp6']
    .flatMap((table) => orNothing(() => read(`/proc/${pid}/net/${table}`).split('\n')))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === '0A' && own.has(`socket:[${fields[9]}]`))
    .map(([, local]) => local!.replace(/^0100007F/, '127.0.0.1').replace(/\w+$/, (port) => String(parseInt(port, 16))))
    .toSorted();
}

const hostsOf = (...urls: string[]) => urls.map((url) => new URL(url).host).toSorted();

async function expectForeignersRefused(url: string) {
  for (const headers of [{ host: 'rebound.test' }, { origin: 'https://other.test' }]) {
    const status = await new Promise((resolve) =>
      http.get(url, { headers }, (response) => resolve(response.resume().statusCode)),
    );
    expect(status, `${url} ${JSON.stringify(headers)}`).toBe(url.includes('/callback') ? 404 : 403);
  }
}

test.describe('listening sockets', () => {
  test.skip(process.platform !== 'linux', 'They are read from /proc.');

  test('the app listens only while a tap, a mock or a sign-in runs, on loopback', async ({ open, serve }) => {
    const ui = await open({ args: ['--', ...faulty()] });
    await expect(ui.handshake).toContainText(/Catalog.*\d tools/);
    const pid = await ui.app.evaluate(() => process.pid);
    // The test runner drives the app through two ports: Node's inspector and Chromium's.
    const runners = listeningIn(pid);
    expect(runners).toHaveLength(2);
    const listening = () => listeningIn(pid).filter((address) => !runners.includes(address));

    const [{ capture, settings }] = (await invoke(ui, 'state')).servers;
    const { mcp } = await protectedServer(serve);
    const tap = await invoke(ui, 'startTap', mcp.url, 0);
    await invoke(ui, 'startMock', capture, { port: 0, latency: false });
    const target = {
      ...(await invoke(ui, 'parseCommand', mcp.url, '')),
      oauth: { redirectUri: 'http://127.0.0.1:0/callback' },
    };
    const id = await invoke(ui, 'addServer', { ...settings, name: 'protected', target });
    const starting = invoke(ui, 'startServer', id);
    await expect.poll(async () => (await invoke(ui, 'state')).servers[1].asks).toHaveLength(1);
    const { servers, mocks } = await invoke(ui, 'state');
    const urls = [tap.address, mocks[0].url, `${servers[1].asks[0].redirectUri}?code=any`];
    expect(listening()).toEqual(hostsOf(...urls));
    for (const url of urls) await expectForeignersRefused(url);

    await invoke(ui, 'stopTap', tap.capture);
    await invoke(ui, 'stopMock', capture);
    await invoke(ui, 'stopServer', id);
    await starting;
    await expect.poll(listening).toEqual([]);
  });

  test('a command listens on the one loopback port that it names, and on none for stdio', async ({ cli, serve }) => {
    const { url } = await serve(plainServer());
    const { file } = await cli.against(url, ['list']);
    for (const words of [['tap', '--listen', '0', '--url', url], ['mock', file, '--listen', '0'], ['--browser']]) {
      const { child, output, done } = cli.start(words);
      const address = () => /(?:on|at) (http:\S+)/.exec(output.stdout + output.stderr)?.[1];
      await expect.poll(address).toBeDefined();
      expect(listeningIn(child.pid!)).toEqual(hostsOf(address()!));
      await expectForeignersRefused(address()!);
      child.kill();
      await done;
    }
    for (const words of [['tap', '--', ...faulty()], ['mock', file], ['mcp']]) {
      const { child, output, done } = cli.start(words);
      child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
      await expect.poll(() => output.stdout).toContain('"id":1');
      expect(listeningIn(child.pid!)).toEqual([]);
      child.stdin.end();
      await done;
    }
  });
});

test('every method of the API refuses wrong arguments, and changes nothing', async ({ ui }) => {
  const contracts = [path.join(ROOT, 'shared/api.ts'), ...filesUnder(path.join(ROOT, 'shared/api'))].map(read).join('');
  const methods = (contracts.match(/^export interface \w+Commands \{[^]*?^\}/gm) ?? [])
    .join('')
    .match(/(?<=^ {2})\w+(?=\()/gm)!;
  expect(methods).toEqual(expect.arrayContaining(['startServer', 'startLoad', 'controlGate']));
  const before = await invoke(ui, 'state');
  const accepted = await ui.page.evaluate(async (names) => {
    const wrong = [undefined, 'text', { length: 0 }, [[[]]], [true, true], Array.from({ length: 9 }, () => '')];
    const found: string[] = [];
    for (const name of names)
      for (const args of wrong) {
        const { error } = await (globalThis as any).tapline.invoke(name, args);
        if (!error?.includes('not valid')) found.push(`${name} ${JSON.stringify(args)}: ${error}`);
      }
    for (const name of ['constructor', '__proto__', 'toString', 7, null])
      if (!(await (globalThis as any).tapline.invoke(name, [])).error) found.push(String(name));
    return found;
  }, methods);
  expect(accepted).toEqual([]);
  expect(await invoke(ui, 'state')).toEqual(before);
});

test('approval lapses with each change on disk, to the saved server or to the config that it came from', async ({
  open,
  scratch,
  home,
  search,
}) => {
  const pids = path.join(scratch, 'pids');
  const [command, ...args] = faulty('--family', pids);
  const entry = { command, args, cwd: scratch, env: { MODE: 'a', KEY_COMMAND: 'print-the-key' } };
  const changes = [{ command: 'node' }, { args: [...args, 'more'] }, { env: { MODE: 'b' } }, { cwd: ROOT }];
  const first = await open();
  const imported = async (name: string, change?: object) => {
    const file = search.plant('hosts.json', JSON.stringify({ mcpServers: { [name]: { ...entry, ...change } } }));
    const [id] = await invoke(first, 'importServers', { file }, [name]);
    return (await invoke(first, 'state')).servers.find((server: any) => server.id === id);
  };
  const { id } = await imported('again');
  // The last changes only a value that is masked.
  for (const change of [...changes, { env: { ...entry.env, KEY_COMMAND: 'something-else' } }]) {
    await imported('again');
    await invoke(first, 'approveServer', id);
    expect(await imported('again')).toMatchObject({ id, isApproved: true });
    expect(await imported('again', change), JSON.stringify(change)).toMatchObject({ id, isApproved: false });
  }
  await invoke(first, 'removeServer', id);

  const files: string[] = [];
  for (const index of [...changes, 'untouched'].keys()) {
    const server = await imported(`saved-${index}`, { env: {} });
    await invoke(first, 'approveServer', server.id);
    files.push(path.join(home, 'servers', `${server.id}.json`));
  }
  await first.app.close();
  changes.forEach((change, index) => {
    const saved = JSON.parse(read(files[index]!));
    Object.assign(saved.settings.target, change);
    fs.writeFileSync(files[index]!, JSON.stringify(saved));
  });
  const ui = await open();
  const { servers } = await invoke(ui, 'state');
  expect(servers.map(({ isApproved }: any) => isApproved)).toEqual([false, false, false, false, true]);
  await expect(invoke(ui, 'startServer', servers[1].id)).rejects.toThrow('has not been approved');
  await ui.sidebar('Servers').filter({ hasText: 'saved-1' }).first().click();
  await ui.button('Start').click();
  await expect(ui.field('Command')).toContainText('more');
  expect(familyIn(pids)).toEqual([]);
});
