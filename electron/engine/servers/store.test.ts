import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { httpTarget } from '../../../shared/servers/settings.ts';
import { dataFolder, writeJson } from '../data-folder.ts';
import { KeptValues } from './kept-values.ts';
import { ServerRecord } from './server-record.ts';
import { loadServers, saveServer } from './store.ts';
import { watchOnce } from './watch-once.ts';

beforeEach(() => void vi.stubEnv('TAPLINE_HOME', fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'))));
afterEach(() => fs.rmSync(dataFolder(), { recursive: true }));

const at = (url: string) => ({ name: 'shop', target: httpTarget(url), protocol: 'auto', timeoutSeconds: 60 }) as const;

test('a login is not kept with an address that another Tapline has changed to', () => {
  saveServer({ id: 'a', settings: at('https://old.test/') });
  writeJson(dataFolder('servers/a.json'), { version: 1, settings: at('https://new.test/') });
  saveServer({ id: 'a', settings: at('https://old.test/'), sealedLogin: 'for the old one', watch: ['/src'] });
  expect(loadServers().servers).toEqual([{ id: 'a', settings: at('https://new.test/'), watch: ['/src'] }]);
});

test('drafts of a newer format are left alone, and the user is told', async () => {
  const file = dataFolder('drafts/a.json');
  writeJson(file, { version: 2 });
  const onProblem = vi.fn<(error: unknown) => void>();
  const drafts = new KeptValues('drafts', 'a', onProblem);
  drafts.set('echo', {});
  await drafts.save();
  expect(String(onProblem.mock.lastCall)).toContain('from a newer Tapline');
  expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({ version: 2 });
});

test('the drafts of killed writers hold nobody up, and go with the next write', () => {
  const { pid } = spawnSync(process.execPath, ['--version']);
  for (const name of ['a.json', 'b.json']) fs.writeFileSync(dataFolder(`${name}.tapline-${pid}-0.new`), '{');
  writeJson(dataFolder('a.json'), {});
  expect(fs.readdirSync(dataFolder())).toEqual(['a.json']);
});

test('with no keychain, approval outlasts a restart and a typed secret, but not an imported one', () => {
  const host = { storageProblem() {}, changed() {} };
  const settings = at('https://shop.test/?key=[masked:KEY]');
  const first = new ServerRecord({ id: 'a', settings }, host);
  first.configure(settings, { KEY: 'for-testing' });
  first.approve();
  first.configure(settings, { KEY: 'for-testing' });
  expect(first.isApproved).toBe(true);

  const typed = new ServerRecord(first.saved, host);
  typed.provideSecrets({ KEY: 'for-testing' });
  expect([typed.isApproved, typed.missingSecrets]).toEqual([true, []]);
  const imported = new ServerRecord(first.saved, host);
  imported.configure(settings, { KEY: 'for-production' });
  expect(imported.isApproved).toBe(false);
});

test('a file is watched before its folder is there, and when it is replaced', async () => {
  const file = dataFolder('team/calls.json');
  const onChange = vi.fn<() => void>();
  for (const times of [1, 2]) {
    watchOnce(file, onChange);
    await vi.waitFor(() => {
      writeJson(file, {});
      expect(onChange).toHaveBeenCalledTimes(times);
    }, 4000);
  }
});
