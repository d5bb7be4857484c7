/** Finds the recordings of a request by a hash of it. Only row numbers are kept. */
import { createHash } from 'node:crypto';
import { fits, isMasked, tokensIn } from '../../../shared/mock/matching.ts';
import { addTo } from '../../../shared/multimap.ts';

/** The rows that recorded one request, in order. Its identity stands for that request. */
export type Sequence = number[];

const keyOf = (method: string, text: string): string =>
  createHash('sha256').update(JSON.stringify(method)).update(text).digest('base64');

/** The request without the values at these places. */
const outlineOf = (tokens: string[], places: Set<number>): string =>
  tokens.map((token, index) => (places.has(index) ? '*' : token)).join('');

export class CallIndex {
  private readonly exact = new Map<string, Sequence>();
  private readonly byOutline = new Map<string, Sequence[]>();
  /** Each set of places, counted in tokens, at which some request is masked. There are few, however many calls. */
  private readonly maskings = new Map<string, Set<number>>();
  /** By method, then by tool, prompt or URI: the first row of each different request. */
  readonly subjects = new Map<string, Map<string, number[]>>();

  /** Takes normalised params. */
  add(row: number, method: string, subject: string, params: string): void {
    const key = keyOf(method, params);
    if (this.exact.get(key)?.push(row)) return;
    const sequence = [row];
    this.exact.set(key, sequence);
    if (!this.subjects.has(method)) this.subjects.set(method, new Map());
    addTo(this.subjects.get(method)!, subject, row);
    if (!isMasked(params)) return;
    const tokens = tokensIn(params);
    const places = new Set(tokens.flatMap((token, index) => (isMasked(token) ? index : [])));
    this.maskings.set([...places].join(), places);
    addTo(this.byOutline, keyOf(method, outlineOf(tokens, places)), sequence);
  }

  find(method: string, params: string, paramsOf: (row: number) => string): Sequence | undefined {
    const exact = this.exact.get(keyOf(method, params));
    if (exact || this.maskings.size === 0) return exact;
    const tokens = tokensIn(params);
    return [...this.maskings.values()]
      .flatMap((places) => this.byOutline.get(keyOf(method, outlineOf(tokens, places))) ?? [])
      .find(([row]) => fits(paramsOf(row!), params));
  }
}
