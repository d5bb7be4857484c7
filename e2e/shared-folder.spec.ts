import fs from 'node:fs';
import path from 'node:path';
import { addServer, echo, engineOf, entryOf, expect, quit, start, test } from './support/engines.ts';
import { rounds } from './support/seed.ts';
import { faulty, recordsIn } from './support/servers.ts';

const MODEL = {
  api: 'openai-chat',
  baseUrl: 'http://127.0.0.1:1',
  system: '',
  maxTokens: 9,
  maxTurns: 9,
  seesImages: false,
} as const;

test('a window, browsers and command lines on one data folder lose none of each other’s changes', async ({
  open,
  serve,
  cli,
  scratch,
  home,
}) => {
  test.setTimeout(rounds(120_000));
  const first = await serve();
  const id = await addServer(first.api, 'shop', faulty(), scratch);
  const [ui, second] = await Promise.all([open(), serve()]);
  const engines = [first, second, engineOf(ui)];
  await Promise.all(
    engines.map(({ api }) => Promise.all([api.loadDrafts(id), api.history(id, 'echo'), api.modelState()])),
  );

  await first.api.updateServer(id, { ...(await entryOf(first.api, id)).settings, timeoutSeconds: 77 });
  await second.api.setSilenced(id, [{ rule: 'some-rule' }]);
  await first.api.saveModel({ ...MODEL, model: 'newest' }, null);
  expect((await second.api.modelState()).settings?.model).toBe('newest');

  const calls = path.join(scratch, 'shop.calls.json');
  const names = engines.map((_, who) => Array.from({ length: rounds(15) }, (__, n) => `${who}-${n}`));
  const captures = await Promise.all(engines.map(async ({ api }) => (await start(api, id)).capture!));
  const commands = [1, 2].map(() => cli.run(['call', 'echo', 'text=hi', '--server', 'shop']));
  await Promise.all(
    engines.map(async ({ api }, who) => {
      for (const [n, name] of names[who]!.entries()) {
        await api.saveCall(id, { name, tool: 'echo', arguments: '{}' }, calls);
        await api.saveDraft(id, name, '{}');
        await api.renameCapture(captures[who]!, name);
        if (n < 15) await echo(api, id, name);
      }
    }),
  );
  expect((await Promise.all(commands)).map(({ code }) => code)).toEqual([0, 0]);
  await Promise.all([quit(first), quit(second), ui.app.close()]);

  const { api } = await serve();
  const all = names.flat().toSorted();
  expect(await entryOf(api, id)).toMatchObject({
    settings: { timeoutSeconds: 77 },
    silenced: [{ rule: 'some-rule' }],
    isApproved: true,
  });
  expect((await api.savedCalls(id)).calls.map(({ name }) => name).toSorted()).toEqual(all);
  expect(Object.keys(await api.loadDrafts(id)).toSorted()).toEqual(all);
  expect(await api.history(id, 'echo')).toHaveLength(45);
  const given = JSON.parse(fs.readFileSync(path.join(home, 'capture-names.json'), 'utf8'));
  expect(captures.map((capture) => given[capture].name)).toEqual(names.map((own) => own.at(-1)));
});

test('a capture that another Tapline is recording is not deleted, until that one is killed', async ({
  serve,
  scratch,
}) => {
  const [recorder, other] = await Promise.all([serve(), serve()]);
  const id = await addServer(recorder.api, 'shop', faulty(), scratch);
  const capture = (await start(recorder.api, id)).capture!;
  await expect.poll(async () => (await other.api.state()).captures).toHaveLength(1);
  await other.api.deleteCaptures([capture]).catch(() => {});
  await echo(recorder.api, id, 'still recorded');
  expect(recordsIn(capture).some(({ raw }) => raw.includes('still recorded'))).toBe(true);

  await quit(recorder, 'SIGKILL');
  await other.api.deleteCaptures([capture]);
  expect((await other.api.state()).captures).toEqual([]);
});
