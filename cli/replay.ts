import fs from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { readHeader } from '../electron/engine/capture/header.ts';
import { replaceKeeping } from '../electron/engine/capture/move-aside.ts';
import { CaptureReader } from '../electron/engine/capture/reader.ts';
import { UsageError } from '../electron/engine/failure.ts';
import { Comparison } from '../electron/engine/replay/comparison.ts';
import { replayLocally } from '../electron/engine/replay/local-replay.ts';
import { baselineProblem, nameAt } from '../electron/engine/replay/reported.ts';
import { Script } from '../electron/engine/replay/script.ts';
import type { Pace } from '../shared/api/replay.ts';
import { formatCount, oneLine, plural } from '../shared/format.ts';
import { labelOf } from '../shared/replay/changes.ts';
import { checkIgnored, printComparison, type ReportFlags, scriptAt } from './compared.ts';
import { EXIT, type ExitCode, pacedStatus, status, warn } from './output.ts';
import { scratchCapture } from './scratch.ts';
import { type Launcher, type SessionFlags, withTarget } from './session.ts';

export interface ReplayFlags extends SessionFlags, ReportFlags {
  allowWrites?: boolean;
  filter?: string;
  pace: Pace;
  accept?: boolean;
}

const PROGRESS_PAUSE_MS = 1000;

async function askToSend(label: string, signal: AbortSignal): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  await terminal.question(`Enter sends ${oneLine(label, 200)} `, { signal }).finally(() => terminal.close());
}

export async function replay(file: string, flags: ReplayFlags, words: string[]): Promise<ExitCode> {
  checkIgnored(flags);
  if (flags.pace === 'step' && !process.stdin.isTTY) throw new UsageError('--pace step needs a terminal.');
  const before = await scriptAt(file);
  if (flags.accept) readHeader(file);
  if (flags.record && fs.existsSync(flags.record) && fs.realpathSync(flags.record) === fs.realpathSync(file))
    throw new UsageError('--record names the capture that is replayed. To replace it, use --accept.');
  const record = flags.record ?? scratchCapture();
  let reader: CaptureReader | undefined;
  const after = new Script(() => (reader ??= new CaptureReader(record)));
  const comparison = new Comparison(before, after);
  const plan = comparison.plan({ filter: flags.filter ?? '', without: [] });
  if (plan.length === 0)
    throw new UsageError(
      comparison.steps.length > 0 ? 'No request matches --filter.' : `${file} has no request to replay.`,
    );

  const run = async ({ connect, recorder, unmask }: Launcher, signal: AbortSignal): Promise<ExitCode> => {
    const turns = plan.filter(({ isHandshake }) => !isHandshake).toReversed();
    const showProgress = pacedStatus(PROGRESS_PAUSE_MS);
    const failure = await replayLocally(comparison, plan, flags.pace, {
      recorder,
      unmask,
      signal,
      // Capabilities that the user names take the place of the recorded client's.
      connect: (options) => connect(flags.capabilities ? { ...options, recordedClient: undefined } : options),
      mayWrite: () => flags.allowWrites === true,
      turn:
        flags.pace === 'step'
          ? (): Promise<void> => askToSend(labelOf(nameAt(comparison, turns.pop()!.index)), signal)
          : undefined,
      progress: (done, total) => showProgress(() => `Replayed ${formatCount(done)} of ${formatCount(total)}`),
    });
    status();
    if (signal.aborted) return EXIT.found;
    const { changed, failed, skipped } = printComparison(comparison, 'replay', file, flags);
    if (skipped > 0 && !flags.allowWrites)
      warn(`Skipped: ${plural(skipped, 'request')}. --allow-writes lets the replay call tools that are not read-only.`);
    if (failure) throw failure;
    return changed + failed > 0 ? EXIT.found : EXIT.fine;
  };
  const code = await withTarget({ ...flags, record }, words, { run });
  if (!flags.accept) return code;
  const problem = baselineProblem(comparison);
  if (problem) throw new UsageError(`${file} is unchanged. ${problem} To keep this run as it is, use --record.`);
  const notes = before.reader.timeline.notes.byRow.size > 0 ? ', which keeps its notes' : '';
  warn(`${file} now holds the new results. The earlier one is ${await replaceKeeping(file, record)}${notes}.`);
  return EXIT.fine;
}
