/** The values that a server minted in the recording, each with the one that it has minted in its place. */
import { JsonSpan } from '../json/span.ts';
import { syntaxProblem } from '../json/value.ts';
import { MAX_NESTING } from '../limits.ts';
import { isIdKey, isSerial, looksRandom, TOKEN, wordsOf } from './tokens.ts';

interface Replacement {
  after: string;
  /** The key that it came under. */
  key: string;
  /** The words around it: of the tool, its pointer and its text. */
  about: Set<string>;
}

/** A value this distinctive means the same thing wherever it turns up. */
const isDistinctive = (value: string): boolean =>
  value.length >= 10 || (value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value));

const singular = (word: string): string => word.replace(/s$/, '');

export const topicOf = (...texts: string[]): Set<string> => new Set(texts.flatMap(wordsOf).map(singular));

/** Whether an argument takes the thing that a short id stands for. The order 7 is not the user 7. */
export function refersTo(key: string, tool: string, { key: ownKey, about }: Omit<Replacement, 'after'>): boolean {
  const words = wordsOf(key);
  if (key === ownKey && words.join() !== 'id') return true;
  if (!isIdKey(key)) return false;
  const named = words.length > 1 ? words.slice(0, -1) : wordsOf(tool).slice(1);
  return named.length === 0 || named.some((word) => about.has(singular(word)));
}

export function* leavesOf(span: JsonSpan, key: string = ''): Generator<[leaf: JsonSpan, key: string]> {
  if (span.isContainer) for (const child of span.children()) yield* leavesOf(child, child.key ?? key);
  else if (span.type === 'string' || span.type === 'number') yield [span, key];
}

/** What may be a handle in a result, with where it stands. */
export function* idsIn(result: JsonSpan, tool: string): Generator<[id: string, place: Omit<Replacement, 'after'>]> {
  for (const [leaf, key] of leavesOf(result)) {
    const text = leaf.string ?? leaf.raw;
    const inner = /^\s*[[{]/.test(text) && !syntaxProblem(text) ? JsonSpan.of(text) : undefined;
    if (inner && inner.depth <= MAX_NESTING) yield* idsIn(inner, tool);
    else {
      const ids = isIdKey(key)
        ? [text]
        : (text.match(TOKEN) ?? []).filter((token) => looksRandom(token) || isSerial(token));
      for (const id of ids) yield [id, { key, about: topicOf(tool, key, text.slice(0, 300)) }];
    }
  }
}

export class Minted {
  private readonly replacements = new Map<string, Replacement[]>();

  add(before: string, replacement: Replacement): void {
    const known = this.replacements.get(before) ?? [];
    this.replacements.set(before, [
      replacement,
      ...known.filter(({ key, after }) => key !== replacement.key || after !== replacement.after),
    ]);
  }

  has(before: string, after: string): boolean {
    return this.replacements.get(before)?.some((one) => one.after === after) ?? false;
  }

  /** The params with the new values in them. Everything else keeps its spelling. */
  carry(params: string, tool: string): string {
    if (this.replacements.size === 0) return params;
    let output = '';
    let copied = 0;
    for (const [leaf, key] of leavesOf(JsonSpan.of(params))) {
      const text = leaf.string ?? leaf.raw;
      const carried = this.whole(text, key, tool) ?? (leaf.type === 'string' ? this.within(text, key) : text);
      if (carried === text) continue;
      const isNumber = leaf.type === 'number' && /^-?\d+$/.test(carried);
      output += params.slice(copied, leaf.start) + (isNumber ? carried : JSON.stringify(carried));
      copied = leaf.end;
    }
    return output + params.slice(copied);
  }

  private whole(text: string, key: string, tool: string): string | undefined {
    return this.replacements.get(text)?.find((one) => isDistinctive(text) || refersTo(key, tool, one))?.after;
  }

  /** In a URI, the words before a short id say what it is. */
  private within(text: string, key: string): string {
    return text.replace(TOKEN, (token) =>
      isDistinctive(token) || (key === 'uri' && text.endsWith(`/${token}`))
        ? (this.whole(token, `${wordsOf(text.slice(0, -token.length)).at(-1)} id`, '') ?? token)
        : token,
    );
  }
}
