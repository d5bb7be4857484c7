/** Whether what a server sent repeats what a call gave it. */
import { tryParse } from '../../../shared/json/value.ts';
import { tokensOf } from '../../../shared/json/write.ts';

const MAX_TOKENS = 500;
const MAX_VALUE_LENGTH = 2000;
/** Anything shorter turns up in a sentence by chance. */
const MIN_TELLING_LENGTH = 3;
/** Their values are the protocol's own. */
const FIXED_MEMBERS = /^"(?:level|mode|type|role|progressToken|maxTokens)"$/;

/** The first strings and numbers of a JSON text, without the names of members. */
export function valuesIn(json: string = ''): string[] {
  const tokens: string[] = [];
  for (const [token] of tokensOf(json)) if (tokens.push(token) === MAX_TOKENS) break;
  const isValue = (token: string, at: number): boolean =>
    /^["\d-]/.test(token) && tokens[at + 1] !== ':' && !(tokens[at - 1] === ':' && FIXED_MEMBERS.test(tokens[at - 2]!));
  const texts = tokens.filter(isValue).map((token) => (token.startsWith('"') ? String(tryParse(token)) : token));
  return [...new Set(texts.map((text) => text.slice(0, MAX_VALUE_LENGTH)))].filter(Boolean);
}

const runsOn = (pair: string): boolean => /^(?:\p{L}{2}|\d{2})$/u.test(pair);

function mentions(text: string, value: string): boolean {
  const from = value.length < MIN_TELLING_LENGTH ? text.trimEnd().lastIndexOf(' ') + 1 : 0;
  for (let at = text.indexOf(value, from); at >= 0; at = text.indexOf(value, at + 1))
    if (![at, at + value.length].some((edge) => edge > 0 && runsOn(text.slice(edge - 1, edge + 1)))) return true;
  return false;
}

/** The length of all the values that stand whole in one of the texts. */
export const mentionedLength = (texts: string[], values: string[]): number =>
  values.reduce((sum, value) => sum + (texts.some((text) => mentions(text, value)) ? value.length : 0), 0);
