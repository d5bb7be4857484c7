import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ElectronApplication } from '@playwright/test';
import fc from 'fast-check';
import type { Api } from '../shared/api.ts';
import { addServer, echo, engineOf, entryOf, expect, start, test } from './support/engines.ts';
import { rounds } from './support/seed.ts';
import { familyIn, faulty, filesUnder, isAlive } from './support/servers.ts';

test.skip(process.platform === 'win32', 'Windows has no SIGKILL.');
test.describe.configure({ timeout: rounds(120_000) });

/** Only when the kill comes depends on the clock. What must hold afterwards holds for any moment. */
const moments = (quick: number, latestMs: number) => fc.sample(fc.noBias(fc.nat(latestMs)), rounds(quick));
const survivors = (family: string) => familyIn(family).filter(isAlive);

/** Asked through the main process, since Playwright's own page does not outlive its renderer. */
const pageText = (app: ElectronApplication) =>
  app.evaluate(({ webContents }) => {
    const page = webContents.getAllWebContents()[0]!;
    return page.isCrashed() || page.isLoading() ? '' : page.executeJavaScript('document.body.innerText');
  });

interface Saved {
  servers: string[];
  calls: string[];
  /** By capture, what was shown in it and noted on it. */
  texts: [capture: string, text: string][];
}

/** Saves one thing after another until something fails, and lists each that was reported as saved. */
async function saveUntil(isOver: () => boolean, api: Api, id: string, scratch: string, saved: Saved) {
  const capture = (await entryOf(api, id)).capture!;
  while (!isOver()) {
    const name = `${path.parse(capture).name}-${saved.servers.length}`;
    saved.servers.push(await addServer(api, name, ['unused', name], scratch));
    await api.saveCall(id, { name, tool: 'echo', arguments: '{}' }, path.join(scratch, 'shop.calls.json'));
    saved.calls.push(name);
    await api.saveDraft(id, name, '{}');
    await echo(api, id, `sent ${name}`);
    // What is sent to a server that has just died never crosses, and is not shown.
    if (!isOver()) saved.texts.push([capture, `sent ${name}`]);
    await api.setNote(capture, 0, `noted ${name}`);
    saved.texts.push([capture, `noted ${name}`]);
    await api.renameCapture(capture, name);
  }
}

async function expectKept(api: Api, id: string, saved: Saved) {
  await Promise.all([api.loadDrafts(id), api.history(id, 'echo')]);
  const { servers, captures, storageProblems } = await api.state();
  expect(storageProblems).toEqual([]);
  expect(servers.map((server) => server.id)).toEqual(expect.arrayContaining(saved.servers));
  const { calls, problems } = await api.savedCalls(id);
  expect([problems, calls.map(({ name }) => name)]).toEqual([[], expect.arrayContaining(saved.calls)]);
  expect(saved.texts.filter(([capture, text]) => !fs.readFileSync(capture, 'utf8').includes(text))).toEqual([]);
  for (const capture of captures) {
    await expect.poll(async () => (await api.overview(capture.path)).indexed).toBe(1);
    expect((await api.overview(capture.path)).problems.map((problem) => problem.id)).not.toContain('unreadable');
  }
}

for (const victim of ['main process', 'renderer', 'server'] as const)
  test(`killing the ${victim} at any moment loses nothing that was saved, and leaves no process`, async ({
    open,
    scratch,
  }) => {
    test.skip(victim === 'server' && process.platform !== 'linux', 'Only Linux can trace the newest orphans.');
    const family = path.join(scratch, 'family');
    const saved: Saved = { servers: [], calls: [], texts: [] };
    let ui = await open();
    const id = await addServer(engineOf(ui).api, 'shop', faulty('--family', family), scratch);
    for (const [round, ms] of moments(1, 900).entries()) {
      const { api, child } = engineOf(ui);
      const { pid } = await start(api, id);
      await expect.poll(() => familyIn(family)).toHaveLength(3 * (round + 1));
      const renderer = await ui.app.evaluate(({ webContents }) => webContents.getAllWebContents()[0]!.getOSProcessId());
      let isOver = false;
      const saving = saveUntil(() => isOver, api, id, scratch, saved).catch((error) =>
        expect(isOver, error).toBe(true),
      );
      await sleep(ms);
      isOver = true;
      process.kill({ 'main process': child.pid!, renderer, server: pid! }[victim], 'SIGKILL');
      await saving;
      if (victim === 'renderer') {
        await expect.poll(() => pageText(ui.app)).toContain('shop');
        expect(isAlive(pid!)).toBe(true);
      }
      if (victim !== 'server') {
        await ui.app.close().catch(() => {});
        ui = await open();
      }
      await expect.poll(() => survivors(family)).toEqual([]);
      await expectKept(engineOf(ui).api, id, saved);
    }
    // At most the last kill's draft is left in each folder, until the next write there.
    const strays = filesUnder(scratch).filter((file) => /\.tapline-\d/.test(file));
    expect(new Set(strays.map((file) => path.dirname(file))).size).toBe(strays.length);
  });

for (const command of [['tap'], ['call', 'hang']])
  test(`killing \`tapline ${command[0]}\` at any moment leaves a capture that opens, and no process`, async ({
    cli,
    scratch,
  }) => {
    for (const [round, ms] of moments(1, 700).entries()) {
      const [family, file] = [path.join(scratch, `family-${round}`), `run-${round}.tapline`];
      const { child } = cli.start([...command, '--record', file, '--', ...faulty('--family', family)]);
      child.stdin.on('error', () => {}).write('{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n'.repeat(2000));
      await expect.poll(() => familyIn(family), { intervals: [10] }).toHaveLength(3);
      await sleep(ms);
      child.kill('SIGKILL');
      await expect.poll(() => survivors(family)).toEqual([]);
      expect(await cli.run(['show', file])).toMatchObject({ code: 0, stderr: expect.not.stringContaining('damaged') });
    }
  });

test('a server that is killed as it starts leaves no descendant', async ({ cli, scratch }) => {
  test.skip(process.platform !== 'linux', 'Only Linux can trace the newest orphans.');
  const family = path.join(scratch, 'family');
  const orphan = `setsid sh -c 'echo $$ > family; exec sleep 100' & until [ -s family ]; do sleep 0.01; done; sleep 0.1; kill -9 $$`;
  expect((await cli.run(['list', '--protocol', '2025-11-25', '--', 'sh', '-c', orphan])).code).toBe(3);
  expect([familyIn(family).length, survivors(family)]).toEqual([1, []]);
});
