/** Turns a typed or pasted command line into an argument list, as a shell would, and back. */

import { PLACEHOLDER, variableOf } from '../secrets/masker.ts';
import type { Target } from './settings.ts';

export interface ShellContext {
  /** On Windows a backslash is part of a path, and `%NAME%` is a variable. */
  windows: boolean;
  home: string;
  variables: Record<string, string | undefined>;
}

export interface SplitCommand {
  command: string;
  args: string[];
  /** From leading `NAME=value` words. */
  env: Record<string, string>;
  /** From a leading `cd FOLDER &&`. */
  cwd?: string;
}

interface Word {
  text: string;
  kind: 'word' | 'assignment' | 'operator';
}

const SHARED_RULES = String.raw`(?<space>\s+)|(?<operator>&&|\|\||[|&<>])|'(?<single>[^']*)'`;
const POSIX_TOKEN = new RegExp(
  String.raw`(?<join>\\\r?\n)|${SHARED_RULES}|"(?<double>(?:[^"\\]|\\[^])*)"|\\(?<escaped>[^])|(?<variable>\$\w+|\$\{\w+\})|(?<foreign>\$[({']|[;\x60()])|(?<plain>[^'"])`,
  'y',
);
const WINDOWS_TOKEN = new RegExp(
  String.raw`(?<join>[\^\x60]\r?\n|(?<=\s)\\\r?\n)|${SHARED_RULES}|"(?<double>(?:[^"\\]|\\+[^"\\]|(?:\\\\)*\\"|(?:\\\\)+(?="))*)"|\\(?<escaped>")|(?<variable>%\w+%)|(?<plain>[^"])`,
  'y',
);

function noShell(syntax: string): Error {
  return new Error(
    `${syntax} needs a shell, and Tapline starts the command without one. Quote it, or put the line in a script.`,
  );
}

function valueOf(reference: string, context: ShellContext): string {
  const value = context.variables[reference.replace(/\W/g, '')];
  if (typeof value === 'string') return value;
  throw new Error(
    `${reference} is not set where Tapline runs. Type its value, or put it in single quotes to pass it as it is.`,
  );
}

function unquote(body: string, context: ShellContext): string {
  if (context.windows) {
    return body.replace(/(\\+)("|$)|%\w+%/g, (match, slashes: string | undefined, quoteMark: string) =>
      slashes === undefined ? valueOf(match, context) : '\\'.repeat(slashes.length >> 1) + quoteMark,
    );
  }
  return body.replace(
    /\\\r?\n|\\([$`"\\])|(\$\w+|\$\{\w+\})|(\$[({]|`)/g,
    (_, char?: string, variable?: string, foreign?: string) => {
      if (foreign) throw noShell(foreign);
      return char ?? (variable ? valueOf(variable, context) : '');
    },
  );
}

function wordsOf(line: string, context: ShellContext): Word[] {
  const token = context.windows ? WINDOWS_TOKEN : POSIX_TOKEN;
  const words: Word[] = [];
  let word: Word | undefined;
  let hasEndedLine = false;
  for (let at = 0; at < line.length; at = token.lastIndex) {
    token.lastIndex = at;
    const found = token.exec(line)?.groups;
    if (!found) throw new Error(`The ${line[at]} at position ${at + 1} is never closed.`);
    if (found.foreign) throw noShell(found.foreign);
    if (found.join) continue;
    if (found.space ?? found.operator) {
      if (found.operator) words.push({ text: found.operator, kind: 'operator' });
      hasEndedLine ||= words.length > 0 && words.at(-1)!.kind !== 'operator' && found.space?.includes('\n') === true;
      word = undefined;
      continue;
    }
    if (!word && found.plain === '#') {
      token.lastIndex = `${line}\n`.indexOf('\n', at);
      continue;
    }
    if (hasEndedLine) throw new Error('This is more than one command. To continue a line, end it with a backslash.');
    const startsValue = !word || (word.kind === 'assignment' && word.text.indexOf('=') === word.text.length - 1);
    if (!word) words.push((word = { text: '', kind: /^[A-Za-z_]\w*=/.test(line.slice(at)) ? 'assignment' : 'word' }));
    if (found.plain === '~' && startsValue && /^$|[\s/\\]/.test(line.charAt(at + 1))) word.text += context.home;
    else if (found.variable) word.text += valueOf(found.variable, context);
    else if (found.double !== undefined) word.text += unquote(found.double, context);
    else word.text += found.single ?? found.escaped ?? found.plain;
  }
  return words;
}

export function splitCommandLine(line: string, context: ShellContext): SplitCommand {
  if (/^\s*(?:\{|"[^"]+"\s*:)/.test(line))
    throw new Error("This looks like a host's JSON config. Type the command itself, such as: node server.js");
  // Docs often show the prompt along with the command.
  const words = wordsOf(line.replace(/^\s*\$ /, '  '), context);
  const cwd = words[0]?.text === 'cd' && words[2]?.text === '&&' ? words.splice(0, 3)[1]!.text : undefined;
  const operator = words.find((word) => word.kind === 'operator');
  if (operator) throw noShell(operator.text);

  const commandAt = words.findIndex((word) => word.kind === 'word');
  const [command, ...args] = words.slice(commandAt).map((word) => word.text);
  if (commandAt < 0 || !command) throw new Error('Type the command that starts the server.');
  const env = Object.fromEntries(words.slice(0, commandAt).map((word) => splitAssignment(word.text)!));
  return { command, args, env, cwd };
}

export function splitAssignment(text: string): [name: string, value: string] | undefined {
  const at = text.indexOf('=');
  return at > 0 ? [text.slice(0, at), text.slice(at + 1)] : undefined;
}

function quote(word: string, isCommand: boolean, windows: boolean): string {
  const plain = windows ? /^[\w@+=:,./\\-]+$/ : /^[\w@%+=:,./-]+$/;
  if (plain.test(word) && !(isCommand && word.includes('='))) return word;
  if (windows && !word.includes('%'))
    return `"${word.replace(/(\\*)("|$)/g, (_, slashes: string, mark: string) => slashes + slashes + (mark && '\\"'))}"`;
  return `'${word.replaceAll("'", `'"'"'`)}'`;
}

/** The inverse of splitCommandLine. */
export function joinCommandLine(words: readonly string[], windows: boolean = false): string {
  return words.map((word, index) => quote(word, index === 0, windows)).join(' ');
}

/** A target as it would be typed. */
export function lineOf(target: Target, windows: boolean): string {
  return target.transport === 'http' ? target.url : joinCommandLine([target.command, ...target.args], windows);
}

/** One word for a POSIX shell, with each masked secret in it as a variable. */
export function shellWord(text: string): string {
  const parts = text.split(PLACEHOLDER);
  if (parts.length === 1) return quote(text, false, false);
  return parts
    .map((part, index) => (index % 2 === 1 ? `"$${variableOf(part)}"` : part && quote(part, false, false)))
    .join('');
}
