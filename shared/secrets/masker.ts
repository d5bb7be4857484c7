/** Replaces known secrets with a named placeholder, however a server spelled them. */
import { binaryOf } from '../bytes.ts';
import { percentDecode } from '../format.ts';
import { Needle, spellingsOf } from '../json/spellings.ts';
import { tryParse } from '../json/value.ts';
import { tokensOf } from '../json/write.ts';
import { isPlainMemberName } from './plain-words.ts';

/** Values by label. The label names where the secret came from, such as its variable. */
export type Secrets = Record<string, string>;

/** Hunting for shorter values would garble ordinary text. */
export const MIN_HUNTED_LENGTH = 8;

const PLAIN_WORD = /^[a-z]{1,12}$/i;

export const PLACEHOLDER = /\[masked:([\w.-]+)\]/g;

export const placeholderOf = (label: string): string => `[masked:${label}]`;

/** The name as a label, numbered if another secret already has it. */
export function freeLabel(secrets: Secrets, name: string, secret: string): string {
  const base = name.replace(/[^\w.-]/g, '_');
  let label = base;
  for (let n = 2; Object.hasOwn(secrets, label) && secrets[label] !== secret; n++) label = `${base}.${n}`;
  return label;
}

/** The variable that holds a secret, in a shell. */
export const variableOf = (label: string): string => label.replace(/\W|^(?=\d)/g, '_').toUpperCase();

export function labelsIn(text: string): string[] {
  return Array.from(text.matchAll(PLACEHOLDER), (match) => match[1]!);
}

/** Puts the secrets back in JSON text, where placeholders only stand inside strings. */
export function unmaskJson(json: string, secrets: Secrets): string {
  return json.replace(PLACEHOLDER, (placeholder, label: string) =>
    Object.hasOwn(secrets, label) ? JSON.stringify(secrets[label]).slice(1, -1) : placeholder,
  );
}

/** A URL's password comes back decoded, and stderr is recorded a line at a time. */
function formsOf(secret: string): string[] {
  const forms = new Set([secret, percentDecode(secret), ...secret.split(/\r?\n/).map((line) => line.trim())]);
  return [...forms].filter((form) => form.length >= MIN_HUNTED_LENGTH);
}

const ENCODED_LABEL = /\.base64(?:\.\d+)?$/;

/** The part of any base64 that the secret alone decides, at each of the three offsets that it can have there. */
function base64FormsOf(secret: string): string[] {
  if (secret.length < MIN_HUNTED_LENGTH || PLAIN_WORD.test(secret)) return [];
  const bytes = binaryOf(new TextEncoder().encode(secret));
  return [0, 1, 2].map((offset) =>
    btoa(' '.repeat(offset) + bytes).slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
}

/** Nothing escapes the letters of base64, and an expression without their escapes is much quicker. */
const startOfBase64 = (text: string): string => text.slice(0, 12).replace(/[+/]/g, spellingsOf);

export class Masker {
  readonly secrets: Secrets = {};
  /** Longest first, so that a secret which holds another is masked whole. */
  private needles: { needle: Needle; start: string; label: string }[] = [];
  /** Finds where a secret may begin. */
  private pattern: RegExp | undefined;
  private forTyped: Masker | undefined;

  constructor(secrets: Secrets) {
    for (const [label, secret] of Object.entries(secrets)) this.add(label, secret);
  }

  /** For a secret that turns up later, such as a token. Returns the label that it got. */
  add(name: string, secret: string): string {
    const label = freeLabel(this.secrets, name, secret);
    if (Object.hasOwn(this.secrets, label)) return label;
    this.secrets[label] = secret;
    this.forTyped = undefined;
    const added = formsOf(secret)
      .map((form) => new Needle(form))
      .map((needle) => ({ needle, start: needle.start, label }));
    // Each has a label of its own, so that a placeholder always gives back the text that it replaced.
    for (const form of ENCODED_LABEL.test(label) ? [] : base64FormsOf(secret)) {
      const own = freeLabel(this.secrets, `${label}.base64`, form);
      this.secrets[own] = form;
      added.push({ needle: new Needle(form), start: startOfBase64(form), label: own });
    }
    this.needles = [...this.needles, ...added].toSorted((a, b) => b.needle.text.length - a.needle.text.length);
    // Passing over placeholders keeps a secret that is part of a label from being masked twice.
    const starts = new Set(this.needles.map(({ start }) => start));
    if (starts.size > 0) this.pattern = new RegExp([PLACEHOLDER.source, ...starts].join('|'), 'g');
    return label;
  }

  text(text: string): string {
    const { pattern } = this;
    if (!pattern) return text;
    let output = '';
    let copied = 0;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      if (match[1] !== undefined) continue;
      pattern.lastIndex = match.index + 1;
      for (const { needle, label } of this.needles) {
        const end = needle.endAt(text, match.index);
        if (end < 0) continue;
        output += text.slice(copied, match.index) + placeholderOf(label);
        pattern.lastIndex = copied = end;
        break;
      }
    }
    return output + text.slice(copied);
  }

  /** Masks token by token, so valid JSON stays valid and the rest keeps its spelling. */
  json(json: string): string {
    if (!this.pattern || json.search(this.pattern) < 0) return json;
    let output = '';
    let copied = 0;
    for (const [token, start] of tokensOf(json)) {
      const masked = token.length < MIN_HUNTED_LENGTH ? token : this.token(token);
      if (masked === token || isPlainMemberName(json, token, start)) continue;
      output += json.slice(copied, start) + masked;
      copied = start + token.length;
    }
    return output + json.slice(copied);
  }

  /**
   * For arguments that are kept to be sent again. A secret such as `postgres` is an ordinary word too, and its
   * placeholder would later send some other password in that word's place.
   */
  typed(json: string): string {
    this.forTyped ??= new Masker(
      Object.fromEntries(Object.entries(this.secrets).filter(([, secret]) => !PLAIN_WORD.test(secret))),
    );
    return this.forTyped.json(json);
  }

  value<T>(value: T): T {
    return this.pattern ? (JSON.parse(this.json(JSON.stringify(value))) as T) : value;
  }

  /** Whether the text stops partway through a secret, so that cutting here would hide it from the mask. */
  endsInsideSecret(text: string): boolean {
    return this.needles.some(({ needle }) => {
      for (let length = 1; length < needle.text.length; length++) {
        if (text.endsWith(needle.text.slice(0, length))) return true;
      }
      return false;
    });
  }

  private token(token: string): string {
    const masked = this.text(token);
    if (masked === token) return token;
    if (!token.startsWith('"')) return JSON.stringify(masked);
    if (typeof tryParse(masked) === 'string') return masked;
    // The match cut through an escape sequence.
    const decoded = tryParse(token);
    return typeof decoded === 'string' ? JSON.stringify(this.text(decoded)) : masked;
  }
}
