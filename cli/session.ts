/** Runs one piece of work against a server: launch, handshake, the work, and an orderly stop. */
import os from 'node:os';
import { resolveTarget, type TargetFlags, UsageError } from '../electron/engine/arguments.ts';
import { Recorder } from '../electron/engine/capture/recorder.ts';
import { maskerFor } from '../electron/engine/capture/target-masker.ts';
import { Connection } from '../electron/engine/client/connection.ts';
import type { Agreement } from '../electron/engine/client/handshake.ts';
import { clip } from '../shared/format.ts';
import { missingSecrets, revealTarget } from '../shared/secrets/conceal.ts';
import type { Target } from '../shared/servers/settings.ts';
import { exit, type ExitCode, maskStderr, status, warn } from './output.ts';
import { recordTo } from './record-to.ts';

export interface SessionFlags extends TargetFlags {
  json?: boolean;
  record?: string;
}

const SLOW_START_MS = 2000;

/** Only the window can open the keychain, so here a saved server's secrets come from variables. */
function withSecrets(target: Target): Target {
  const variableOf = (label: string): string => (label in target.env ? label : label.replace(/\W/g, '_').toUpperCase());
  const labels = missingSecrets({ target, secrets: {} });
  const valueOf = (label: string): string | undefined => {
    const given = target.env[variableOf(label)];
    return given === undefined || given.includes('[masked:') ? process.env[variableOf(label)] : given;
  };
  const missing = labels.filter((label) => valueOf(label) === undefined).map(variableOf);
  if (missing.length > 0)
    throw new UsageError(
      `This server's secrets are not on disk. Set ${missing.join(', ')} in the environment, or pass each with --env.`,
    );
  return revealTarget({ target, secrets: Object.fromEntries(labels.map((label) => [label, valueOf(label)!])) });
}

export async function withServer(
  flags: SessionFlags,
  words: string[],
  work: (connection: Connection, agreement: Agreement) => Promise<ExitCode>,
): Promise<ExitCode> {
  const resolved = await resolveTarget(flags, words, process.cwd());
  if (!resolved) throw new UsageError('Name the server: put its command after --, or use --server NAME.');
  const settings = resolved.savedId
    ? { ...resolved.settings, target: withSecrets(resolved.settings.target) }
    : resolved.settings;
  const masker = maskerFor(settings.target);
  maskStderr((text) => masker.text(text));
  const recorder = new Recorder(masker, flags.record === undefined ? undefined : recordTo(flags.record, settings));

  let hasWarnedOfNoise = false;
  const connection = new Connection({
    settings,
    recorder,
    fromTerminal: true,
    knownEra: resolved.knownEra,
    onWarning: warn,
    onNoise: (text) => {
      if (!hasWarnedOfNoise)
        warn(
          `The server printed text to stdout, which some hosts do not survive: ${JSON.stringify(clip(masker.text(text), 200))}`,
        );
      hasWarnedOfNoise = true;
    },
  });
  let interruption: Promise<never> | undefined;
  const finish = async (reason: string): Promise<void> => {
    status();
    await connection.close(reason);
    await recorder.close();
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(
      signal,
      () => (interruption ??= finish('Interrupted.').then(() => exit(128 + os.constants.signals[signal]))),
    );
  }

  const slowStart = setTimeout(status, SLOW_START_MS, `Waiting for ${settings.name} to answer…`);
  try {
    const agreement = await connection.open().finally(() => clearTimeout(slowStart));
    status();
    return await work(connection, agreement);
  } finally {
    await (interruption ?? finish('The command is done.'));
  }
}
