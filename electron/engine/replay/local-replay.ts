/** A replay that is sent and judged on one thread, for the fronts that have no worker. */
import type { Pace } from '../../../shared/api/replay.ts';
import { Failure } from '../failure.ts';
import { inSlices } from '../work/slices.ts';
import type { Comparison, PlannedStep } from './comparison.ts';
import type { PreparedStep } from './prepare.ts';
import { Runner, type RunnerHost } from './runner.ts';

/** Gives why the server last died or could not be reached, if it did. Unless it is stopped, every step gets an outcome. */
export async function replayLocally(
  comparison: Comparison,
  plan: PlannedStep[],
  pace: Pace,
  host: Omit<RunnerHost, 'referee'>,
): Promise<Failure | undefined> {
  // A filter may leave out a million steps, and passing them must not shut out a cancel. Steps keep their order.
  let prepared: Promise<PreparedStep> | undefined;
  const prepare = async (index: number): Promise<PreparedStep> => {
    await inSlices(() => !host.signal.aborted && comparison.passTowards(index));
    host.signal.throwIfAborted();
    return comparison.prepare(index);
  };
  const runner = new Runner(plan, pace, {
    ...host,
    referee: {
      opening: async (index) => comparison.opening(index),
      prepare: (index) => (prepared = Promise.resolve(prepared).then(() => prepare(index))),
      settle: async (...args) => comparison.settle(...args),
      judge: async (...args) => {
        const { reader } = comparison.after;
        while (reader.offset < reader.file.stat().size && reader.advance());
        return comparison.judge(...args);
      },
    },
  });
  const failure = await runner.run().then(
    () => runner.failure,
    (error: unknown) => (error instanceof Failure ? error : Promise.reject(error)),
  );
  for (const { index } of host.signal.aborted ? [] : plan)
    if (!comparison.outcomes.has(index)) comparison.settle(index, 'failed', `It was not sent. ${failure?.message}`);
  return failure;
}
