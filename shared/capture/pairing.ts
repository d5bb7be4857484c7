/** What is still open on one connection of a capture. */
import type { CaptureRecord, Side } from './record.ts';

export type Key = string | number;

export interface OpenRequest {
  row: number;
  progressKey?: Key;
  progressRow: number;
}

export interface Exchange {
  row: number;
  /** The key of the request that it carries. */
  requestKey?: Key;
  /** A refusal is an answer too, as for a stream that a server need not offer. */
  isOptional?: boolean;
}

/** Requests are paired by connection, direction, and the id's type and value. */
export class Connection {
  readonly open = new Map<Key, OpenRequest[]>();
  readonly byProgressToken = new Map<Key, OpenRequest>();
  /** The client's requests that the server is still working on. */
  readonly working = new Set<number>();
  readonly exchanges = new Map<number | undefined, Exchange>();
  isModern = false;
  /** The row that holds what the server wrote to stderr about the probe. */
  complaint?: number;

  constructor(readonly number: number) {}
}

/** A record, or one message of it, that has its entry and is yet to get its row. */
export interface Arrival {
  record: CaptureRecord;
  entry: number;
  size: number;
  connection: Connection;
}

export const opposite = (side: Side): Side => (side === 'client' ? 'server' : 'client');

/** Most ids are small integers, and a number is a much quicker key than a new string. It is never zero. */
function keyOfNumber(sender: Side, id: unknown): number | undefined {
  return typeof id === 'number' && (id & 0xfffffff) === id && sender !== 'tapline'
    ? 2 * id + (sender === 'client' ? 1 : 2)
    : undefined;
}

/** Takes an id as JSON text. */
export const keyOf = (sender: Side, id: string | undefined): Key =>
  keyOfNumber(sender, Number(id || NaN)) ?? sender[0]! + id;

export const keyOfValue = (sender: Side, id: unknown): Key =>
  keyOfNumber(sender, id) ?? keyOf(sender, JSON.stringify(id));
