/** The arguments that name a server. The command line and `electron .` take the same ones. */
import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { type Era, REVISIONS } from '../../shared/protocol/revisions.ts';
import { concealTarget } from '../../shared/secrets/conceal.ts';
import { splitAssignment } from '../../shared/servers/command-line.ts';
import {
  DEFAULT_TIMEOUT_SECONDS,
  MAX_TIMEOUT_SECONDS,
  type ServerSettings,
  suggestName,
  type Target,
} from '../../shared/servers/settings.ts';
import type { SavedServer } from './servers/store.ts';

/** The user asked for something that cannot be done as asked. */
export class UsageError extends Error {}

export interface TargetFlags {
  server?: string;
  protocol?: ServerSettings['protocol'];
  timeout?: number;
  env?: string[];
  inheritEnv?: boolean;
  cwd?: string;
}

export type OpenRequest = { file: string } | { serverId: string } | { settings: ServerSettings };

/** Everything after the first `--` is the server's, and is never read as a flag. */
export function splitAtCommand(argv: string[]): { own: string[]; command: string[] } {
  const at = argv.indexOf('--');
  return at < 0 ? { own: argv, command: [] } : { own: argv.slice(0, at), command: argv.slice(at + 1) };
}

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
}

export function addTargetFlags(command: Command): Command {
  return command
    .optionsGroup('The server:')
    .option('--server <name>', 'a server saved in the window, in place of -- COMMAND')
    .option('--env <KEY=VALUE>', 'set a variable for the server; repeatable', (pair: string, pairs: string[] = []) => [
      ...pairs,
      pair,
    ])
    .option('--inherit-env', "pass every variable on, not only a host's few")
    .option('--cwd <dir>', 'working folder (default: the current one)')
    .addOption(new Option('--protocol <revision>', 'pin a protocol revision').choices(['auto', ...REVISIONS]))
    .option(
      '--timeout <seconds>',
      `longest wait for a reply or progress (default: ${DEFAULT_TIMEOUT_SECONDS})`,
      parseSeconds,
    )
    .optionsGroup('Options:');
}

function variablesOf(flags: TargetFlags): Record<string, string> {
  const pairs = (flags.env ?? []).map((pair) => splitAssignment(pair));
  // The value is not repeated, since it may be a secret.
  if (pairs.includes(undefined)) throw new UsageError('--env takes KEY=VALUE.');
  return Object.fromEntries(pairs as [string, string][]);
}

function withFlags(base: ServerSettings, flags: TargetFlags, cwd: string): ServerSettings {
  const target: Target = {
    ...base.target,
    cwd: flags.cwd === undefined ? base.target.cwd : path.resolve(cwd, flags.cwd),
    env: { ...base.target.env, ...variablesOf(flags) },
    inheritEnv: flags.inheritEnv ?? base.target.inheritEnv,
  };
  return {
    name: base.name,
    target,
    protocol: flags.protocol ?? base.protocol,
    timeoutSeconds: flags.timeout ?? base.timeoutSeconds,
  };
}

async function findSaved(name: string): Promise<SavedServer> {
  const { servers, problems } = (await import('./servers/store.ts')).loadServers();
  const saved = servers.find(({ settings }) => settings.name === name);
  if (saved?.demo) saved.settings.target = (await import('./servers/demo-target.ts')).demoTarget();
  if (saved) return saved;
  const known =
    servers.length > 0
      ? `Saved servers: ${servers.map(({ settings }) => settings.name).join(', ')}.`
      : 'Add one in the window.';
  throw new UsageError([`No server is saved as ${name}. ${known}`, ...problems].join('\n'));
}

export interface ResolvedTarget {
  /** Of a saved server, with placeholders where its secrets are. */
  settings: ServerSettings;
  savedId?: string;
  knownEra?: Era;
}

/** Undefined when the arguments name no server. */
export async function resolveTarget(
  flags: TargetFlags,
  words: string[],
  cwd: string,
): Promise<ResolvedTarget | undefined> {
  const [command, ...args] = words;
  if (flags.server !== undefined) {
    if (command !== undefined) throw new UsageError('Give either --server or a command after --, not both.');
    const saved = await findSaved(flags.server);
    return {
      settings: withFlags(saved.settings, flags, cwd),
      savedId: saved.id,
      knownEra: flags.protocol ? undefined : saved.era,
    };
  }
  if (!command) return undefined;
  const target: Target = { transport: 'stdio', command, args, cwd, env: {}, inheritEnv: false };
  const settings = withFlags(
    { name: '', target, protocol: 'auto', timeoutSeconds: DEFAULT_TIMEOUT_SECONDS },
    flags,
    cwd,
  );
  return { settings: { ...settings, name: suggestName(concealTarget(settings.target).target) } };
}

export function addOpenArguments(command: Command): Command {
  return addTargetFlags(command.argument('[file]', 'a capture to open')).option(
    '--browser',
    'serve the same window to a browser on this machine',
  );
}

export async function resolveOpenRequest(
  file: string | undefined,
  flags: TargetFlags,
  words: string[],
  cwd: string,
): Promise<OpenRequest | undefined> {
  const resolved = await resolveTarget(flags, words, cwd);
  if (file !== undefined && resolved) throw new UsageError('Give either a capture or a server, not both.');
  if (file !== undefined) return { file: path.resolve(cwd, file) };
  const isAsSaved = [flags.protocol, flags.timeout, flags.env, flags.inheritEnv, flags.cwd].every(
    (flag) => flag === undefined,
  );
  if (resolved?.savedId && !isAsSaved)
    throw new UsageError('The window opens a saved server as it was saved. Change its settings there, with Edit.');
  return resolved && (resolved.savedId ? { serverId: resolved.savedId } : { settings: resolved.settings });
}

/** For Electron, whose own switches arrive mixed in with ours. */
export async function parseOpenRequest(argv: string[], cwd: string): Promise<OpenRequest | undefined> {
  const { own, command } = splitAtCommand(argv);
  const parser = addOpenArguments(new Command())
    .exitOverride()
    .configureOutput({ writeErr: () => {} });
  const isOurs = (word: string): boolean =>
    !word.startsWith('-') || parser.options.some(({ long }) => long === word.split('=')[0]);
  parser.parse(own.filter(isOurs), { from: 'user' });
  return resolveOpenRequest(parser.args[0], parser.opts(), command, cwd);
}
