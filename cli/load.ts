import fs from 'node:fs';
import { Failure, UsageError } from '../electron/engine/failure.ts';
import { LoadRun } from '../electron/engine/load/load-run.ts';
import { callsFileOf, readCalls } from '../electron/engine/servers/calls-file.ts';
import { loadServers } from '../electron/engine/servers/store.ts';
import { clip } from '../shared/format.ts';
import { planOf } from '../shared/load/plan.ts';
import { failuresIn, repliesIn, summaryOf } from '../shared/load/report.ts';
import { reportText } from '../shared/load/text.ts';
import { callParams, isReadOnlyTool } from '../shared/protocol/calls.ts';
import { callsNamed, type SavedCall } from '../shared/servers/saved-calls.ts';
import { findTool, parseArguments } from './call.ts';
import { EXIT, type ExitCode, pacedStatus, print, printJson, status, warn } from './output.ts';
import { type Launcher, type SessionFlags, withTarget } from './session.ts';

export interface LoadFlags extends SessionFlags {
  args?: string;
  calls?: string;
  concurrency?: number;
  rate?: number;
  count?: number;
  duration?: number;
  allowWrites?: boolean;
}

const PROGRESS_PAUSE_MS = process.stderr.isTTY ? 0 : 2000;

function callsFileFor({ calls, server, config }: LoadFlags): string | undefined {
  if (calls !== undefined && !fs.existsSync(calls)) throw new UsageError(`There is no file named ${calls}.`);
  if (calls !== undefined || server === undefined || config !== undefined) return calls;
  const saved = loadServers().servers.find(({ settings }) => settings.name === server);
  return saved && callsFileOf(saved);
}

/** Undefined when the name is to be taken for a tool's. */
function savedCallNamed(name: string, flags: LoadFlags): SavedCall | undefined {
  const file = callsFileFor(flags);
  if (file === undefined) return undefined;
  const { calls, problems } = readCalls(file);
  const [call, twin] = callsNamed(calls, name);
  if (twin) throw new UsageError(`${file} has more than one call named ${name}. Rename one.`);
  // A file that cannot be read may hold the name, with other arguments than the bare tool would get.
  if (call || (flags.calls === undefined && problems.length === 0)) return call;
  const known = `${file} has no call named ${name}; it has ${clip(calls.map((one) => one.name).join(', '), 400) || 'none'}.`;
  throw new UsageError([...problems, ...(calls.length > 0 || problems.length === 0 ? [known] : [])].join('\n'));
}

export async function load(name: string, pairs: string[], flags: LoadFlags, words: string[]): Promise<ExitCode> {
  const plan = planOf({ ...flags, seconds: flags.duration });
  const saved = savedCallNamed(name, flags);
  const tool = saved?.tool ?? name;
  const argumentsFor = parseArguments(pairs, flags.args ?? saved?.arguments);

  const run = async ({ connect, recorder: { masker }, unmask }: Launcher, signal: AbortSignal): Promise<ExitCode> => {
    const connection = await connect();
    const { definition, problem } = await findTool(connection, tool);
    if (!flags.allowWrites && !isReadOnlyTool(definition))
      throw new UsageError(
        problem
          ? `${problem} Nothing was sent. Check the name. A tool that is not listed needs --allow-writes.`
          : `${tool} is not marked read-only, so each call may change something. Nothing was sent. To repeat it all the same, add --allow-writes.`,
      );
    if (problem) warn(`${problem} Calling it all the same.`);
    const params = unmask(callParams(tool, argumentsFor(definition)));
    const showProgress = pacedStatus(PROGRESS_PAUSE_MS);
    const onProgress = (): void => showProgress(() => summaryOf(loadRun.report));
    const loadRun: LoadRun = new LoadRun(connection, { name, tool, params, plan, masker, signal, onProgress });
    const report = await loadRun.run();
    status();
    if (flags.json) printJson(JSON.stringify(report));
    else print(reportText(report));
    if (loadRun.failure) throw loadRun.failure;
    const { counts, errors, unsent } = report;
    if (repliesIn(counts) === 0 && errors[0]) throw new Failure('timeout', `No call got a reply. ${errors[0].message}`);
    return failuresIn(counts) + unsent > 0 ? EXIT.found : EXIT.fine;
  };
  return withTarget(flags, words, { run });
}
