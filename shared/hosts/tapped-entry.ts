/** What a host's entry looks like with a tap in front of its server, and how to see through it. */
import { asArray, asObject, asString, isObject, type JsonObject } from '../json/value.ts';

const TAP_VARIABLES = ['ELECTRON_RUN_AS_NODE', 'TAPLINE_HOME'];
const TAPLINE = /(?:^|[\\/])(?:cli\.cjs|tapline(?:\.\w+|@[\w.-]+)?)$/i;

/** Older Zed files nest the whole command. */
export const launchFieldsOf = (entry: JsonObject): JsonObject =>
  isObject(entry.command) ? { ...entry.command, command: entry.command.path } : entry;

export interface TapInEntry {
  /** Where the server's command stands in `args`. Absent when other flags of the tap say what is launched. */
  commandAt?: number;
  /** Those that are there for the tap alone. */
  variables: string[];
}

export function tapIn({ command, args, env }: JsonObject): TapInEntry | undefined {
  const words = [command, ...asArray(args)].map((word) => asString(word) ?? '');
  const verb = words.findIndex((word, at) => word === 'tap' && TAPLINE.test(words[at - 1] ?? ''));
  const dashes = words.indexOf('--', verb);
  const flags = words.slice(verb + 1, dashes < 0 ? undefined : dashes);
  // Many programs have a cli.cjs.
  if (verb < 0 || (words[verb - 1]!.endsWith('cli.cjs') && dashes < 0)) return undefined;
  // One of the tap's variables that is the server's too is handed on with --env.
  const handedOn = flags.flatMap((flag, at) => (flag === '--env' ? flags[at + 1]?.split('=', 1) : undefined) ?? []);
  const kept = handedOn.filter((name) => TAP_VARIABLES.includes(name) && name in asObject(env));
  const changesLaunch = flags.filter((flag) => /^--(?:env|dotenv|cwd)\b/.test(flag)).length > kept.length;
  const isPlain = dashes > 0 && dashes < words.length - 1 && !changesLaunch;
  return {
    commandAt: isPlain ? dashes : undefined,
    variables: TAP_VARIABLES.filter((name) => name in asObject(env) && !kept.includes(name)),
  };
}

export function withoutTap(fields: JsonObject): JsonObject {
  const tap = tapIn(fields);
  if (tap?.commandAt === undefined) return fields;
  const [command, ...args] = asArray(fields.args).slice(tap.commandAt);
  const env = Object.entries(asObject(fields.env)).filter(([name]) => !tap.variables.includes(name));
  return { ...fields, command, args, env: Object.fromEntries(env) };
}
