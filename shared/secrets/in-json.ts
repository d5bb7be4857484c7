/** Finds secrets in JSON, string by string, so that it stays valid and all else keeps its spelling. */
import { tryParse } from '../json/value.ts';
import { tokensOf } from '../json/write.ts';
import { concealNamed, isPlaceName, type Keep, kindOfName } from './credentials.ts';
import { concealInText, SUSPECT } from './in-text.ts';

export interface Concealer {
  keep: Keep;
  /** For the text in a blob, where a search of the frame does not reach. */
  decoded(text: string): string;
}

interface Level {
  isArray: boolean;
  /** The member that is being read; in an array, the member that the array is. */
  key: string;
  /** A name that stood as a value: `{"name": "API_KEY", "value": …}`, or `["--token", …]`. */
  named?: string;
}

/** JSON in a string doubles its escapes at each level, so real data stops well short of this. */
const MAX_LEVELS = 8;
const MAX_BLOB_LENGTH = 4_000_000;
/** What hides a secret from a plain search: a blob, or an escaped letter. */
const HIDING = /"blob\\*"|\\u00[2-7]/;

export const isJson = (text: string): boolean => tryParse(text.replace(/^\ufeff/, '')) !== undefined;

const isJsonText = (text: string): boolean => /^\s*[{[]/.test(text) && tryParse(text) !== undefined;

function concealInBlob(blob: string, { decoded }: Concealer): string {
  if (blob.length > MAX_BLOB_LENGTH || blob.length % 4 > 0 || !/^[A-Za-z\d+/]+={0,2}$/.test(blob)) return blob;
  const text = atob(blob);
  const masked = text.includes('\0') ? text : decoded(text);
  return masked === text ? blob : btoa(masked);
}

function concealValue(value: string, { key, named, isArray }: Level, concealer: Concealer, depth: number): string {
  if (isPlaceName(key)) return value;
  if (key === 'blob') return concealInBlob(value, concealer);
  const name = named !== undefined && (isArray || key === 'value') ? named : key;
  // A list under such a name is mostly one of names, as in `dependentRequired`.
  const kind = isArray && name === key && !/[\d ]/.test(value) ? undefined : kindOfName(name);
  const whole = kind && !isJsonText(value) ? concealNamed(kind, name, value, concealer.keep) : value;
  return whole === value ? concealIn(value, concealer, depth + 1) : whole;
}

function concealInJson(json: string, concealer: Concealer, depth: number): string {
  const levels: Level[] = [{ isArray: true, key: '' }];
  let output = '';
  let copied = 0;
  let previous = '';
  for (const [token, start] of tokensOf(json)) {
    const level = levels.at(-1)!;
    const isKey = !level.isArray && previous !== ':';
    previous = token;
    if (token === '{' || token === '[') levels.push({ isArray: token === '[', key: level.key });
    else if (token === '}' || token === ']') levels.pop();
    if (!token.startsWith('"') && !(/^\d{4}/.test(token) && kindOfName(level.key) === 'password')) continue;
    const value = token.startsWith('"') ? (JSON.parse(token) as string) : token;
    const masked = isKey ? concealInText(value, concealer.keep) : concealValue(value, level, concealer, depth);
    if (isKey) level.key = value;
    else if (level.isArray) level.named = /^--([\w-]+)$/.exec(value)?.[1];
    else if (level.key === 'name' || level.key === 'key') level.named = value;
    if (masked === value) continue;
    output += json.slice(copied, start) + JSON.stringify(masked);
    copied = start + token.length;
  }
  return output + json.slice(copied);
}

/** Takes JSON or any other text. */
export function concealIn(text: string, concealer: Concealer, depth: number = 0): string {
  if (!SUSPECT.test(text) && !HIDING.test(text)) return text;
  const isStructured = depth === 0 ? isJson(text) : depth < MAX_LEVELS && isJsonText(text);
  return isStructured ? concealInJson(text, concealer, depth) : concealInText(text, concealer.keep);
}
