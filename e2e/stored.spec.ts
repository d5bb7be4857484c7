import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, test } from './support/engines.ts';
import { filesUnder, ROOT } from './support/servers.ts';

const RELEASE = path.join(ROOT, 'e2e/stored/0.2.0');
const [APPS, SHOP] = ['myelj8z8ad354f', 'myeljf6wb0cfab'];

test.skip(process.platform === 'win32', 'The files hold POSIX paths.');

/** Its user's folder becomes `folder`. The note of a tap is named after the path of its config, and so moves with it. */
function restore(folder: string) {
  const key = createHash('sha256')
    .update(JSON.stringify([path.join(folder, 'mcp.json'), ['mcpServers', 'shop']]))
    .digest('hex');
  for (const file of filesUnder(RELEASE)) {
    const copy = path.join(folder, path.relative(RELEASE, file).replace(/(?<=backups\/)\w+/, key.slice(0, 12)));
    fs.mkdirSync(path.dirname(copy), { recursive: true });
    fs.writeFileSync(copy, fs.readFileSync(file, 'utf8').replaceAll('/srv/ann', folder));
  }
}

test('all that release 0.2.0 stored opens whole', async ({ serve, scratch, home }) => {
  restore(scratch);
  const tap = net
    .createServer((socket) => socket.unref())
    .listen(path.join(home, 'taps/67515291bfb5.sock'))
    .unref();
  await once(tap, 'listening');
  const { api } = await serve();

  await expect.poll(async () => (await api.state()).taps).toMatchObject([{ name: 'shop', host: 'mcp.json' }]);
  const { servers, captures, storageProblems } = await api.state();
  expect(storageProblems).toEqual([]);
  expect(servers).toMatchObject([
    { id: APPS, isApproved: true, remembersLegacy: true, silenced: [{ tool: 'count' }] },
    { id: SHOP, isApproved: false, source: { name: 'shop' }, watch: ['/srv/app/e2e/servers'] },
  ]);
  expect((await api.savedCalls(APPS)).calls).toMatchObject([
    { name: 'count them', arguments: '{"text":"a","id":9007199254740993}', isAllowed: true },
  ]);
  expect((await api.loadDrafts(APPS)).plain).toContain('hello');
  expect(await api.history(APPS, 'plain')).toMatchObject([{ status: 'ok', preview: '{"text":"hello"}' }]);
  expect((await api.modelState()).settings).toMatchObject({ api: 'openai-chat', model: 'small' });

  const labels: Record<string, string[]> = {};
  for (const { name, path: file } of captures) {
    await expect.poll(async () => (await api.overview(file)).indexed).toBe(1);
    expect((await api.overview(file)).problems.map(({ id }) => id)).not.toContain('unreadable');
    const { rows } = await api.rows(file, '', 0, 1000);
    await Promise.all(rows.map((_, row) => api.detail(file, row, 0)));
    labels[name] = [...new Set(rows.map(({ label }) => label))];
  }
  expect(labels).toEqual({
    Everything: expect.arrayContaining([
      'app ui/initialize',
      'held',
      'edited',
      'load run',
      'dry run',
      'probing',
      'exited',
    ]),
    'Only write': expect.arrayContaining(['tools/call', 'held', 'edited', 'trimmed']),
    'mcp.json → shop': expect.arrayContaining(['initialize', 'tools/call', 'text on stdout', 'exited']),
    'shop.test': expect.arrayContaining(['imported', 'tools/call', 'roots/list']),
  });

  const config = path.join(scratch, 'mcp.json');
  expect((await api.hostConfigs(null)).find(({ file }) => file === config)?.servers).toMatchObject([
    { isTapped: true },
  ]);
  await api.undoHostTap(config, 'shop');
  expect(fs.readFileSync(config, 'utf8')).toBe(
    '{\n  // Mine\n  "mcpServers": { "shop": { "command": "/usr/bin/node", "args": ["/srv/app/e2e/servers/faulty.js"] } }\n}\n',
  );
  expect(fs.readdirSync(path.join(home, 'backups'))).toEqual([]);
});
