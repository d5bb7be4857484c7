/** The flags that say how to reach a server, and what to tell it. */
import path from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { REVISIONS } from '../../shared/protocol/revisions.ts';
import { splitAssignment } from '../../shared/servers/command-line.ts';
import {
  type ClientSettings,
  DEFAULT_REDIRECT_URI,
  DEFAULT_TIMEOUT_SECONDS,
  type Feature,
  FEATURES,
  GRANTS,
  type Header,
  headerProblem,
  type HttpTarget,
  LOG_LEVELS,
  MAX_TIMEOUT_SECONDS,
  type OAuthSettings,
  type ServerSettings,
  type StdioTarget,
} from '../../shared/servers/settings.ts';
import { UsageError } from './failure.ts';
import { overlay } from './http/headers.ts';
import { hasScheme } from './typed-paths.ts';

export interface TargetFlags extends Omit<OAuthSettings, 'privateKeyFile'> {
  server?: string;
  config?: string;
  dotenv?: string;
  url?: string;
  protocol?: ServerSettings['protocol'];
  timeout?: number;
  env?: string[];
  inheritEnv?: boolean;
  cwd?: string;
  header?: string[];
  ca?: string;
  cert?: string;
  key?: string;
  clientKey?: string;
  capabilities?: Feature[];
  clientName?: string;
  clientVersion?: string;
  root?: string[];
  logLevel?: ClientSettings['logLevel'];
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
}

function parseFeatures(text: string): Feature[] {
  const names = text === 'none' ? [] : text.split(',').map((name) => name.trim());
  if (names.every((name) => FEATURES.includes(name as Feature))) return names as Feature[];
  throw new InvalidArgumentError(`Give none, or some of ${FEATURES.join(',')}.`);
}

export function addTargetFlags(command: Command): Command {
  return command
    .optionsGroup('The server:')
    .option('--url <url>', 'a server on Streamable HTTP or HTTP+SSE')
    .option('--server <name>', 'a server saved in the window, or one in --config')
    .option('--config <file>', "a host's config file, or a registry's server.json")
    .addOption(new Option('--protocol <revision>', 'pin a protocol revision').choices(['auto', ...REVISIONS]))
    .option(
      '--timeout <seconds>',
      `longest wait for a reply or progress (default: ${DEFAULT_TIMEOUT_SECONDS})`,
      parseSeconds,
    )
    .optionsGroup('With a command:')
    .option('--env <KEY=VALUE>', 'set a variable for the server; repeatable', collect)
    .option('--dotenv <file>', 'set the variables of a .env file')
    .option('--inherit-env', "pass every variable on, not only a host's few")
    .option('--cwd <dir>', 'working folder (default: the current one)')
    .optionsGroup('With a URL:')
    .option('--header <header>', "'Name: value'; repeatable", collect)
    .option('--ca <file>', 'a further certificate authority to trust')
    .option('--cert <file>', 'a client certificate')
    .option('--key <file>', "that certificate's key")
    .optionsGroup('OAuth:')
    .addOption(new Option('--grant <grant>', 'how to get a token').choices(GRANTS))
    .option('--client-id <id>', 'a pre-registered client')
    .option('--client-secret <secret>', 'its secret')
    .option('--client-key <file>', 'its private key, in place of a secret')
    .option('--client-metadata-url <url>', 'a client metadata document')
    .option('--scope <scopes>', 'in place of those that the server names')
    .option('--redirect-uri <uri>', `on loopback (default: ${DEFAULT_REDIRECT_URI})`)
    .option('--idp-token-endpoint <url>', 'for identity_assertion: where to exchange the ID token')
    .option('--idp-client-id <id>', 'the client id there')
    .option('--id-token <token>', 'the ID token')
    .optionsGroup('What Tapline announces:')
    .option('--capabilities <list>', `none, or some of ${FEATURES.join(',')} (default: all)`, parseFeatures)
    .option('--client-name <name>', 'in place of tapline')
    .option('--client-version <version>', "in place of Tapline's")
    .option('--root <folder>', 'a root to offer; repeatable', collect)
    .addOption(new Option('--log-level <level>', 'ask for logs from this level, and print them').choices(LOG_LEVELS))
    .optionsGroup('Options:');
}

/** Leaves out what is undefined, so that spreading it replaces nothing. */
const given = <T extends object>(values: T): Partial<T> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;

function refuseUnless(kind: string, flags: object): void {
  const [name] = Object.keys(given(flags));
  if (name)
    throw new UsageError(
      `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} is only for a server that is reached by ${kind}.`,
    );
}

function stdioWith(
  target: StdioTarget,
  { env = [], cwd, inheritEnv }: TargetFlags,
  resolve: (file?: string) => string | undefined,
): StdioTarget {
  const pairs = env.map((pair) => splitAssignment(pair));
  // The value is not repeated, since it may be a secret.
  if (pairs.includes(undefined)) throw new UsageError('--env takes KEY=VALUE.');
  return {
    ...target,
    ...given({ cwd: resolve(cwd), inheritEnv }),
    env: { ...target.env, ...Object.fromEntries(pairs as Header[]) },
  };
}

function parseHeader(text: string): Header {
  const [, name, value] = /^([^:]*):([^]*)$/.exec(text) ?? [];
  const problem = name === undefined ? "--header takes 'Name: value'." : headerProblem([name.trim(), value!.trim()]);
  if (problem) throw new UsageError(problem);
  return [name!.trim(), value!.trim()];
}

const OAUTH_FLAGS = [
  'grant',
  'clientId',
  'clientSecret',
  'clientMetadataUrl',
  'scope',
  'redirectUri',
  'idpTokenEndpoint',
  'idpClientId',
  'idToken',
] as const;

export function withFlags(base: ServerSettings, flags: TargetFlags, cwd: string): ServerSettings {
  const resolve = (file?: string): string | undefined => file && path.resolve(cwd, file);
  const { header } = flags;
  const oauth: OAuthSettings = Object.fromEntries(OAUTH_FLAGS.map((name) => [name, flags[name]]));
  const tls = { ca: resolve(flags.ca), cert: resolve(flags.cert), key: resolve(flags.key) };
  const httpWith = (target: HttpTarget): HttpTarget => ({
    ...target,
    headers: overlay(target.headers, (header ?? []).map(parseHeader)),
    tls: { ...target.tls, ...given(tls) },
    oauth: { ...target.oauth, ...given({ ...oauth, privateKeyFile: resolve(flags.clientKey) }) },
  });
  if (base.target.transport === 'http')
    refuseUnless('a command', { env: flags.env, cwd: flags.cwd, inheritEnv: flags.inheritEnv });
  else refuseUnless('a URL', { header, ...tls, ...oauth, clientKey: flags.clientKey });

  const roots = flags.root?.map((root) => (hasScheme(root) ? root : resolve(root)!));
  const client = {
    ...base.client,
    ...given({
      name: flags.clientName,
      version: flags.clientVersion,
      features: flags.capabilities,
      roots,
      logLevel: flags.logLevel,
    }),
  };
  return {
    name: base.name,
    target: base.target.transport === 'http' ? httpWith(base.target) : stdioWith(base.target, flags, resolve),
    protocol: flags.protocol ?? base.protocol,
    timeoutSeconds: flags.timeout ?? base.timeoutSeconds,
    client,
  };
}
