import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { applyTap, type EntryPlace, knownConfigs, previewTap, undoTap } from './config-taps.ts';

vi.mock('./tap-launch.ts', () => ({
  tapLaunch: () => ({ command: 'tapline', args: ['tap'], env: { TAPLINE_HOME: '/data' } }),
}));

let place: EntryPlace;
let backups: string;

beforeEach(() => {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-')));
  place = { file: path.join(folder, 'hosts.json'), name: 'notes', folder };
  backups = path.join(folder, 'home/backups');
  vi.stubEnv('TAPLINE_HOME', path.dirname(backups));
});
afterEach(() => fs.rmSync(place.folder, { recursive: true }));

async function tap(members: string): Promise<string> {
  const original = `{"mcpServers": {"notes": {"command": "cat"${members}}}} // canary-in-comment`;
  fs.writeFileSync(place.file, original);
  await applyTap(place, previewTap(place).revision);
  return original;
}

function expectUndoneTo(original: string): void {
  expect(knownConfigs()).toEqual([place.file]);
  undoTap(place);
  expect([fs.readFileSync(place.file, 'utf8'), fs.readdirSync(backups)]).toEqual([original, []]);
}

test.each([
  '',
  ', "args": [], "env": {}',
  ', "args": null, "env": null',
  ', "args": ["canary-argument"], "env": {"ANY": "canary-variable"}',
])('a tap keeps no value of the config, and is undone to the byte: %j', async (members) => {
  const original = await tap(members);
  for (const name of fs.readdirSync(backups))
    expect(fs.readFileSync(path.join(backups, name), 'utf8')).not.toContain('canary');
  expectUndoneTo(original);
});

test('a tap of release 0.1.0 is undone from its copy, which then goes', async () => {
  const original = await tap(', "args": null, "env": {}');
  const key = createHash('sha256').update(JSON.stringify([place.file, ['mcpServers', 'notes']]));
  const copy = path.join(backups, `${key.digest('hex').slice(0, 12)}-hosts.json`);
  fs.writeFileSync(copy, original);
  fs.writeFileSync(`${copy}.origin.json`, JSON.stringify({ file: place.file }));
  expectUndoneTo(original);
});
