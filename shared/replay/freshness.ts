/** Whether one token that changed is bound to change on every run. */
import { type JsonChange, jsonChanges } from '../compare/json-changes.ts';
import type { JsonSpan } from '../json/span.ts';
import type { Aside } from './changes.ts';
import { type Minted, type Origin, refersTo } from './minted.ts';
import { type CallTimes, followsClock, momentOf, wasRecent } from './moments.ts';
import {
  align,
  isDigestKey,
  isIdKey,
  isOpaqueKey,
  isPerCallKey,
  isSerial,
  keyOf,
  shareShape,
  looksRandom,
  type TokenPair,
  wordsOf,
} from './tokens.ts';

/** A request of the recording that has a value among its params. */
export interface Use {
  key: string;
  tool: string;
  isLater: boolean;
}

export interface Case {
  subject: string;
  before: JsonSpan;
  after: JsonSpan;
  past: CallTimes;
  now: CallTimes;
  isReadOnly: boolean;
  /** What the same call gave when it was made once more, in this run and in the recording. */
  again?: JsonSpan;
  beforeAgain?: JsonSpan;
  minted: Minted;
  usesOf(value: string): Use[];
  /** Whether an earlier result of the recording had this id. */
  wasSeen(value: string): boolean;
}

const READS = /^(?:get|list|read|search|find|fetch|lookup|query|show|describe)$/;
const CREATES =
  /^(?:create|add|new|open|start|begin|insert|issue|make|register|submit|post|send|upload|generate|mint|place|book)$/;

/** A count may happen to go from 1 to 2 just as an id does. */
export const isQuantity = ({ pointer, before }: JsonChange): boolean =>
  before?.type === 'number' && !isIdKey(keyOf(pointer));

/** For each pointer, the tokens that a second answer had otherwise, with what it had. */
export function secondThoughts(first: JsonSpan, second: JsonSpan | undefined): Map<string, Map<string, string>> {
  return new Map(
    Array.from(second ? jsonChanges(first, second) : [], (change) => [change.pointer, new Map(align(change)?.pairs)]),
  );
}

export class Freshness {
  /** Asking again would tell whether some of the changes are real. */
  isDoubtful = false;
  readonly varying: Map<string, Map<string, string>>;

  constructor(private readonly given: Case) {
    this.varying = secondThoughts(given.after, given.again);
  }

  reasonFor(pair: TokenPair, change: JsonChange, origin: Origin): Aside | undefined {
    const { minted, past, now, isReadOnly, again } = this.given;
    const { pointer } = change;
    const { key } = origin;
    if (!isQuantity(change) && minted.has(...pair)) return 'carried';
    const [before, after] = pair.map(momentOf);
    if (before && after && before.form !== after.form) return undefined;
    if (before && after && followsClock(before, after, past, now)) return 'time';
    // A server's clock may be wrong, but a birthday that turns into the present is a fault.
    if (before && after && !isIdKey(key))
      return wasRecent(before, past) && this.varies(pair, pointer) ? 'time' : undefined;
    if (isOpaqueKey(key) && pair[0] === (change.before!.string ?? change.before!.raw)) return 'id';
    if (!shareShape(pair)) return undefined;
    if (!pair.some(looksRandom) && !isIdKey(key) && !isSerial(pair[0]) && !this.isHandle(pair[0], origin))
      return undefined;
    if (!isReadOnly) return this.seemsMinted(pair, origin) ? 'id' : undefined;
    return this.varies(pair, pointer) || (!again && isPerCallKey(key)) ? 'id' : undefined;
  }

  /** Whether a later request sends it back. */
  isHandle(token: string, origin: Origin): boolean {
    return this.sentAs(token, origin).some(({ isLater }) => isLater);
  }

  private sentAs(token: string, origin: Origin): Use[] {
    const speaksForItself = looksRandom(token) || isSerial(token);
    return this.given
      .usesOf(token)
      .filter(({ key, tool }) => speaksForItself || (isIdKey(key) && refersTo(key, tool, origin)));
  }

  private varies([, token]: TokenPair, pointer: string): boolean {
    if (!this.given.again) this.isDoubtful ||= this.given.isReadOnly;
    return this.varying.get(pointer)?.has(token) ?? false;
  }

  /** A call that may write cannot be made twice, so this goes by where the id came from and what became of it. */
  private seemsMinted(pair: TokenPair, origin: Origin): boolean {
    const { subject, wasSeen } = this.given;
    const [token] = pair;
    const { key } = origin;
    if (isDigestKey(key) || this.sentAs(token, origin).some(({ isLater }) => !isLater) || wasSeen(token)) return false;
    if (isPerCallKey(key)) return true;
    const verbs = wordsOf(subject);
    const creates = verbs.some((word) => CREATES.test(word));
    if (!creates && verbs.some((word) => READS.test(word))) return false;
    // create_order mints an order_id, and no user_id.
    const isOwn = wordsOf(key)
      .slice(0, -1)
      .every((word) => verbs.includes(word));
    return pair.some(looksRandom) || (isOwn && (creates || this.isHandle(token, origin)));
  }
}
