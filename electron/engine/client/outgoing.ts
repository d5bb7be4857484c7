/** Writes Tapline's own messages as text, so that the params stay as they were given. */
import { type Member, membersOf, objectOf } from '../../../shared/json/write.ts';

/** What the params have in their own `_meta` wins. */
export function withMeta(params: string | undefined, meta: Member[]): string | undefined {
  if (meta.length === 0 || (params && !params.startsWith('{'))) return params;
  const members = membersOf(params ?? '{}');
  const own = members.findLastIndex(([key]) => key === '_meta');
  if (own < 0) return objectOf([...members, ['_meta', objectOf(meta)]]);
  if (!members[own]![1].startsWith('{')) return params;
  const given = membersOf(members[own]![1]);
  const added = meta.filter(([key]) => !given.some(([name]) => name === key));
  return objectOf(members.with(own, ['_meta', objectOf([...given, ...added])]));
}

export function frameOf(id: string | undefined, method: string, params: string | undefined): string {
  return `{"jsonrpc":"2.0",${id ? `"id":${id},` : ''}"method":${JSON.stringify(method)}${params ? `,"params":${params}` : ''}}`;
}
