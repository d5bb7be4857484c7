const SHORT_ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f' };

/** JSON inside JSON doubles its backslashes; three levels of it need seven. */
const BACKSLASHES = '\\\\{1,7}';

const hex = (code: number, width: number): string => code.toString(16).padStart(width, '0');
const literal = (text: string): string => text.replace(/[^]/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`);
const anyCase = (digits: string): string => digits.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
const escaped = (text: string): string =>
  text.replace(/[^]/g, (unit) => `${BACKSLASHES}u${anyCase(hex(unit.charCodeAt(0), 4))}`);

function spellingsOfChar(char: string): string[] {
  const forms = [escaped(char)];
  if (!/[a-z0-9]/i.test(char)) {
    const bytes = [...new TextEncoder().encode(char)];
    forms.push(char === '\\' ? '\\\\{2,64}' : BACKSLASHES + (SHORT_ESCAPES[char] ?? literal(char)));
    forms.push(`(?:${bytes.map((byte) => `%${anyCase(hex(byte, 2))}`).join('')})${char === '\\' ? '+' : ''}`);
    // Text that is not UTF-8 throughout is searched one byte a character.
    if (bytes.length > 1) forms.push(literal(String.fromCharCode(...bytes)));
  }
  return [...forms, literal(char)];
}

/** A regular expression for the text however it was written: plain, JSON-escaped or URL-encoded. */
export function spellingsOf(text: string): string {
  return Array.from(text, (char) => `(?:${spellingsOfChar(char).join('|')})`).join('');
}

/** An expression for thousands of characters is slow to compile, so past this they are matched one by one. */
const START_LENGTH = 24;

const expressionsByChar = new Map<string, RegExp>();

function expressionFor(char: string): RegExp {
  let expression = expressionsByChar.get(char);
  if (!expression) expressionsByChar.set(char, (expression = new RegExp(spellingsOf(char), 'y')));
  return expression;
}

/** A text of any length to be found in any spelling. */
export class Needle {
  /** An expression for its beginning. */
  readonly start: string;
  private readonly steps: RegExp[];

  constructor(readonly text: string) {
    // One backslash matches a run of them, which may include those that escape the next character.
    const chars = text.replace(/\\+/g, '\\').match(/\\?[^]/gu) ?? [];
    this.start = spellingsOf(chars.slice(0, START_LENGTH).join(''));
    this.steps = [new RegExp(this.start, 'y'), ...chars.slice(START_LENGTH).map(expressionFor)];
  }

  /** Where it ends, if it begins at `from`; otherwise -1. */
  endAt(haystack: string, from: number): number {
    if (haystack.startsWith(this.text, from) && !this.text.endsWith('\\')) return from + this.text.length;
    let at = from;
    for (const step of this.steps) {
      step.lastIndex = at;
      if (!step.test(haystack)) return -1;
      at = step.lastIndex;
    }
    return at;
  }
}
