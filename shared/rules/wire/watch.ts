/** What the watchers of a connection share. */
import { oneLine } from '../../format.ts';
import { asObject, asString, isObject, type JsonObject } from '../../json/value.ts';
import { MODERN_REVISION } from '../../protocol/revisions.ts';
import type { Observer, Seen } from '../rule.ts';

/** Forgets its oldest entries when it is full, so a capture of any length fits in memory. */
export class RecentMap<Key, Value> extends Map<Key, Value> {
  hasForgotten: boolean = false;
  private readonly capacity: number;

  constructor(capacity: number) {
    super();
    this.capacity = capacity;
  }

  override set(key: Key, value: Value): this {
    if (this.size >= this.capacity && !this.has(key)) {
      // Half at a time: finding a Map's first key is slow after many single deletions.
      for (const oldest of [...this.keys()].slice(0, Math.ceil(this.capacity / 2))) this.delete(oldest);
      this.hasForgotten = true;
    }
    return super.set(key, value);
  }
}

const MAX_CONNECTIONS = 32;

/** Starts the observers afresh for each connection, as ids, tokens and capabilities end with it. */
export function perConnection(observers: Observer[]): Observer {
  return (watching) => {
    const connections = new RecentMap<unknown, ((seen: Seen) => void)[]>(MAX_CONNECTIONS);
    return (seen) => {
      const { conn, kind } = seen.record;
      if (kind === 'stderr' || kind === 'noise') return;
      if (!connections.has(conn))
        connections.set(
          conn,
          observers.map((observer) => observer(watching)),
        );
      for (const see of connections.get(conn)!) see(seen);
    };
  };
}

export const isModern = ({ revision }: Seen): boolean => revision === MODERN_REVISION;

/** Revisions are dates, so they sort as text. An unknown one is taken to be recent. */
export const isBefore = (revision: string | undefined, other: string): boolean =>
  revision !== undefined && revision < other;

export const isRequest = (message: JsonObject): boolean =>
  typeof message.method === 'string' && message.id !== undefined && message.id !== null;

export const metaOf = (request: JsonObject): JsonObject => asObject(asObject(request.params)._meta);

export interface Answer {
  method: string;
  params: JsonObject;
  result: JsonObject;
}

/** Undefined unless the record is the server's result for a known request. */
export function answerOf({ record, message, request }: Seen): Answer | undefined {
  if (record.from !== 'server' || !request || !isObject(message?.result)) return undefined;
  return { method: asString(request.method) ?? '', params: asObject(request.params), result: message.result };
}

/** Undefined when the value is missing, or nested too deeply to write. */
export function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

/** A peer's value, short enough for a message. */
export const quote = (value: unknown): string => oneLine(jsonOf(value) ?? 'nothing', 60);

/** A short stand-in for text of any length, for remembering that it was seen. */
export function fingerprint(text: string): string {
  if (text.length <= 64) return text;
  let [first, second] = [0x811c9dc5, 0];
  for (let index = 0; index < text.length; index++) {
    first = Math.imul(first ^ text.charCodeAt(index), 0x01000193);
    second = (Math.imul(second, 31) + text.charCodeAt(index)) | 0;
  }
  return `#${text.length}:${first}:${second}`;
}
