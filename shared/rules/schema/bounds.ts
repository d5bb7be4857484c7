/** The limits that a schema sets on a number, or on a size. */
import type { JsonObject } from '../../json/value.ts';

export interface Bound {
  keyword: string;
  limit: number;
  isExclusive: boolean;
}

/** The keywords of each lower and upper bound, and the types that they concern. */
export const RANGES: [lower: string, upper: string, types: string[]][] = [
  ['minimum', 'maximum', ['number', 'integer']],
  ['minLength', 'maxLength', ['string']],
  ['minItems', 'maxItems', ['array']],
  ['minProperties', 'maxProperties', ['object']],
];

const EXCLUSIVE: Record<string, string> = { minimum: 'exclusiveMinimum', maximum: 'exclusiveMaximum' };

/** Above zero when the first bound lets less through. Both are lower bounds, or both upper. */
export function compareBounds(one: Bound, other: Bound): number {
  if (one.limit === other.limit) return Number(one.isExclusive) - Number(other.isExclusive);
  return /^min|Minimum$/.test(one.keyword) === one.limit > other.limit ? 1 : -1;
}

/** The stricter of a keyword and its exclusive twin, which in draft-04 is a boolean. For integers it is inclusive. */
export function boundOf(schema: JsonObject, keyword: string, isInteger: boolean): Bound | undefined {
  const twin = EXCLUSIVE[keyword];
  const plain = schema[keyword];
  const exclusive = twin && schema[twin];
  let bound = typeof plain === 'number' ? { keyword, limit: plain, isExclusive: exclusive === true } : undefined;
  if (twin && typeof exclusive === 'number') {
    const other = { keyword: twin, limit: exclusive, isExclusive: true };
    if (!bound || compareBounds(other, bound) > 0) bound = other;
  }
  if (!bound || !twin || !isInteger) return bound;
  const sign = keyword === 'minimum' ? 1 : -1;
  const limit = bound.isExclusive ? Math.floor(sign * bound.limit) + 1 : Math.ceil(sign * bound.limit);
  return { keyword: bound.keyword, limit: sign * limit, isExclusive: false };
}
