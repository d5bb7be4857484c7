/** One server of a host's config, as Tapline's settings. */
import { asArray, asObject, asString, isObject, type JsonObject } from '../json/value.ts';
import { LEGACY_REVISIONS, MODERN_REVISION } from '../protocol/revisions.ts';
import {
  DEFAULT_TIMEOUT_SECONDS,
  type Header,
  type HttpTarget,
  httpTarget,
  MAX_TIMEOUT_SECONDS,
  type ServerSettings,
  type StdioTarget,
} from '../servers/settings.ts';
import type { Expander, Surroundings } from './expander.ts';
import type { Host } from './hosts.ts';
import { launchFieldsOf, withoutTap } from './tapped-entry.ts';
import { textOf } from './text-of.ts';

function pairsOf(value: unknown, what: string, expander: Expander): Header[] {
  if (value !== undefined && value !== null && !isObject(value)) throw new Error(`"${what}" must map names to values.`);
  return Object.entries(asObject(value)).flatMap(([name, text]): Header[] =>
    text === null ? [] : [[name, expander.expand(textOf(text, `${what}.${name}`))]],
  );
}

function stdioOf(
  entry: JsonObject,
  host: Host,
  expander: Expander,
  { resolve, readText, parseEnv }: Surroundings,
): StdioTarget {
  const { command, args = [], env, envFile, cwd, env_vars } = withoutTap(launchFieldsOf(entry));
  if (!Array.isArray(args) && args !== null) throw new Error('"args" must be a list.');
  if (command === '') throw new Error('"command" is empty.');
  const pathIn = (value: unknown, what: string): string => {
    const path = expander.expand(textOf(value, what));
    // What the placeholder stands for may be a whole path.
    return path.startsWith('[masked:') ? path : resolve(path);
  };
  const filed = Object.entries(envFile ? parseEnv(readText(pathIn(envFile, '"envFile"'))) : {});
  const forwarded = asArray(env_vars)
    .map((one) => asString(one) ?? textOf(asObject(one).name, 'env_vars'))
    .map((name): Header => [name, expander.variable(name)]);
  return {
    transport: 'stdio',
    command: expander.expand(textOf(command, '"command"')),
    args: asArray(args).map((arg) => expander.expand(textOf(arg, 'Each of "args"'))),
    cwd: pathIn(cwd ?? '.', '"cwd"'),
    // A null unsets what the file sets.
    env: Object.fromEntries([
      ...filed.filter(([name]) => asObject(env)[name] !== null),
      ...forwarded,
      ...pairsOf(env, 'env', expander),
    ]),
    inheritEnv: host.inheritsEnv === true,
  };
}

function httpOf(entry: JsonObject, url: unknown, expander: Expander): HttpTarget {
  if (entry.type === 'ws') throw new Error('It uses WebSocket, which is not one of the transports of MCP.');
  const token = asString(entry.bearer_token_env_var);
  const auth = asObject(entry.oauth ?? entry.auth);
  const field = (...keys: string[]): string | undefined => {
    const value = keys.map((key) => auth[key]).find((one) => one !== undefined);
    if (value === undefined || value === null) return undefined;
    const words = Array.isArray(value) ? value : [value];
    return expander.expand(words.map((word) => textOf(word, `"${keys[0]}"`)).join(' '));
  };
  const address = expander.expand(textOf(url, 'The URL'));
  const missing = /^(?:\w+:\/\/[^/@]*:(?![^/]*@))?\[masked:([^\]]+)\]/.exec(address)?.[1];
  if (missing) throw new Error(`Its URL needs the variable ${missing}, which is not set.`);
  const port = field('callbackPort');
  return {
    ...httpTarget(address),
    headers: [
      ...pairsOf(entry.headers ?? entry.http_headers, 'headers', expander),
      ...Object.entries(asObject(entry.env_http_headers)).map(([name, variable]): Header => [
        name,
        expander.variable(textOf(variable, `env_http_headers.${name}`)),
      ]),
      ...(token ? [['Authorization', `Bearer ${expander.variable(token)}`] as Header] : []),
    ],
    oauth: {
      clientId: field('clientId', 'CLIENT_ID'),
      clientSecret: field('clientSecret', 'CLIENT_SECRET'),
      scope: field('scopes', 'scope'),
      redirectUri: field('redirectUri') ?? (port && `http://localhost:${port}/callback`),
    },
  };
}

export function settingsOfEntry(
  name: string,
  entry: unknown,
  host: Host,
  expander: Expander,
  surroundings: Surroundings,
): ServerSettings {
  if (!isObject(entry)) throw new Error('The entry must be an object.');
  const url = entry.httpUrl || entry.serverUrl || entry.url || undefined;
  if (url === undefined && entry.command === undefined)
    throw new Error(
      entry.settings
        ? 'It belongs to an extension, which starts it in its own way.'
        : 'It has neither "command" nor "url".',
    );
  const timeout = host.timeout && entry[host.timeout[0]];
  const seconds = host.timeout && typeof timeout !== 'object' ? Number(timeout) / host.timeout[1] : NaN;
  const roots = asArray(entry.roots).flatMap((root) => asString(root) ?? asString(asObject(root).uri) ?? []);
  const isStdio = url === undefined || (entry.type === 'stdio' && entry.command !== undefined);
  return {
    name,
    target: isStdio ? stdioOf(entry, host, expander, surroundings) : httpOf(entry, url, expander),
    protocol:
      entry.protocolEra === 'modern' ? MODERN_REVISION : entry.protocolEra === 'legacy' ? LEGACY_REVISIONS[0] : 'auto',
    timeoutSeconds: seconds > 0 ? Math.min(seconds, MAX_TIMEOUT_SECONDS) : DEFAULT_TIMEOUT_SECONDS,
    client: roots.length > 0 ? { roots } : {},
  };
}
