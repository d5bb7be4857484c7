import type { StepDetail, StepPage, StepQuery } from '../../../shared/api/replay.ts';
import { asJUnit } from '../../../shared/replay/report.ts';
import { collectIfWorthwhile } from '../garbage.ts';
import type { OpenViews } from '../view/open-views.ts';
import { inSlices } from '../view/time-slices.ts';
import { type Choice, Comparison, type PlannedStep } from './comparison.ts';
import { diffCaptures } from './diff.ts';
import { baselineProblem, reported } from './reported.ts';
import { Script } from './script.ts';
import { StepList } from './step-list.ts';
import type { Referee } from './step-sender.ts';

/** Done on the worker thread. Each takes the path of the recording. */
export interface ReplayJobs {
  replaySteps(path: string, query: StepQuery, start: number, count: number): StepPage;
  replayStep(path: string, index: number, ignored: string[]): StepDetail | null;
  planReplay(path: string, capture: string, choice: Choice): Promise<PlannedStep[]>;
  referee(path: string, name: keyof Referee, args: unknown[]): unknown;
  diffCaptures(path: string, other: string): Promise<void>;
  baselineProblem(path: string): string | undefined;
  replayReport(path: string, name: string, ignored: string[]): string;
  clearReplay(path: string): void;
}

const PREVIEW_KEPT_MS = 20_000;
const STEP_BYTES = 200;

export function replayJobs(views: OpenViews): ReplayJobs {
  const runs = new Map<string, { list: StepList; capture: string }>();
  /** The steps of the capture last looked at, before any run. */
  let preview: { key: string; list: StepList } | undefined;
  const forgetting = setTimeout(() => {
    const released = (preview?.list.comparison.steps.length ?? 0) * STEP_BYTES;
    preview = undefined;
    collectIfWorthwhile(released);
  }, PREVIEW_KEPT_MS).unref();
  const scriptOf = (path: string): Script => new Script(() => views.get(path).reader);
  const listOf = (path: string): StepList => {
    const run = runs.get(path);
    if (run) return run.list;
    const script = scriptOf(path);
    const key = `${script.reader.offset} ${path}`;
    if (preview?.key !== key) preview = { key, list: new StepList(new Comparison(script, script)) };
    forgetting.refresh();
    return preview.list;
  };
  const begin = async (path: string, capture: string): Promise<Comparison> => {
    for (const file of [path, capture]) await inSlices(() => views.get(file).reader.advance());
    const comparison = new Comparison(scriptOf(path), scriptOf(capture));
    runs.set(path, { list: new StepList(comparison), capture });
    return comparison;
  };
  return {
    replaySteps: (path, ...args) => listOf(path).page(...args),
    replayStep: (path, ...args) => listOf(path).detail(...args),
    planReplay: async (path, capture, choice) => (await begin(path, capture)).plan(choice),
    referee(path, name, args) {
      const run = runs.get(path);
      if (!run) throw new Error('The replay was cleared.');
      views.whole(path);
      views.whole(run.capture);
      return (run.list.comparison[name] as (...args: unknown[]) => unknown)(...args);
    },
    async diffCaptures(path, other) {
      const steps = diffCaptures(await begin(path, other));
      await inSlices(() => !steps.next().done);
    },
    baselineProblem: (path) => baselineProblem(listOf(path).comparison),
    replayReport: (path, name, ignored) => asJUnit(reported(listOf(path).comparison, ignored), 'tapline replay', name),
    clearReplay: (path) => void runs.delete(path),
  };
}
