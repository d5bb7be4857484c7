/** `tapline tap`. stdout is the server's alone, so whatever the tap has to say goes to stderr. */
import fs from 'node:fs';
import path from 'node:path';
import { type ResolvedTarget, resolveTarget } from '../electron/engine/arguments.ts';
import { maskerFor } from '../electron/engine/capture/target-masker.ts';
import { UsageError } from '../electron/engine/failure.ts';
import type { HttpTapOptions } from '../electron/engine/tap/http-tap.ts';
import { type RecordingOptions, startRecording } from '../electron/engine/tap/recording.ts';
import { tapStdio } from '../electron/engine/tap/stdio-tap.ts';
import type { TargetFlags } from '../electron/engine/target-flags.ts';
import type { RuleSpec } from '../shared/api/breakpoints.ts';
import { parseFault } from '../shared/breakpoints/effects.ts';
import { messageOf } from '../shared/format.ts';
import { revealTarget } from '../shared/secrets/conceal.ts';
import { exit, maskStderr, warn } from './output.ts';
import { cannotRecord, makeRoom } from './record-to.ts';
import { withSecrets } from './secrets.ts';
import { onStopSignal } from './signals.ts';

interface TapFlags extends TargetFlags {
  listen?: number;
  name?: string;
  host?: string;
  record?: string;
  fault?: string[];
}

function prepareFile(file: string): string {
  // A pipe would hold up the traffic, and /dev/stdout would mix with it.
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw new Error(`${file} is not an ordinary file.`);
  try {
    makeRoom(file);
  } catch (error) {
    throw cannotRecord(file, error);
  }
  return path.resolve(file);
}

function faultOf(text: string): RuleSpec {
  try {
    return parseFault(text);
  } catch (error) {
    throw new UsageError(`--fault: ${messageOf(error)}`);
  }
}

async function findServer(flags: TapFlags, words: string[], stray: string[]): Promise<ResolvedTarget> {
  if (stray.length > 0) throw new UsageError("Put the server's command after --, as in: tapline tap -- node server.js");
  const resolved = await resolveTarget(flags, words, process.cwd());
  if (!resolved)
    throw new UsageError(
      'Name the server: put its command after --, or use --listen PORT --url URL, or --server NAME.',
    );
  const { target, name } = resolved.settings;
  if (target.transport === 'http') {
    if (flags.listen !== undefined) return resolved;
    throw new UsageError('A server at a URL needs --listen PORT, where the host will find it. 0 takes any free port.');
  }
  if (flags.listen !== undefined)
    throw new UsageError(
      '--listen is only for a server at a URL. For a command, have the host launch: tapline tap -- COMMAND',
    );
  if (
    words.length === 0 &&
    target.args.includes('tap') &&
    target.args.some((arg) => /^--(?:server|config)\b/.test(arg))
  )
    throw new UsageError(
      `${name} is itself a tap of a named server, and could launch itself without end. Put the real command after --.`,
    );
  return resolved;
}

async function listen(port: number, options: HttpTapOptions): Promise<void> {
  const running = await (await import('../electron/engine/tap/http-tap.ts')).tapHttp(port, options);
  const stopped = new Promise<number>(onStopSignal);
  warn(`Listening on ${running.address}`);
  if (running.capture) warn(`Recording to ${running.capture}`);
  const exitCode = await stopped;
  await running.close();
  await exit(exitCode);
}

export async function tap(flags: TapFlags, words: string[], stray: string[]): Promise<void> {
  const faults = flags.fault?.map(faultOf);
  const resolved = await findServer(flags, words, stray);
  const { settings } = resolved;
  // A host's own command is passed on as it is, whatever it looks like.
  const concealed = words.length > 0 ? { target: settings.target, secrets: {} } : withSecrets(resolved, flags);
  const revealed = revealTarget(concealed);
  const target = revealed.transport === 'stdio' ? { ...revealed, inheritEnv: true } : revealed;
  const masker = maskerFor({ ...concealed, target });
  maskStderr((text) => masker.text(text));
  process.stderr.on('error', () => {});
  const { record, host } = flags;
  const options: RecordingOptions = {
    name: flags.name ?? settings.name,
    target,
    tap: { host },
    masker,
    faults,
    prepareFile: record === undefined ? undefined : () => prepareFile(record),
    warn,
  };
  if (target.transport === 'http') return listen(flags.listen!, { ...options, target });
  const given = { host, path: process.env.PATH, variables: Object.keys(process.env).toSorted() };
  await tapStdio(target, startRecording({ ...options, tap: given }));
}
