/** Runs one piece of work against a server: launch, handshake, the work, and an orderly stop. */
import { type ResolvedTarget, resolveTarget } from '../electron/engine/arguments.ts';
import { loginsInMemory } from '../electron/engine/auth/login.ts';
import { Excerpt } from '../electron/engine/capture/excerpt.ts';
import { Recorder } from '../electron/engine/capture/recorder.ts';
import { maskerFor } from '../electron/engine/capture/target-masker.ts';
import { Connection, type ConnectionOptions } from '../electron/engine/client/connection.ts';
import { Failure, UsageError } from '../electron/engine/failure.ts';
import { withSecretsOf } from '../electron/engine/servers/unmask.ts';
import type { TargetFlags } from '../electron/engine/target-flags.ts';
import { CANCEL_GRACE_MS, within } from '../electron/engine/waiting.ts';
import { concealTarget, revealTarget } from '../shared/secrets/conceal.ts';
import { type AnswerFlags, terminalAsker } from './answers.ts';
import { exit, type ExitCode, maskStderr, status } from './output.ts';
import { remarksOnServer } from './remarks.ts';
import { withSecrets } from './secrets.ts';
import { onStopSignal } from './signals.ts';

export interface SessionFlags extends TargetFlags, AnswerFlags {
  json?: boolean;
  record?: string;
}

const SLOW_START_MS = 2000;
const UNATTENDED_MS = 20_000;

export interface Work<Given = Connection> extends Pick<ConnectionOptions, 'onNotification' | 'onFrame'> {
  onTarget?(resolved: ResolvedTarget): void;
  run(given: Given, interrupted: AbortSignal): Promise<ExitCode>;
}

export interface Launcher {
  recorder: Recorder;
  /** Ends the connection before, if there is one. */
  connect(options?: Partial<ConnectionOptions>): Promise<Connection>;
  unmask(json: string): string;
  /** Answers from the flags or the terminal, as a connection does unless it is given another way. */
  ask: ConnectionOptions['ask'];
}

export function withServer(flags: SessionFlags, words: string[], work: Work): Promise<ExitCode> {
  return withTarget(flags, words, {
    ...work,
    run: async ({ connect }, interrupted) => work.run(await connect(), interrupted),
  });
}

export async function withTarget(flags: SessionFlags, words: string[], work: Work<Launcher>): Promise<ExitCode> {
  const resolved = await resolveTarget(flags, words, process.cwd());
  if (!resolved) throw new UsageError('Name the server: put its command after --, or use --url URL or --server NAME.');
  work.onTarget?.(resolved);
  const concealed = withSecrets(resolved, flags);
  const settings = { ...resolved.settings, target: revealTarget(concealed) };
  const ask = terminalAsker(flags, settings.timeoutSeconds * 1000);
  const masker = maskerFor(concealed);
  maskStderr((text) => masker.text(text));
  const excerpt = new Excerpt();
  const file =
    flags.record === undefined ? undefined : (await import('./record-to.ts')).recordTo(flags.record, resolved.settings);
  const recorder = new Recorder(masker, file, undefined, excerpt);
  let slowStart: NodeJS.Timeout | undefined;
  let connection: Connection | undefined;
  const options: ConnectionOptions = {
    settings,
    recorder,
    fromTerminal: true,
    knownEra: resolved.knownEra,
    ask: (question, signal) => {
      clearTimeout(slowStart);
      return ask(question, signal);
    },
    logins: loginsInMemory(),
    signInPatience: {
      ms: flags.timeout && flags.timeout * 1000,
      afterStrayMs: process.stdin.isTTY ? undefined : UNATTENDED_MS,
    },
    ...remarksOnServer(flags, masker, work),
  };

  const interrupted = new AbortController();
  let running: Promise<unknown> | undefined;
  let interruption: Promise<never> | undefined;
  const finish = async (reason: string): Promise<void> => {
    status();
    // A task outlives its connection, so the call gets a moment to cancel it.
    interrupted.abort();
    if (running)
      await within(
        CANCEL_GRACE_MS,
        running.catch(() => {}),
      );
    await connection?.close(reason);
    await recorder.close();
  };
  onStopSignal((exitCode) => (interruption ??= finish('Interrupted.').then(() => exit(exitCode))));

  const connect: Launcher['connect'] = async (more) => {
    await connection?.close('Restarting.');
    interrupted.signal.throwIfAborted();
    slowStart = setTimeout(status, SLOW_START_MS, `Waiting for ${settings.name} to answer…`);
    await (connection = new Connection({ ...options, ...more })).open().finally(() => clearTimeout(slowStart));
    status();
    return connection;
  };
  const unmask = (json: string): string => withSecretsOf(concealTarget(settings.target), masker, json);
  try {
    return await (running = work.run({ recorder, connect, unmask, ask: options.ask }, interrupted.signal));
  } catch (error) {
    if (error instanceof Failure && !interruption)
      error.fix = (await import('./advice.ts')).adviceOn(concealTarget(settings.target).target, excerpt.records);
    throw error;
  } finally {
    await (interruption ?? finish('The command is done.'));
  }
}
