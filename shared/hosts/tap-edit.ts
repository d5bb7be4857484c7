/** Puts a tap in front of a config's server, and takes it away again. The server's own words are moved, never rewritten. */
import type { DiffLine } from '../capture/view.ts';
import { lineDiff } from '../compare/line-diff.ts';
import { asArray, asObject, isObject, type JsonObject } from '../json/value.ts';
import { concealTarget } from '../secrets/conceal.ts';
import { EntryText } from './entry-text.ts';
import { JSON_SYNTAX, type Piece } from './outline.ts';
import type { WrittenEntry } from './read-config.ts';
import { launchFieldsOf, tapIn } from './tapped-entry.ts';
import { TOML_SYNTAX } from './toml-outline.ts';

/** What starts the tap, up to the `--` before the server's command. */
export interface TapLaunch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** An entry with the text of its whole file. */
export type EntryInFile = WrittenEntry & { text: string };

/** A JSON string is a TOML string too. */
const quoted = (word: string): string => JSON.stringify(word);

function open({ text, isToml, at, entry }: EntryInFile): { edit: EntryText; key: string; fields: JsonObject } {
  const isNested = isObject(entry.command);
  const edit = new EntryText(text, isToml ? TOML_SYNTAX : JSON_SYNTAX, isNested ? [...at, 'command'] : at);
  return { edit, key: isNested ? 'path' : 'command', fields: launchFieldsOf(entry) };
}

function addVariables(edit: EntryText, members: string[]): void {
  const env = edit.find('env');
  const beside = env ?? edit.membersOf('env')[0];
  const table = `{ ${members.join(', ')} }`;
  if (!beside) edit.insertAfter(edit.find('args')!, [edit.syntax.member('env', table)]);
  else if (env?.children) edit.prepend(env, members);
  else if (env && !env.isHeader) edit.replace(env, table);
  else edit.insertAfter(beside, members);
}

export function withTap(file: EntryInFile, launch: TapLaunch): string {
  const { edit, key, fields } = open(file);
  if (tapIn(fields)) throw new Error('It is already tapped.');
  const own = asObject(fields.env);
  const kept = Object.keys(launch.env).filter((name) => name in own);
  const emptied = kept.find((name) => !own[name]);
  if (emptied) throw new Error(`It unsets ${emptied}, which the tap needs.`);
  const flags = kept.flatMap((name) => ['--env', `${name}=${String(own[name])}`]);
  const words = [...[...launch.args, ...flags, '--'].map(quoted), edit.valueOf(edit.find(key)!)];
  edit.replace(edit.find(key)!, quoted(launch.command));
  const args = edit.find('args');
  const list = `[${words.join(', ')}]`;
  if (args?.children) edit.prepend(args, words);
  else if (args) edit.replace(args, list);
  else edit.insertAfter(edit.find(key)!, [edit.syntax.member('args', list)]);

  const added = Object.entries(launch.env)
    .filter(([name]) => !(name in own))
    .map(([name, value]) => edit.syntax.member(name, quoted(value)));
  if (added.length > 0) addVariables(edit, added);
  return edit.text;
}

/** `original` is the entry before the tap, if it is known. It tells only how an empty `args` or `env` was written. */
export function withTapUndone(file: EntryInFile, original: JsonObject = {}): string {
  const { edit, key, fields } = open(file);
  const tap = tapIn(fields);
  if (!tap) throw new Error('It is not tapped.');
  if (tap.commandAt === undefined) throw new Error('Its tap has flags that were written by hand. Remove it by hand.');
  for (const name of tap.variables) edit.remove(edit.find('env', name)!);
  const words = edit.find('args')!.children!;
  const command = edit.valueOf(words[tap.commandAt]!);
  edit.remove(words[0]!, words[tap.commandAt]);
  edit.replace(edit.find(key)!, command);
  for (const name of ['env', 'args']) {
    const piece = edit.find(name);
    const before = launchFieldsOf(original)[name];
    if (!piece || !/^[[{]\s*[\]}]$/.test(edit.valueOf(piece))) continue;
    if (before === undefined) edit.remove(piece);
    else if (before === null) edit.replace(piece, 'null');
  }
  return edit.text;
}

const COMMENT = /\/\*[^]*?\*\/|(\/\/|#).*/g;
const COMMENTS_AFTER = /^[ \t,]*(?:\/\*[^]*?\*\/|\/\/.*|#.*)/;

/** Takes what stands between two values. A comment may hold an old secret, so only its place is shown. */
const withCommentsHidden = (gap: string): string =>
  gap.replace(COMMENT, (_, mark?: string) => (mark ? `${mark} …` : '/* … */'));

/** The members that a tap changes, with their secrets masked. */
function shownText(file: EntryInFile): string {
  const { edit, key, fields } = open(file);
  const args = asArray(fields.args).map(String);
  const env = Object.fromEntries(Object.entries(asObject(fields.env)).map(([name, value]) => [name, String(value)]));
  const { target } = concealTarget({ transport: 'stdio', command: '', args, env, cwd: '', inheritEnv: false });
  const show = (piece: Piece): string => {
    const { start, valueStart, end, children, path } = piece;
    const [owner, name = ''] = path.slice(-2);
    const [plain, masked] =
      owner === 'args' ? [args[Number(name)], target.args[Number(name)]] : [env[name], target.env[name]];
    if (!children)
      return edit.text.slice(start, valueStart) + (plain === masked ? edit.valueOf(piece) : quoted(masked!));
    const isShadowed = (child: Piece, at: number): boolean =>
      children.findLastIndex((other) => other.path.at(-1) === child.path.at(-1)) !== at;
    const gap = (from: number, next: number): string =>
      withCommentsHidden(edit.text.slice(from, children[next]?.start ?? end - 1));
    const inside = children.map((child, at) => (isShadowed(child, at) ? '' : show(child) + gap(child.end, at + 1)));
    return edit.text.slice(start, valueStart + 1) + gap(valueStart + 1, 0) + inside.join('') + edit.text[end - 1];
  };
  const variables = edit.find('env')?.children ? [] : edit.membersOf('env');
  const pieces = [edit.find(key), edit.find('args'), edit.find('env'), ...variables].filter((one) => one !== undefined);
  const remark = ({ end }: Piece): string =>
    withCommentsHidden(COMMENTS_AFTER.exec(edit.text.slice(end))?.[0] ?? '').replace(',', '');
  const lines = pieces.toSorted((a, b) => a.start - b.start).map((piece) => `${show(piece)}${remark(piece)}\n`);
  const indent = edit.leadOf(edit.find(key)!).replace(/^\r?\n/, '');
  return lines.join('').replaceAll('\r', '').replaceAll(`\n${indent}`, '\n');
}

export const editDiff = (before: EntryInFile, after: EntryInFile): DiffLine[] =>
  lineDiff(shownText(before), shownText(after));
