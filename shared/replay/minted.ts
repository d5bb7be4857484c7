/** The values that a server minted in the recording, each with the one that it has minted in its place. */
import { embeddedJson } from '../json/embedded.ts';
import { JsonSpan } from '../json/span.ts';
import { MAX_NESTING } from '../limits.ts';
import { isIdKey, isSerial, looksRandom, TOKEN, wordsOf } from './tokens.ts';

/** Where a value stood in a result. */
export interface Origin {
  key: string;
  /** The words around it: of the tool, its pointer and its text. */
  about: Set<string>;
}

/** `unsent`: the step that minted it was skipped. `gone`: that step ran otherwise, or was not chosen. */
export type Loss = 'unsent' | 'gone';

type Replacement = Origin & ({ after: string; loss?: undefined } | { after?: undefined; loss: Loss });

export interface CarriedValue {
  key: string;
  before: string;
  after: string;
}

export interface Carried {
  params: string;
  values: CarriedValue[];
  /** The params hold a value that has no counterpart in this run. */
  loss?: Loss;
}

/** A value this distinctive means the same thing wherever it turns up. */
const isDistinctive = (value: string): boolean =>
  value.length >= 10 || (value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value));

const singular = (word: string): string => word.replace(/s$/, '');

export const topicOf = (...texts: string[]): Set<string> => new Set(texts.flatMap(wordsOf).map(singular));

/** Whether an argument takes the thing that a short id stands for. The order 7 is not the user 7. */
export function refersTo(key: string, tool: string, { key: ownKey, about }: Origin): boolean {
  const words = wordsOf(key);
  if (key === ownKey && words.join() !== 'id') return true;
  if (!isIdKey(key)) return false;
  const things = wordsOf(tool).slice(1);
  // As in merge_pr's pull_number, after create_pr's number.
  const named = words.length === 1 ? things : [...words.slice(0, -1), ...(ownKey === 'number' ? things : [])];
  return named.length === 0 || named.some((word) => about.has(singular(word)));
}

export function* leavesOf(
  span: JsonSpan,
  key: string = '',
  depth: number = 0,
): Generator<[leaf: JsonSpan, key: string]> {
  if (depth > MAX_NESTING) return;
  if (span.isContainer) for (const child of span.children()) yield* leavesOf(child, child.key ?? key, depth + 1);
  else if (span.type === 'string' || span.type === 'number') yield [span, key];
}

/** In a URI, the word before an id says what it is, as a key does. */
export function keyInUri(text: string, at: number): string | undefined {
  const start =
    at > 0 && text[at - 1] === '/' ? /\w+:\/\/\S*$/.exec(text.slice(Math.max(0, at - 200), at))?.[0] : undefined;
  return start && `${wordsOf(start).at(-1)} id`;
}

/** What may be a handle in a result, with where it stands. */
export function* idsIn(result: JsonSpan, tool: string): Generator<[id: string, origin: Origin]> {
  for (const [leaf, key] of leavesOf(result)) {
    const inner = embeddedJson(leaf);
    if (inner) {
      yield* idsIn(inner, tool);
      continue;
    }
    const text = leaf.string ?? leaf.raw;
    // In prose, a number is an id when it follows # or the name of a thing that the tool is about.
    const isId = ({ 0: token, index }: RegExpExecArray): boolean =>
      looksRandom(token) ||
      isSerial(token) ||
      (/^\d+$/.test(token) &&
        (text[index - 1] === '#' ||
          keyInUri(text, index) !== undefined ||
          wordsOf(tool).includes(wordsOf(text.slice(Math.max(0, index - 30), index)).at(-1) ?? '')));
    const ids = isIdKey(key) ? [text] : [...text.matchAll(TOKEN)].filter(isId).map(([token]) => token);
    for (const id of ids) yield [id, { key, about: topicOf(tool, key, text.slice(0, 300)) }];
  }
}

export class Minted {
  /** The latest first. */
  private readonly replacements = new Map<string, Replacement[]>();

  add(before: string, replacement: Replacement): void {
    const others = (this.replacements.get(before) ?? []).filter(
      ({ key, after, about }) =>
        key !== replacement.key || after !== replacement.after || about.size !== replacement.about.size,
    );
    this.replacements.set(before, [replacement, ...others]);
  }

  has(before: string, after: string): boolean {
    return this.replacements.get(before)?.some((one) => one.after === after) ?? false;
  }

  /** The params with the new values in them. Everything else keeps its spelling. */
  carry(params: string, tool: string): Carried {
    const carried: Carried = { params, values: [] };
    if (this.replacements.size === 0) return carried;
    const replace = (before: string, key: string): string | undefined => {
      const found = this.replacements.get(before)?.find((one) => isDistinctive(before) || refersTo(key, tool, one));
      if (found?.after !== undefined) carried.values.push({ key, before, after: found.after });
      carried.loss ??= found?.loss;
      return found && (found.after ?? before);
    };
    const within = (text: string, key: string): string =>
      text.replace(TOKEN, (token, at: number) => {
        const inUri = keyInUri(text, at);
        return (inUri || isDistinctive(token) ? replace(token, inUri ?? key) : undefined) ?? token;
      });
    const span = JsonSpan.of(params);
    let output = '';
    let copied = 0;
    // No reply may choose which tool runs.
    for (const [leaf, key] of span.members.flatMap((member) =>
      member.key === 'name' ? [] : [...leavesOf(member, member.key)],
    )) {
      const text = leaf.string ?? leaf.raw;
      const value = replace(text, key) ?? (leaf.type === 'string' ? within(text, key) : text);
      if (value === text) continue;
      output +=
        params.slice(copied, leaf.start) +
        (leaf.type === 'number' && /^-?\d+$/.test(value) ? value : JSON.stringify(value));
      copied = leaf.end;
    }
    return { ...carried, params: output + params.slice(copied) };
  }
}
