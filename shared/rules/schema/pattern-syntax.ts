/** Reads a regular expression that is known to compile into a tree, without running it. */
export type Characters = [from: number, to: number][];

export type Term =
  | { kind: 'characters'; characters: Characters }
  | { kind: 'sequence' | 'choice'; terms: Term[] }
  | { kind: 'lookaround'; term: Term }
  | { kind: 'repeat'; term: Term; min: number; max: number };

const NOTHING: Term = { kind: 'sequence', terms: [] };
const MOST_NESTING = 50;
/** Past the end of Unicode. Each `\p{…}` gets a code here, so that it overlaps itself and not its neighbours. */
const FIRST_PROPERTY = 0x110000;

const only = (code: number): Characters => [[code, code]];
const spans = (...pairs: string[]): Characters => pairs.map((pair) => [pair.charCodeAt(0), pair.charCodeAt(1)]);

function complement(characters: Characters): Characters {
  const rest: Characters = [];
  let next = 0;
  for (const [from, to] of characters.toSorted((one, other) => one[0] - other[0])) {
    if (from > next) rest.push([next, from - 1]);
    next = Math.max(next, to + 1);
  }
  return [...rest, [next, Number.MAX_SAFE_INTEGER]];
}

const CLASSES: Record<string, Characters> = {
  d: spans('09'),
  w: spans('09', 'AZ', 'az', '__'),
  s: spans('\t\r', '  '),
};
const CONTROLS: Record<string, number> = { 0: 0, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
const ANY_BUT_NEWLINE = complement(spans('\n\n', '\r\r'));

export class PatternReader {
  private at = 0;

  constructor(private readonly pattern: string) {}

  read(depth: number = 0): Term {
    if (depth > MOST_NESTING) this.at = this.pattern.length;
    const choices: Term[][] = [[]];
    while (this.at < this.pattern.length && !this.take(/\)/y)) {
      if (this.take(/\|/y)) choices.push([]);
      else choices.at(-1)!.push(this.repeated(this.atom(depth)));
    }
    return { kind: 'choice', terms: choices.map((terms) => ({ kind: 'sequence', terms })) };
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.at;
    const match = token.exec(this.pattern);
    if (match) this.at = token.lastIndex;
    return match;
  }

  private repeated(term: Term): Term {
    const match = this.take(/(?:([*+?])|\{(\d+)(,?)(\d*)\})\??/y);
    if (!match) return term;
    const [, sign, min, comma, max] = match;
    if (sign) return { kind: 'repeat', term, min: sign === '+' ? 1 : 0, max: sign === '?' ? 1 : Infinity };
    return { kind: 'repeat', term, min: Number(min), max: comma ? Number(max || Infinity) : Number(min) };
  }

  private atom(depth: number): Term {
    if (this.take(/\(\?<?[=!]/y)) return { kind: 'lookaround', term: this.read(depth + 1) };
    if (this.take(/\((?:\?<[^>]*>|\?[a-z-]*:)?/y)) return this.read(depth + 1);
    if (this.take(/[$^]|\\[bB]/y)) return NOTHING;
    if (this.take(/\./y)) return { kind: 'characters', characters: ANY_BUT_NEWLINE };
    return { kind: 'characters', characters: this.take(/\[/y) ? this.bracketed() : this.character() };
  }

  private bracketed(): Characters {
    const isNegated = this.take(/\^/y);
    const characters: Characters = [];
    while (this.at < this.pattern.length && !this.take(/\]/y)) {
      const first = this.character();
      const [from, to] = first[0]!;
      if (first.length === 1 && from === to && this.take(/-(?!\])/y)) characters.push([from, this.character()[0]![1]]);
      else characters.push(...first);
    }
    return isNegated ? complement(characters) : characters;
  }

  private character(): Characters {
    const property = this.take(/\\([pP])(\{[\w=]+\})/y);
    if (property) {
      const characters = only(FIRST_PROPERTY + this.pattern.indexOf(property[2]!));
      return property[1] === 'p' ? characters : complement(characters);
    }
    const hex = this.take(/\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]+)\})/iy);
    if (hex) return only(parseInt(hex[1] ?? hex[2] ?? hex[3]!, 16));
    const [, backslash, letter = '\0'] = this.take(/(\\?)(.)/suy) ?? [];
    const named = backslash && CLASSES[letter.toLowerCase()];
    if (named) return letter in CLASSES ? named : complement(named);
    return only((backslash ? CONTROLS[letter] : undefined) ?? letter.codePointAt(0)!);
  }
}
