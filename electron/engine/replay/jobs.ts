import type { StepDetail, StepPage, StepQuery } from '../../../shared/api/replay.ts';
import { asJUnit } from '../../../shared/replay/report.ts';
import { collectIfWorthwhile } from '../garbage.ts';
import type { OpenViews } from '../view/open-views.ts';
import { asWork, report } from '../work/progress.ts';
import { isSliceOver, pause, readToEnd } from '../work/slices.ts';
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
  /** `capture` is where the run will be recorded, and need not exist yet. */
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
  const read = (path: string): Promise<void> => readToEnd(() => views.get(path).reader);
  const prepared = async (path: string, other: string): Promise<Comparison> => {
    await read(path);
    const comparison = new Comparison(scriptOf(path), scriptOf(other));
    for (let fraction = 0; fraction < 1; fraction = comparison.provenance.readNext()) {
      report('Reading the requests', fraction);
      if (isSliceOver()) await pause();
    }
    return comparison;
  };
  return {
    replaySteps: (path, ...args) => listOf(path).page(...args),
    replayStep: (path, ...args) => listOf(path).detail(...args),
    planReplay: (path, capture, choice) =>
      asWork('replay', path, async () => {
        const comparison = await prepared(path, capture);
        const plan = comparison.plan(choice);
        if (plan.length === 0) throw new Error('No step is chosen. Tick one, or change the filter.');
        await pause();
        runs.set(path, { list: new StepList(comparison), capture });
        return plan;
      }),
    referee(path, name, args) {
      const run = runs.get(path);
      if (!run) throw new Error('The replay was cleared.');
      views.whole(path);
      views.whole(run.capture);
      return (run.list.comparison[name] as (...args: unknown[]) => unknown)(...args);
    },
    diffCaptures: (path, other) =>
      asWork('diff', path, async () => {
        await read(other);
        const comparison = await prepared(path, other);
        for (const fraction of diffCaptures(comparison)) {
          report('Comparing', fraction);
          if (isSliceOver()) await pause();
        }
        runs.set(path, { list: new StepList(comparison), capture: other });
      }),
    baselineProblem: (path) => baselineProblem(listOf(path).comparison),
    replayReport: (path, name, ignored) => asJUnit(reported(listOf(path).comparison, ignored), 'tapline replay', name),
    clearReplay: (path) => void runs.delete(path),
  };
}
