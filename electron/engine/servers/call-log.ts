/** A server's tool calls over time: its history, and the calls that were saved by name. */
import fs from 'node:fs';
import path from 'node:path';
import type { Run, SavedCalls } from '../../../shared/api/calls.ts';
import { clip } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asArray } from '../../../shared/json/value.ts';
import { isReadOnlyTool } from '../../../shared/protocol/calls.ts';
import type { KnownTools } from '../client/known-tools.ts';
import { dataFolder } from '../data-folder.ts';
import { callsFileOf, keyOfCall, readCalls } from './calls-file.ts';
import type { KeptValues } from './kept-values.ts';
import type { SavedServer } from './store.ts';
import { watchOnce } from './watch-once.ts';

const KEPT_RUNS = 50;

export type EndedRun = Omit<Run, 'key' | 'preview'>;

export class CallLog {
  /** Goes up with each change, for the window to notice. */
  revision = 0;
  /** The key of each call that is in flight. */
  private readonly running: string[] = [];
  private watched: { file: string; stop(): void } | undefined;

  constructor(
    readonly history: KeptValues<Run[]>,
    private readonly hasCapture: (path: string) => boolean,
    private readonly onFileChange: () => void,
  ) {}

  /** Newest first. A run's result is in its capture, and goes when that is deleted. */
  runsOf(tool: string): Run[] {
    return (asArray(this.history.all.get(tool)) as Run[])
      .map((run) => ({ ...run, capture: dataFolder('captures', String(run?.capture)) }))
      .filter((run) => this.hasCapture(run.capture));
  }

  /** `params` must be masked already. Returns the function that ends the run, with nothing if it is not on record. */
  begin(params: string): (run?: EndedRun) => void {
    const span = JsonSpan.of(params);
    const tool = span.get('name')?.string ?? '';
    const args = span.get('arguments')?.raw ?? '{}';
    const key = keyOfCall(tool, args);
    this.running.push(key);
    this.revision++;
    return (run) => {
      this.running.splice(this.running.indexOf(key), 1);
      if (run) this.add(tool, { ...run, key, preview: clip(args, 200) });
      this.revision++;
    };
  }

  private add(tool: string, run: Run): void {
    // Captures are kept by name, so that the data folder can be moved.
    const named = { ...run, capture: path.basename(run.capture) };
    this.history.update(tool, (earlier) => {
      const runs = [named, ...(asArray(earlier) as Run[])];
      const captures = [...new Set(runs.map((one) => one?.capture))];
      const kept = captures.filter((name) => fs.existsSync(dataFolder('captures', String(name))));
      return runs.filter((one) => kept.includes(one?.capture)).slice(0, KEPT_RUNS);
    });
  }

  savedCalls(server: SavedServer, tools: KnownTools | undefined): SavedCalls {
    const file = callsFileOf(server);
    if (this.watched?.file !== file) this.watch(file);
    const { calls, problems } = readCalls(file);
    const entries = calls.map((call) => {
      const key = keyOfCall(call.tool, call.arguments);
      const isReadOnly = isReadOnlyTool(tools?.find(call.tool));
      const runs = this.runsOf(call.tool).filter((run) => run.key === key);
      return {
        ...call,
        key,
        isReadOnly,
        isRunning: this.running.includes(key),
        isAllowed: server.allowedCalls?.includes(key) === true,
        runs: runs.slice(0, 2),
      };
    });
    return { file, calls: entries, problems };
  }

  stopWatching(): void {
    this.watched?.stop();
    this.watched = undefined;
  }

  /** People edit the file and pull it, and what is listed must be what would run. The next reading watches again. */
  private watch(file: string): void {
    this.stopWatching();
    const stop = watchOnce(file, () => {
      this.watched = undefined;
      this.revision++;
      this.onFileChange();
    });
    this.watched = { file, stop };
  }
}
