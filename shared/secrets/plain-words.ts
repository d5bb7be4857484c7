/** Tells ordinary words from generated keys, where masking a word would garble the traffic. */

const MAX_LENGTH = 32;
const DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/;
const WORD = /^(?:[A-Z]?[a-z]{1,16}|[A-Z]{1,16})$/;
const UNSPEAKABLE = /^[^aeiouy]+$|[^aeiouy]{6}/i;
const NAME_END = /\s*:/y;

/** Such as `description`, `inputSchema` or `created_at`. */
export function isPlainWord(text: string): boolean {
  if (text.length > MAX_LENGTH) return false;
  const words = text.replace(/^[_$]/, '').split(/[_-]|(?<=[a-z])(?=[A-Z])/);
  return words.length <= 4 && words.every((word) => WORD.test(word) && !UNSPEAKABLE.test(word));
}

/** A plain word, a date, or an identifier such as `user.id` or `build-cache-v2`. */
export function isOrdinaryValue(text: string): boolean {
  if (DATE.test(text)) return true;
  const parts = text.split(/[_.:/#-]/);
  const isOrdinary = (part: string): boolean =>
    /^(?:[a-z]{0,3}|v?\d{1,4})$/.test(part) || isPlainWord(part.replace(/\d{1,2}$/, ''));
  return text.length <= MAX_LENGTH && parts.length <= 5 && parts.every(isOrdinary) && parts.some(isPlainWord);
}

/** Whether this token of the JSON names a member with a plain word, which is its shape and no echo of a secret. */
export function isPlainMemberName(json: string, token: string, start: number): boolean {
  NAME_END.lastIndex = start + token.length;
  return NAME_END.test(json) && isPlainWord(token.slice(1, -1));
}

/** Unlike a word, a number or a sentence. */
export const looksGenerated = (value: string): boolean =>
  value.length >= 8 && !/\s/.test(value) && (value.length >= 20 || (/\d/.test(value) && /[a-z]/i.test(value)));
