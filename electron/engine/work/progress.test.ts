import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { writeTraffic } from '../../../bench/traffic.ts';
import { CANCELLED, type Work, type WorkKind } from '../../../shared/api/work.ts';
import { CheckViews } from '../check/check-views.ts';
import { documentJobs } from '../documents/jobs.ts';
import { replayJobs } from '../replay/jobs.ts';
import { transferJobs } from '../transfer/jobs.ts';
import { OpenViews } from '../view/open-views.ts';
import { cancelWork, watchWork } from './progress.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'));
const out = path.join(folder, 'captures');
const capture = writeTraffic(path.join(folder, 'busy.tapline'), { records: 2000, isQuiet: true });
const log = path.join(folder, 'busy.jsonl');
const records = fs.readFileSync(capture, 'utf8').trim().split('\n').slice(1);
fs.writeFileSync(log, records.map((line) => JSON.parse(line).raw).join('\n'));
fs.mkdirSync(out);
vi.stubEnv('TAPLINE_HOME', folder);

const views = new OpenViews(() => {});
afterEach(() => views.close(capture));
afterAll(() => fs.rmSync(folder, { recursive: true }));

// Time passes by being asked for, so that news comes at the same steps on any machine.
let now = 0;
vi.spyOn(performance, 'now').mockImplementation(() => (now += 5));

function cancelHalfwayThrough(stage: string) {
  const seen: { all: Work[]; files?: string[] } = { all: [] };
  watchWork((all) => {
    seen.all = all;
    if (all[0]?.stage !== stage || all[0].fraction! < 0.5) return;
    seen.files = fs.readdirSync(out);
    cancelWork(all[0].kind, all[0].path);
  });
  return seen;
}

const exportAs = (format: 'capture' | 'har' | 'otlp') => () =>
  transferJobs().exportCapture({ capture, format, filter: '' }, { file: path.join(out, 'export') });

test.each<[WorkKind, string, () => Promise<unknown>]>([
  ['import', 'Writing the capture', () => transferJobs().importFile(log)],
  ['export', 'Writing', exportAs('capture')],
  ['export', 'Writing', exportAs('har')],
  ['export', 'Writing', exportAs('otlp')],
])('a cancelled %s leaves no file', async (_, stage, run) => {
  const seen = cancelHalfwayThrough(stage);
  await expect(run()).rejects.toThrow(CANCELLED);
  expect(seen).toEqual({ all: [], files: [expect.stringMatching(/\.part$/)] });
  expect(fs.readdirSync(out)).toEqual([]);
});

test('a trim that is cancelled while it writes leaves no file', async () => {
  const trimming = documentJobs(views).trim(capture, { filter: '' }, 'short', path.join(out, 'short.tapline'));
  while (fs.readdirSync(out).length === 0) await setImmediate();
  cancelWork('trim', capture);
  await expect(trimming).rejects.toThrow(CANCELLED);
  expect(fs.readdirSync(out)).toEqual([]);
});

test('a cancelled diff or plan leaves no results', async () => {
  const jobs = replayJobs(views);
  const same = () => jobs.replaySteps(capture, { filter: '', onlyChanged: false, ignored: [] }, 0, 0).totals.same;
  cancelHalfwayThrough('Comparing');
  await expect(jobs.diffCaptures(capture, capture)).rejects.toThrow(CANCELLED);
  const planning = jobs.planReplay(capture, path.join(out, 'run.tapline'), { filter: '', without: [] });
  cancelWork('replay', capture);
  await expect(planning).rejects.toThrow(CANCELLED);
  expect(same()).toBe(0);
  watchWork(() => {});
  await jobs.diffCaptures(capture, capture);
  expect(same()).toBe(1000);
});

test('a cancelled check says that it is partial, and carries on when asked', async () => {
  const checks = new CheckViews(views);
  const summary = () => checks.summary({ path: capture, silenced: [], neighbours: [] });
  const checking = checks.finish(capture);
  cancelWork('check', capture);
  await checking;
  expect((await summary()).stoppedAt).toBeLessThan(1);
  await checks.finish(capture);
  expect(await summary()).toMatchObject({ isDone: true, stoppedAt: undefined });
});
