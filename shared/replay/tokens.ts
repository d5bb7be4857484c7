/** The words, numbers, dates and ids that a value is made of, and what each looks like. */
import { bytesOfBinary } from '../bytes.ts';
import type { JsonChange } from '../compare/json-changes.ts';
import type { JsonSpan } from '../json/span.ts';
import { wordsOfName } from '../secrets/conceal.ts';
import { MOMENT_PATTERN } from './moments.ts';

export const TOKEN = new RegExp(String.raw`${MOMENT_PATTERN}|\d+\.\d+|\w+(?:-\w+)*`, 'g');

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

export const wordsOf = (name: string): string[] => wordsOfName(name) ?? [];

/** The nearest name on a pointer. Indexes of arrays are passed over. */
export const keyOf = (pointer: string): string => pointer.split('/').findLast((step) => !/^\d+$/.test(step)) ?? '';

const lastWordIs =
  (pattern: RegExp) =>
  (key: string): boolean =>
    pattern.test(wordsOf(key).at(-1) ?? '');

export const isIdKey = lastWordIs(/^(?:ids?|uuid|guid|handle|token|nonce|cursor|ticket|ref|number)$/);
export const isDigestKey = lastWordIs(/^(?:hash|sha|md|digest|checksum|etag|commit|fingerprint)$/);
/** The protocol and most APIs promise nothing about these but that they can be sent back. */
export const isOpaqueKey = (key: string): boolean =>
  /\bcursor$|^request state$|\b(?:page|next|continuation) token$/.test(wordsOf(key).join(' '));
/** These name one call, and never a thing that it is about. */
export const isPerCallKey = (key: string): boolean =>
  /\b(?:request|req|trace|span|correlation|call|run|session|invocation) (?:id|uuid)$|\bnonce$/.test(
    wordsOf(key).join(' '),
  );

export function looksRandom(token: string): boolean {
  if (UUID.test(token)) return true;
  const turns = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return token
    .split(/[-_]/)
    .concat(token.length >= 16 ? token.replace(/[-_]/g, '') : [])
    .some(
      (part) =>
        (part.length >= 6 && /^[\da-f]+$/.test(part) && /\d/.test(part) && /[a-f]/.test(part)) ||
        (part.length >= 8 && turns(part, /\d(?=[a-z])|[a-z](?=\d)/gi) + turns(part, /[a-z](?=[A-Z])/g) / 2 >= 3),
    );
}

/** Such as R-2291 or job_17. */
export const isSerial = (token: string): boolean => /^[a-z]+[-_]?\d+$/i.test(token);

/** An id that turns into `undefined`, `ERROR` or 0 is broken, and not new. */
export function shareShape([before, after]: TokenPair): boolean {
  if (/^(?:-?0|-1|null|undefined|none|nan|error)$/i.test(after) || UUID.test(before) !== UUID.test(after)) return false;
  const withoutDigits = (token: string): string => token.replace(/\d+/g, '0');
  return (
    withoutDigits(before) === withoutDigits(after) ||
    (before.length >= 5 && Math.abs(before.length - after.length) <= 2)
  );
}

/** Binary contents may be text in base64, with a timestamp in it. */
function decoded(base64: string): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytesOfBinary(atob(base64)));
  } catch {
    return undefined;
  }
}

const MAX_DECODED_LENGTH = 1_000_000;

/** What a string or a number says. */
export function textOf(span: JsonSpan | undefined, pointer: string): string | undefined {
  if (span?.type === 'number') return span.raw;
  const text = span?.string;
  return text !== undefined && pointer.endsWith('/blob') && text.length < MAX_DECODED_LENGTH
    ? (decoded(text) ?? text)
    : text;
}

export type TokenPair = [before: string, after: string];

export interface Alignment {
  /** The tokens that stand in the same place and differ. */
  pairs: TokenPair[];
  /** Nothing else differs. */
  isComplete: boolean;
}

/** Undefined unless both sides are strings, or both numbers. */
export function align({ pointer, before, after }: JsonChange): Alignment | undefined {
  const [left, right] = [textOf(before, pointer), textOf(after, pointer)];
  if (left === undefined || right === undefined || before!.type !== after!.type) return undefined;
  const key = keyOf(pointer);
  const isOneWord = (text: string): boolean => /^\S+$/.test(text);
  if (before!.type === 'number' || ((isIdKey(key) || isOpaqueKey(key)) && isOneWord(left) && isOneWord(right)))
    return { pairs: [[left, right]], isComplete: true };

  const isComplete = left.replace(TOKEN, '\0') === right.replace(TOKEN, '\0');
  // Where the wording changed too, the ids in it can still be matched, and carried on.
  const [ours, theirs] = [left, right].map((text) =>
    (text.match(TOKEN) ?? []).filter((token) => isComplete || /\d/.test(token)),
  );
  const pairs = ours!.length === theirs!.length ? ours!.map((token, index): TokenPair => [token, theirs![index]!]) : [];
  return { pairs: pairs.filter(([one, other]) => one !== other), isComplete };
}
