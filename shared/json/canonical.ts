/** One text for all the ways to write a JSON value, with no number passing through a JavaScript number. */
import { MAX_NESTING } from '../limits.ts';
import type { JsonSpan } from './span.ts';
import { type Member, objectOf } from './write.ts';

/** Past this many zeros a number keeps an exponent, so that 1e999999999 stays short. */
const MAX_ZEROS = 24n;

function canonicalNumber(literal: string): string {
  const parts = /^(-?)(\d+)(?:\.(\d+))?(?:e([-+]?\d+))?$/i.exec(literal);
  if (!parts) return literal;
  const [, sign = '', whole = '', fraction = '', exponent = '0'] = parts;
  const padded = (whole + fraction).replace(/^0+/, '');
  let length = padded.length;
  while (padded[length - 1] === '0') length--;
  if (length === 0) return '0';
  const digits = padded.slice(0, length);
  const power = BigInt(exponent) + BigInt(padded.length - length - fraction.length);
  if (power > MAX_ZEROS || -power - BigInt(length) > MAX_ZEROS) return `${sign}${digits}e${power}`;
  const shift = Number(power);
  if (shift >= 0) return sign + digits + '0'.repeat(shift);
  const filled = digits.padStart(1 - shift, '0');
  return `${sign}${filled.slice(0, shift)}.${filled.slice(shift)}`;
}

function rewritten(span: JsonSpan): string {
  switch (span.type) {
    case 'object': {
      const members = new Map(span.members.map((member) => [member.key!, member]));
      return objectOf([...members.keys()].toSorted().map((key): Member => [key, rewritten(members.get(key)!)]));
    }
    case 'array':
      return `[${span.items.map(rewritten).join(',')}]`;
    case 'string':
      return JSON.stringify(span.string);
    case 'number':
      return canonicalNumber(span.raw);
    default:
      return span.raw;
  }
}

/** Keys are sorted, and of duplicates the last wins. What is past the limit of nesting stays as it was written. */
export const canonical = (span: JsonSpan): string => (span.depth > MAX_NESTING ? span.raw : rewritten(span));
