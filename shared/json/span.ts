/**
 * Reads JSON in place. A span is a stretch of the original text, so big integers, `1.0`, key order
 * and duplicate keys are never lost, and a 200 MB frame needs no tree in memory.
 * Spans do not validate: on broken text they still end, but their answers mean nothing.
 */

export type JsonType = 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const BOM = 0xfeff;

/** Values this long have their end remembered, so that walking down costs one scan in all. */
const REMEMBERED_LENGTH = 16_384;

const TYPE_BY_FIRST_CHAR: Record<string, JsonType> = {
  '{': 'object',
  '[': 'array',
  '"': 'string',
  t: 'boolean',
  f: 'boolean',
  n: 'null',
};

function skipSpace(text: string, from: number): number {
  let at = from;
  while (text.charCodeAt(at) <= 0x20 || text.charCodeAt(at) === BOM) at++;
  return at;
}

/** Most strings are short, and for those a loop is quicker than a search. */
const SHORT_STRING = 48;

export function endOfString(text: string, start: number): number {
  let from = start + 1;
  for (const end = Math.min(text.length, from + SHORT_STRING); from < end; from++) {
    const code = text.charCodeAt(from);
    if (code === QUOTE) return from + 1;
    if (code === BACKSLASH) from++;
  }
  for (let at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return text.length;
}

export function endOfLiteral(text: string, start: number): number {
  let at = start + 1;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x20 || code === COMMA || code === CLOSE_ARRAY || code === CLOSE_OBJECT) break;
  }
  return at;
}

const REMEMBERED_DEPTH = 64;

function scanContainer(text: string, start: number, ends?: Map<number, number>): { end: number; depth: number } {
  const starts: number[] = [];
  let depth = 0;
  let deepest = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      const end = endOfString(text, at);
      if (end - at > REMEMBERED_LENGTH) ends?.set(at, end);
      at = end - 1;
    } else if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
      if (depth < REMEMBERED_DEPTH) starts[depth] = at;
      if (++depth > deepest) deepest = depth;
    } else if (code === CLOSE_OBJECT || code === CLOSE_ARRAY) {
      if (--depth < REMEMBERED_DEPTH && at - starts[depth]! > REMEMBERED_LENGTH) ends?.set(starts[depth]!, at + 1);
      if (depth === 0) return { end: at + 1, depth: deepest };
    }
  }
  return { end: text.length, depth: deepest };
}

export class JsonSpan {
  private knownEnd: number | undefined;
  private knownDepth: number | undefined;

  private constructor(
    private readonly text: string,
    private readonly ends: Map<number, number>,
    readonly start: number,
    /** The member's name, when this value stands in an object. */
    readonly key?: string,
  ) {}

  static of(text: string, start: number = 0): JsonSpan {
    return new JsonSpan(text, new Map(), skipSpace(text, start));
  }

  /** Another value of the same text. */
  at(start: number): JsonSpan {
    return new JsonSpan(this.text, this.ends, start);
  }

  get type(): JsonType {
    return TYPE_BY_FIRST_CHAR[this.text.charAt(this.start)] ?? 'number';
  }

  get isContainer(): boolean {
    return this.type === 'object' || this.type === 'array';
  }

  get end(): number {
    return (this.knownEnd ??= this.ends.get(this.start) ?? this.findEnd());
  }

  get raw(): string {
    return this.text.slice(this.start, this.end);
  }

  get depth(): number {
    return (this.knownDepth ??= this.isContainer ? scanContainer(this.text, this.start, this.ends).depth : 0);
  }

  /** The decoded text of a string; undefined for any other type. */
  get string(): string | undefined {
    return this.type === 'string' ? (JSON.parse(this.raw) as string) : undefined;
  }

  /** Members or items in written order. `after` is the end of the last child already seen. */
  *children(after: number = this.start + 1): Generator<JsonSpan> {
    if (!this.isContainer) return;
    const { text } = this;
    const keyed = this.type === 'object';
    let at = skipSpace(text, after);
    while (at < text.length && text.charCodeAt(at) !== (keyed ? CLOSE_OBJECT : CLOSE_ARRAY)) {
      if (text.charCodeAt(at) === COMMA) at = skipSpace(text, at + 1);
      let key: string | undefined;
      if (keyed) {
        const keyEnd = endOfString(text, at);
        key = text.slice(at + 1, keyEnd - 1);
        if (key.includes('\\')) key = JSON.parse(text.slice(at, keyEnd)) as string;
        at = skipSpace(text, skipSpace(text, keyEnd) + 1);
      }
      const child = new JsonSpan(text, this.ends, at, key);
      yield child;
      at = skipSpace(text, child.end);
    }
  }

  /** The items of an array; none for any other type. */
  get items(): JsonSpan[] {
    return this.type === 'array' ? [...this.children()] : [];
  }

  /** The members of an object; none for any other type. */
  get members(): JsonSpan[] {
    return this.type === 'object' ? [...this.children()] : [];
  }

  /** Of duplicate keys the last one wins, as in nearly every parser. */
  get(key: string): JsonSpan | undefined {
    if (this.type !== 'object') return undefined;
    let found: JsonSpan | undefined;
    for (const child of this.children()) if (child.key === key) found = child;
    return found;
  }

  private findEnd(): number {
    if (this.isContainer) return scanContainer(this.text, this.start, this.ends).end;
    return (this.type === 'string' ? endOfString : endOfLiteral)(this.text, this.start);
  }
}
