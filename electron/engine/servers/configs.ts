/** Finds and reads the files where other programs keep their servers. Reading one runs nothing. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse as parseEnv } from 'dotenv';
import type { Surroundings } from '../../../shared/hosts/expander.ts';
import { HOSTS } from '../../../shared/hosts/hosts.ts';
import { type Config, readConfig } from '../../../shared/hosts/read-config.ts';
import type { StdioTarget } from '../../../shared/servers/settings.ts';
import { readText } from '../data-folder.ts';
import { reasonOf, UsageError } from '../failure.ts';
import { resolveTyped } from '../typed-paths.ts';

function read(file: string): string {
  try {
    return readText(file);
  } catch (error) {
    throw new UsageError(`Could not read ${file}: ${reasonOf(error)}.`);
  }
}

/** The library skips what it cannot read, which would start the server without a variable. */
export function readEnvFile(file: string): Record<string, string> {
  const text = read(file);
  const unquoted = text.replace(
    /^([^#=\r\n]*=)[ \t]*(["'`])(?:\\\2|(?!\2)[^])*\2/gm,
    (whole, start: string) => start + whole.replace(/[^\r\n]/g, ''),
  );
  const bad = unquoted
    .split(/\r\n?|\n/)
    .findIndex((line) => !/^\s*(?:#|$|(?:export\s+)?[\w.-]+(?:\s*=|:\s))/.test(line));
  // The line is not repeated, since it may hold a secret.
  if (bad >= 0) throw new UsageError(`Could not read ${file}: line ${bad + 1} is not NAME=value.`);
  return parseEnv(text);
}

function surroundingsOf(folder: string, given: Record<string, string> = {}): Surroundings {
  const home = os.homedir();
  const resolve = (typed: string): string => resolveTyped(folder, typed);
  // A copy would lose Windows' way of finding a name in any case.
  const variables = new Proxy(process.env, { get: (own, name: string) => given[name] ?? own[name] });
  return { variables, home, folder, separator: path.sep, resolve, readText: read, parseEnv };
}

function settingsFolder(): string {
  if (process.platform === 'win32') return process.env.APPDATA ?? '';
  return process.platform === 'darwin'
    ? path.join(os.homedir(), 'Library/Application Support')
    : process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config');
}

/** The Microsoft Store keeps Claude Desktop's settings in a folder of its own. */
function storeFiles(): string[] {
  const packages = path.join(process.env.LOCALAPPDATA ?? '', 'Packages');
  const names = process.platform === 'win32' && fs.existsSync(packages) ? fs.readdirSync(packages) : [];
  return names
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => path.join(packages, name, 'LocalCache/Roaming/Claude/claude_desktop_config.json'));
}

export function findConfigFiles(folder: string): string[] {
  const patterns = [...Object.values(HOSTS).flatMap(({ files }) => files), 'server.json'];
  const files = patterns.map((file) => resolveTyped(folder, file.replace(/^APP/, settingsFolder)));
  return [
    ...new Set([...files, ...storeFiles(), ...(process.env.MCP_CATALOG_PATH ? [process.env.MCP_CATALOG_PATH] : [])]),
  ].filter((file) => fs.existsSync(file));
}

/** A project's file belongs to its project. Any other is read for the current folder. */
export function projectOf(file: string, current: string): string {
  const own = Object.values(HOSTS)
    .flatMap(({ files }) => files)
    .find((one) => one.startsWith('.') && file.endsWith(path.sep + path.normalize(one)));
  const project = own && file.slice(0, -own.length - 1);
  return project && project !== os.homedir() ? project : current;
}

/** With `text`, a pasted snippet; otherwise the file. `given` are variables that win over the environment's. */
export function loadConfig(
  { file, text }: { file?: string; text?: string },
  current: string,
  given?: Record<string, string>,
): Config {
  const content = text ?? read(file!);
  try {
    const inFolder = (folder: string): Surroundings => surroundingsOf(folder, given);
    return readConfig(content, file, inFolder(file ? projectOf(file, current) : current), inFolder);
  } catch (error) {
    throw new UsageError(`Could not read ${file ?? 'the snippet'}: ${reasonOf(error)}`);
  }
}

/** For a host that starts a server in a folder of its own choosing. */
export function withWholePaths(target: StdioTarget): StdioTarget {
  const whole = (word: string): string =>
    /[./\\]/.test(word) && !word.startsWith('-') && fs.existsSync(path.resolve(target.cwd, word))
      ? path.resolve(target.cwd, word)
      : word;
  return {
    ...target,
    command: /[/\\]/.test(target.command) ? whole(target.command) : target.command,
    args: target.args.map(whole),
  };
}
