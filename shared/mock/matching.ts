/** When two requests are the same one. */
import { canonical } from '../json/canonical.ts';
import { JsonSpan } from '../json/span.ts';
import { type Member, objectOf, tokensOf } from '../json/write.ts';
import { labelsIn, placeholderOf } from '../secrets/masker.ts';

/** These say who asks and how far the call has come, and not what is asked. */
const SET_ASIDE = new Set(['_meta', 'inputResponses', 'requestState']);

/** One text for all params that ask the same. */
export function normalise(params: JsonSpan | undefined): string {
  if (params && params.type !== 'object') return canonical(params);
  const members = new Map(params?.members.map((member) => [member.key!, member]));
  return objectOf(
    [...members.keys()].toSorted().flatMap((key): Member[] => {
      if (SET_ASIDE.has(key)) return [];
      // How long a task is to be kept does not change its result.
      const json = key === 'task' && members.get(key)!.type === 'object' ? '{}' : canonical(members.get(key)!);
      return key === 'arguments' && json === '{}' ? [] : [[key, json]];
    }),
  );
}

export const isMasked = (text: string): boolean => labelsIn(text).length > 0;

export const tokensIn = (json: string): string[] => Array.from(tokensOf(json), ([token]) => token);

/** Whether the text is the recorded one, with anything in the place of each placeholder. */
export function fitsText(recorded: string, text: string): boolean {
  const marked = labelsIn(recorded).reduce((rest, label) => rest.replace(placeholderOf(label), '\0'), recorded);
  const [first, ...middle] = marked.split('\0');
  const last = middle.pop();
  if (last === undefined) return recorded === text;
  if (!text.startsWith(first!)) return false;
  let at = first!.length;
  for (const part of middle) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** For two normalised texts. A placeholder stands for part of one value, and a masked number was recorded as a string. */
export function fits(recorded: string, sent: string): boolean {
  if (!isMasked(recorded)) return recorded === sent;
  const [wanted, given] = [tokensIn(recorded), tokensIn(sent)];
  const fitsToken = (token: string, other: string): boolean =>
    token === other || fitsText(token, JsonSpan.of(other).type === 'number' ? `"${other}"` : other);
  return wanted.length === given.length && wanted.every((token, index) => fitsToken(token, given[index]!));
}
