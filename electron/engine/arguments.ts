/** The arguments that name a server. The command line and `electron .` take the same ones. */
import path from 'node:path';
import { Command } from 'commander';
import type { Era } from '../../shared/protocol/revisions.ts';
import type { Silence } from '../../shared/rules/findings.ts';
import { concealTarget } from '../../shared/secrets/conceal.ts';
import { labelsIn, type Secrets, variableOf } from '../../shared/secrets/masker.ts';
import { splitAssignment } from '../../shared/servers/command-line.ts';
import {
  DEFAULT_TIMEOUT_SECONDS,
  httpTarget,
  type ServerSettings,
  suggestName,
  type Target,
} from '../../shared/servers/settings.ts';
import { UsageError } from './failure.ts';
import type { SavedServer } from './servers/store.ts';
import { addTargetFlags, type TargetFlags, withFlags } from './target-flags.ts';

export type OpenRequest = { file: string } | { serverId: string } | { settings: ServerSettings; secrets?: Secrets };

/** Everything after the first `--` is the server's, and is never read as a flag. */
export function splitAtCommand(argv: string[]): { own: string[]; command: string[] } {
  const at = argv.indexOf('--');
  return at < 0 ? { own: argv, command: [] } : { own: argv.slice(0, at), command: argv.slice(at + 1) };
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

/** A file with one server needs no name. */
async function findInConfig(
  file: string,
  name: string | undefined,
  cwd: string,
  given: Record<string, string>,
): Promise<{ settings: ServerSettings; secrets: Secrets }> {
  const { entries, variables } = (await import('./servers/configs.ts')).loadConfig({ file }, cwd, given);
  if (variables) throw new UsageError(`${file} holds variables, and no server. Pass it with --dotenv.`);
  const entry = name === undefined && entries.length === 1 ? entries[0] : entries.find((one) => one.name === name);
  if (!entry)
    throw new UsageError(
      `${name === undefined ? 'Name a server with --server.' : `There is no server named ${name}.`} ${file} has ${entries.map((one) => one.name).join(', ') || 'none'}.`,
    );
  if (entry.problem !== undefined) throw new UsageError(`${entry.name} in ${file} cannot be used. ${entry.problem}`);
  return entry;
}

/** The placeholders that the variables give a value to. */
function secretsFor({ target }: ServerSettings, variables: Record<string, string>): Secrets {
  return Object.fromEntries(
    labelsIn(JSON.stringify(target)).flatMap((label) => {
      const name = [label, variableOf(label)].find((one) => Object.hasOwn(variables, one));
      return name === undefined ? [] : [[label, variables[name]!]];
    }),
  );
}

export interface ResolvedTarget {
  /** From a file, it has placeholders where its secrets are. */
  settings: ServerSettings;
  /** The values of those that are known. */
  secrets?: Secrets;
  savedId?: string;
  knownEra?: Era;
  silenced?: Silence[];
}

/** Undefined when the arguments name no server. */
export async function resolveTarget(
  flags: TargetFlags,
  words: string[],
  cwd: string,
): Promise<ResolvedTarget | undefined> {
  const [command, ...args] = words;
  const filed = flags.dotenv ? (await import('./servers/configs.ts')).readEnvFile(path.resolve(cwd, flags.dotenv)) : {};
  const variables = { ...filed, ...Object.fromEntries((flags.env ?? []).map((pair) => splitAssignment(pair) ?? [])) };
  // A server at a URL has no environment, so there the file only fills in placeholders.
  const flagged = (settings: ServerSettings): ServerSettings => {
    const { target } = settings;
    const own = target.transport === 'stdio' ? { ...target, env: { ...target.env, ...filed } } : target;
    return withFlags({ ...settings, target: own }, flags, cwd);
  };
  if (flags.dotenv && flags.url !== undefined)
    throw new UsageError('--dotenv goes with a command, --server or --config.');
  if ([flags.server, flags.url, command].filter((one) => one !== undefined).length > 1)
    throw new UsageError('Give only one of --server, --url and a command after --.');
  if (flags.config !== undefined) {
    if (flags.url !== undefined || command !== undefined) throw new UsageError('--config goes with --server NAME.');
    const { settings, secrets } = await findInConfig(path.resolve(cwd, flags.config), flags.server, cwd, variables);
    return { settings: flagged(settings), secrets: { ...secretsFor(settings, variables), ...secrets } };
  }
  if (flags.server !== undefined) {
    const saved = await findSaved(flags.server);
    return {
      settings: flagged(saved.settings),
      secrets: secretsFor(saved.settings, variables),
      savedId: saved.id,
      silenced: saved.silenced,
      knownEra: flags.protocol ? undefined : saved.era,
    };
  }
  if (!command && flags.url === undefined) return undefined;
  const target: Target = command
    ? { transport: 'stdio', command, args, cwd, env: {}, inheritEnv: false }
    : httpTarget(flags.url!);
  const settings = flagged({ name: '', target, protocol: 'auto', timeoutSeconds: DEFAULT_TIMEOUT_SECONDS });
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
  const isAsSaved = Object.keys(flags).every((name) => name === 'server' || name === 'browser');
  if (resolved?.savedId && !isAsSaved)
    throw new UsageError('The window opens a saved server as it was saved. Change its settings there, with Edit.');
  return (
    resolved &&
    (resolved.savedId ? { serverId: resolved.savedId } : { settings: resolved.settings, secrets: resolved.secrets })
  );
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
