/** Why a server will not start or connect. Each failure and each warning of a capture gets exactly one finding. */
import type { Observer, RuleSet } from '../rule.ts';
import { RULES } from './rules.ts';
import { RunWatcher } from './run-watcher.ts';

/** The last lines of one launch may be recorded after the next has begun. */
const KEPT_RUNS = 8;

const observe: Observer = (watching) => {
  const runs = new Map<number | undefined, RunWatcher>();
  const begin = (conn: number | undefined): RunWatcher => {
    if (runs.size === KEPT_RUNS) runs.delete(runs.keys().next().value);
    const run = new RunWatcher(watching);
    runs.set(conn, run);
    return run;
  };
  return (seen) => {
    const { record } = seen;
    const run = runs.get(record.conn) ?? begin(record.conn);
    if (record.kind === 'frame') run.frame(seen);
    else if (record.kind === 'stderr') run.stderr(record);
    else if (record.kind === 'noise') run.noise(record);
    else if (record.kind === 'event') run.event(record);
  };
};

export const LAUNCH_RULES: RuleSet = { name: 'Starting and connecting', rules: Object.values(RULES), observe };
