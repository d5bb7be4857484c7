/** Questions about parsed JSON, and about the types that a schema gives it. */
import { clip } from '../../format.ts';
import { isObject, type JsonObject } from '../../json/value.ts';
import { TYPES } from '../../schema/types.ts';
import { maskSecrets } from '../../secrets/shapes.ts';

/** Levels of JSON. Nothing deeper is looked into, which bounds every recursion over a tool. */
export const MAX_DEPTH = 200;

export function isTooDeep(value: unknown, levelsLeft: number = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((child) => isTooDeep(child, levelsLeft - 1));
}

export function typeOf(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

/** Undefined when the schema names no type, or names one wrongly. */
export function declaredTypes({ type }: JsonObject): string[] | undefined {
  const types = Array.isArray(type) ? type : [type];
  return types.length > 0 && types.every((one) => TYPES.includes(one)) ? [...new Set<string>(types)] : undefined;
}

/** The same text for equal values, whatever the order of their keys. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? 'nothing';
  const members = Object.keys(value)
    .toSorted()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`);
  return `{${members.join(',')}}`;
}

/** Comes before quoting and clipping, either of which can spoil the shape of a secret. */
function masked(value: unknown): unknown {
  if (typeof value === 'string') return maskSecrets(value);
  if (Array.isArray(value)) return value.map(masked);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, held]) => [maskSecrets(key), masked(held)]));
}

export const show = (value: unknown): string => clip(canonical(masked(value)), 60);

const MOST_SHOWN = 5;

export function showAll(values: unknown[]): string {
  const rest = values.length > MOST_SHOWN ? ` and ${values.length - MOST_SHOWN} more` : '';
  return values.slice(0, MOST_SHOWN).map(show).join(', ') + rest;
}
