import { JsonSpan } from '../json/span.ts';
import { membersOf, objectOf } from '../json/write.ts';

/**
 * Sets the member at a path, or with no value removes it. A value that is replaced leaves the text around it as it was.
 * What is not an object is left alone, since a broken answer is served as it was recorded.
 */
export function withValue(json: string, [key, ...rest]: readonly string[], value: string | undefined): string {
  const object = JsonSpan.of(json);
  const old = object.get(key!);
  if (object.type !== 'object' || (!old && value === undefined)) return json;
  const text = rest.length > 0 ? withValue(old?.raw ?? '{}', rest, value) : value;
  if (text === undefined) return objectOf(membersOf(json).filter(([name]) => name !== key));
  return old ? json.slice(0, old.start) + text + json.slice(old.end) : objectOf([...membersOf(json), [key!, text]]);
}

/** Removes one key of an object's `_meta`, and `_meta` too if that was all it held. */
export function withoutMeta(json: string, key: string): string {
  const meta = JsonSpan.of(json).get('_meta');
  if (!meta?.get(key)) return json;
  return withValue(json, meta.members.length === 1 ? ['_meta'] : ['_meta', key], undefined);
}

/** Passes one member of an object through a function, if it is there. */
export function withChanged(json: string, key: string, change: (value: string) => string): string {
  const old = JsonSpan.of(json).get(key);
  return old ? withValue(json, [key], change(old.raw)) : json;
}

/** A message of JSON-RPC from its members' JSON text. */
export const envelope = (members: Record<string, string | undefined>): string =>
  objectOf(Object.entries({ jsonrpc: '"2.0"', ...members }).flatMap(([key, json]) => (json ? [[key, json]] : [])));
