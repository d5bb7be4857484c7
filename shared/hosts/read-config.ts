/** Reads any host's config, a registry's server.json, or a pasted piece of one. One bad entry loses no other. */
import { parse as parseToml, TomlError } from 'smol-toml';
import { messageOf } from '../format.ts';
import { strictJson } from '../json/jsonc.ts';
import { asArray, asObject, isObject, type JsonObject } from '../json/value.ts';
import { tokensOf } from '../json/write.ts';
import { concealTarget } from '../secrets/conceal.ts';
import type { Secrets } from '../secrets/masker.ts';
import { splitAssignment, splitCommandLine } from '../servers/command-line.ts';
import { type ServerSettings, suggestName } from '../servers/settings.ts';
import { settingsOfEntry } from './entry.ts';
import { Expander, type Surroundings } from './expander.ts';
import { ANY_HOST, type Host, hostOf, HOSTS } from './hosts.ts';
import { isRegistryFile, registryEntries } from './registry.ts';

export type ConfigEntry = { name: string } & (
  | { settings: ServerSettings; secrets: Secrets; problem?: undefined }
  | { problem: string }
);

/** An entry as its file has it, with nothing expanded. */
export interface WrittenEntry {
  /** The keys that lead to it. */
  at: string[];
  entry: JsonObject;
  isToml: boolean;
}

export interface Config {
  host: string;
  entries: ConfigEntry[];
  /** By name, for the entries of a host's own format. */
  written?: Map<string, WrittenEntry>;
  /** Of a .env file, which holds no servers. */
  variables?: Record<string, string>;
}

type Source = [name: string, make: (expander: Expander) => unknown, folder?: string, at?: string[]];

/** Every number ends up as text, so it is kept as it was written. */
function parseJson(text: string): JsonObject {
  const json = strictJson(text);
  return asObject(
    JSON.parse(Array.from(tokensOf(json), ([token]) => (/^[-\d]/.test(token) ? `"${token}"` : token)).join('')),
  );
}

function parseTomlConfig(text: string): JsonObject {
  try {
    return parseToml(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold secrets.
    throw new Error(
      `line ${error.line}, column ${error.column}: ${error.message.split('\n')[0]!.replace('Invalid TOML document: ', '')}.`,
      { cause: error },
    );
  }
}

function parseAddCommand(text: string, { home, variables, separator }: Surroundings): JsonObject {
  // A variable that is not set becomes one of the config's, and is asked for.
  const lenient = new Proxy(variables, { get: (_, name) => `\${${String(name)}}` });
  const [, verb, ...words] = splitCommandLine(text, { windows: separator === '\\', home, variables: lenient }).args;
  const entry = { env: {} as JsonObject, headers: {} as JsonObject };
  const rest: string[] = [];
  while (words.length > 0) {
    const word = words.shift()!;
    if (word === '--') rest.push(...words.splice(0));
    else if (/^--(?:env|header|transport|scope)=/.test(word)) words.unshift(...splitAssignment(word)!);
    else if (word === '-e' || word === '--env')
      while (splitAssignment(words[0] ?? ''))
        Object.assign(entry.env, Object.fromEntries([splitAssignment(words.shift()!)!]));
    else if (word === '-H' || word === '--header')
      Object.assign(entry.headers, Object.fromEntries([words.shift()?.split(/: ?(.*)/s, 2) ?? []]));
    else if (/^(?:-[ts]|--transport|--scope)$/.test(word)) words.shift();
    else rest.push(word);
  }
  const [name = 'server', first, ...args] = rest;
  if (verb === 'add-json') return { mcpServers: { [name]: parseJson(first ?? '{}') } };
  return {
    mcpServers: {
      [name]: /^https?:/.test(first ?? '')
        ? { url: first, headers: entry.headers }
        : { command: first, args, env: entry.env },
    },
  };
}

function sourcesOf(config: JsonObject, host: Host, { folder }: Surroundings): Source[] {
  if (isRegistryFile(config)) return registryEntries(config);
  const valueAt = (at: string[]): unknown => at.reduce<unknown>((value, key) => asObject(value)[key], config);
  const from = (at: string[], where?: string): Source[] =>
    Object.entries(asObject(valueAt(at))).map(([name, entry]) => [name, () => entry, where, [...at, name]]);
  const isEntry = (value: unknown): boolean =>
    ['command', 'url', 'serverUrl', 'httpUrl'].some((key) => key in asObject(value));
  const servers = [[host.key], ['mcpServers'], ['mcp', 'servers']].find((at) => isObject(valueAt(at)));
  // Claude Code keeps each project's own servers in the user's file. Those of this folder come first.
  const projects = Object.keys(asObject(config.projects)).map((where) =>
    from(['projects', where, 'mcpServers'], where),
  );
  const [own, others] = [
    projects.flat().filter((source) => source[2] === folder),
    projects.flat().filter((source) => source[2] !== folder),
  ];
  if (servers || projects.length > 0) return [...own, ...(servers ? from(servers) : []), ...others];
  if (isEntry(config) && !isEntry(config.command))
    return [[typeof config.name === 'string' ? config.name : '', () => config, undefined, []]];
  return Object.values(config).some(isEntry) ? from([]) : [];
}

/** Throws for text that cannot be read at all, naming its line. */
export function readConfig(
  given: string,
  path: string | undefined,
  surroundings: Surroundings,
  inFolder: (folder: string) => Surroundings,
): Config {
  // Blanking a code fence keeps the lines where they were.
  const text = given.replace(/^\ufeff/, '').replace(/^\s*```\w*[ \t]*\r?$/gm, (fence) => fence.replace(/[^\n]/g, ''));
  const body = text.replace(/^\s*(?:(?:#|\/\/).*\s*)*/, '');
  if (!body) return { host: ANY_HOST.name, entries: [] };
  const isToml = path?.endsWith('.toml') === true || /^\s*\[mcp_servers/m.test(text);
  if (!isToml && /^(?:export +)?[A-Za-z_][\w.]* *=/.test(body))
    return { host: '.env file', entries: [], variables: surroundings.parseEnv(text) };
  const isAddCommand = /^(?:\$ )?claude +mcp +add(?:-json)?\s/.test(body);
  let config: JsonObject;
  if (isToml) config = parseTomlConfig(text);
  else if (isAddCommand) config = parseAddCommand(body, surroundings);
  else config = parseJson(body.startsWith('"') ? `{${text}\n}` : text);

  const writer = isAddCommand ? HOSTS['claude-code'] : hostOf(path, config);
  const host = isRegistryFile(config) ? { ...ANY_HOST, name: 'Registry', syntax: [] } : writer;
  const names = new Set<string>();
  const written = new Map<string, WrittenEntry>();
  const entries = sourcesOf(config, host, surroundings).map(([own, make, folder, at]): ConfigEntry => {
    let name = own;
    for (let n = 2; names.has(name); n++) name = `${own}-${n}`;
    names.add(name);
    const place = folder ? inFolder(folder) : surroundings;
    const expander = new Expander(host, place, asArray(config.inputs ?? asObject(config.mcp).inputs));
    const placed = (entry: ConfigEntry): ConfigEntry => {
      if (at && !isAddCommand) written.set(entry.name, { at, entry: asObject(make(expander)), isToml });
      return entry;
    };
    try {
      const settings = settingsOfEntry(name, make(expander), host, expander, place);
      settings.name ||= suggestName(concealTarget(settings.target).target);
      return placed({ name: settings.name, settings, secrets: expander.secrets });
    } catch (error) {
      return placed({ name: name || 'server', problem: messageOf(error) });
    }
  });
  return { host: host.name, entries, written };
}
