/** What the watchers of a connection share. */
import { oneLine } from '../../format.ts';
import { asObject, asString, isObject, type JsonObject } from '../../json/value.ts';
import { MODERN_REVISION } from '../../protocol/revisions.ts';
import { RecentMap } from '../../recent-map.ts';
import type { Observer, Seen } from '../rule.ts';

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
