/** Finds any number of secrets at a steady speed, in their usual spellings. `Masker` knows all spellings, but slows with each secret. */
import { tokensOf } from '../json/write.ts';
import { MIN_HUNTED_LENGTH } from './masker.ts';
import { isPlainMemberName } from './plain-words.ts';

const TABLE_BITS = 20;

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/** Of the last eight characters, as each shift pushes an older one out. */
const rolled = (hash: number, code: number): number => ((hash << 4) + Math.imul(code, 0x9e3779b1)) | 0;
const slotOf = (hash: number): number => Math.imul(hash, 0x85ebca6b) >>> (32 - TABLE_BITS);

export class ManySecrets {
  private readonly bySpelling = new Map<string, string>();
  /** By how a spelling begins, longest first. */
  private readonly lengths = new Map<string, number[]>();
  /** Spares nearly every position a look-up. */
  private readonly mayBegin = new Uint8Array(2 ** TABLE_BITS);

  constructor(
    secrets: string[],
    private readonly replacementOf: (secret: string) => string,
  ) {
    for (const secret of secrets) {
      const inUrl = new URLSearchParams([['', secret]]).toString().slice(1);
      for (const spelling of new Set([secret, escaped(secret), escaped(escaped(secret)), inUrl]))
        this.add(spelling, secret);
    }
  }

  isIn(text: string): boolean {
    return !this.matches(text).next().done;
  }

  text(text: string): string {
    let output = '';
    let copied = 0;
    for (const [start, end, secret] of this.matches(text)) {
      if (start < copied) continue;
      output += text.slice(copied, start) + this.replacementOf(secret);
      copied = end;
    }
    return output + text.slice(copied);
  }

  /** Value by value, so that it stays valid. */
  json(json: string): string {
    let output = '';
    let copied = 0;
    for (const [token, start] of tokensOf(json)) {
      if (!this.isIn(token) || isPlainMemberName(json, token, start)) continue;
      output +=
        json.slice(copied, start) +
        JSON.stringify(this.text(token.startsWith('"') ? (JSON.parse(token) as string) : token));
      copied = start + token.length;
    }
    return output + json.slice(copied);
  }

  private add(spelling: string, secret: string): void {
    const beginning = spelling.slice(0, MIN_HUNTED_LENGTH);
    this.bySpelling.set(spelling, secret);
    this.lengths.set(
      beginning,
      [...new Set(this.lengths.get(beginning)).add(spelling.length)].toSorted((a, b) => b - a),
    );
    this.mayBegin[slotOf(beginning.split('').reduce((hash, char) => rolled(hash, char.charCodeAt(0)), 0))] = 1;
  }

  private *matches(text: string): Generator<[start: number, end: number, secret: string]> {
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = rolled(hash, text.charCodeAt(at));
      const start = at + 1 - MIN_HUNTED_LENGTH;
      if (start < 0 || !this.mayBegin[slotOf(hash)]) continue;
      const length = this.lengths
        .get(text.slice(start, at + 1))
        ?.find((one) => this.bySpelling.has(text.slice(start, start + one)));
      if (length) yield [start, start + length, this.bySpelling.get(text.slice(start, start + length))!];
    }
  }
}
