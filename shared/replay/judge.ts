/** Sorts the changes between two results into real ones, and those that any second run would have. */
import { type JsonChange, jsonChanges } from '../compare/json-changes.ts';
import type { JsonSpan } from '../json/span.ts';
import { type Aside, type Change, excerptsOf } from './changes.ts';
import { type Minted, refersTo, topicOf } from './minted.ts';
import { type CallTimes, followsClock, momentOf } from './moments.ts';
import {
  align,
  isDigestKey,
  isIdKey,
  isOpaqueKey,
  isPerCallKey,
  isSerial,
  keyOf,
  looksRandom,
  textOf,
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
  /** What the same call gave when it was made once more. */
  again?: JsonSpan;
  minted: Minted;
  usesOf(value: string): Use[];
  /** Whether an earlier result of the recording had this id. */
  wasSeen(value: string): boolean;
}

export interface Judgement {
  changes: Change[];
  /** Asking again would tell whether some of the changes are real. */
  isDoubtful: boolean;
  /** Teaches `minted` the values to carry into later requests. */
  learn(): void;
}

/** Of each kind, for one call. */
const MAX_CHANGES = 10_000;
const READS = /^(?:get|list|read|search|find|fetch|lookup|query|show|describe)$/;
const CREATES =
  /^(?:create|add|new|open|start|begin|insert|issue|make|register|submit|post|send|upload|generate|mint|place|book)$/;

/** A count may happen to go from 1 to 2 just as an id does. */
const isQuantity = ({ pointer, before }: JsonChange): boolean => before?.type === 'number' && !isIdKey(keyOf(pointer));

class Judge {
  isDoubtful = false;
  /** For each pointer, the tokens that the second answer had otherwise. */
  private readonly varying = new Map<string, Set<string>>();

  constructor(private readonly given: Case) {
    for (const change of given.again ? jsonChanges(given.after, given.again) : [])
      this.varying.set(change.pointer, new Set(align(change)?.pairs.map(([token]) => token)));
  }

  reasonFor(pair: TokenPair, change: JsonChange, about: Set<string>): Aside | undefined {
    const { minted, past, now, isReadOnly } = this.given;
    const { pointer } = change;
    const key = keyOf(pointer);
    if (!isQuantity(change) && minted.has(...pair)) return 'carried';
    const [before, after] = pair.map(momentOf);
    if (before && after)
      return followsClock(before, after, past, now) || this.varies(pair, pointer) ? 'time' : undefined;
    if (isOpaqueKey(key)) return 'id';
    const isRandom = pair.some(looksRandom) && Math.abs(pair[0].length - pair[1].length) <= 2;
    const isHandle = (): boolean =>
      this.given
        .usesOf(pair[0])
        .some(
          (use) =>
            use.isLater &&
            (isRandom || isSerial(pair[0]) || (isIdKey(use.key) && refersTo(use.key, use.tool, { key, about }))),
        );
    if (!isRandom && !isIdKey(key) && !pair.every(isSerial) && !isHandle()) return undefined;
    if (!isReadOnly) return this.seemsMinted(pair, key, isRandom, isHandle()) ? 'id' : undefined;
    return this.varies(pair, pointer) || (!this.given.again && isPerCallKey(key)) ? 'id' : undefined;
  }

  private varies([, token]: TokenPair, pointer: string): boolean {
    if (!this.given.again) this.isDoubtful ||= this.given.isReadOnly;
    return this.varying.get(pointer)?.has(token) ?? false;
  }

  /** A call that may write cannot be made twice, so this goes by where the id came from and what became of it. */
  private seemsMinted([token]: TokenPair, key: string, isRandom: boolean, isHandle: boolean): boolean {
    const { subject, usesOf, wasSeen } = this.given;
    const wasGiven = usesOf(token).some((use) => !use.isLater && (isRandom || isSerial(token) || use.key === key));
    if (isDigestKey(key) || wasGiven || wasSeen(token)) return false;
    const verbs = wordsOf(subject);
    if (isPerCallKey(key)) return true;
    const creates = verbs.some((word) => CREATES.test(word));
    if (!creates && verbs.some((word) => READS.test(word))) return false;
    const owner = wordsOf(key).slice(0, -1);
    return isRandom || isHandle || (creates && owner.every((word) => verbs.includes(word)));
  }
}

function changeOf({ pointer, before, after }: JsonChange, aside: Aside | undefined): Change {
  const shown = (span: JsonSpan | undefined): string | undefined =>
    span?.type === 'string' ? JSON.stringify(textOf(span, pointer)) : span?.raw;
  return { pointer, ...excerptsOf(shown(before), shown(after)), aside };
}

/** A result's text often repeats its structuredContent, and that is still one change. */
function withoutTwins(changes: Change[]): Change[] {
  const keyFor = ({ before, after }: Change, path: string): string => JSON.stringify([path, before, after]);
  const structured = new Map(
    changes.flatMap((change) => {
      const path = /^\/structuredContent(.*)/s.exec(change.pointer)?.[1];
      // Servers wrap a value that is no object.
      return path === undefined
        ? []
        : [path, path.replace(/^\/result\b/, '')].map((one) => [keyFor(change, one), change] as const);
    }),
  );
  return changes.filter((change) => {
    const path = /^\/content\/\d+\/text(.*)/s.exec(change.pointer)?.[1];
    const twin = path === undefined ? undefined : structured.get(keyFor(change, path));
    if (!twin || twin.aside !== change.aside) return true;
    twin.twin = change.pointer;
    return false;
  });
}

export function judge(given: Case): Judgement {
  const sorter = new Judge(given);
  const lessons: Parameters<Minted['add']>[] = [];
  const real: Change[] = [];
  const aside: Change[] = [];
  /** An id that is known to be fresh in one place is fresh wherever the result repeats it. */
  const fresh = new Map<string, Aside>();
  const found = Array.from(jsonChanges(given.before, given.after), (change) => {
    const alignment = align(change);
    const key = keyOf(change.pointer);
    const about = topicOf(
      given.subject,
      change.pointer,
      alignment?.pairs.length ? change.before!.raw.slice(0, 300) : '',
    );
    const own = (alignment?.pairs ?? []).map((pair) => {
      const reason = sorter.reasonFor(pair, change, about);
      if (reason) fresh.set(pair.join('\0'), reason);
      if (reason && reason !== 'carried') lessons.push([pair[0], { after: pair[1], key, about }]);
      return reason;
    });
    return { change, alignment, own };
  });
  for (const { change, alignment, own } of found) {
    const reasons = (alignment?.isComplete ? alignment.pairs : []).map(
      (pair, index) => own[index] ?? (isQuantity(change) ? undefined : fresh.get(pair.join('\0'))),
    );
    const reason = reasons.every(Boolean) ? reasons[0] : undefined;
    const list = reason ? aside : real;
    if (list.length < MAX_CHANGES) list.push(changeOf(change, reason));
    else if (!reason && list.length === MAX_CHANGES) list.push({ pointer: '', after: '"… and more changes"' });
  }
  return {
    changes: withoutTwins([...real, ...aside]),
    isDoubtful: sorter.isDoubtful,
    learn: () => lessons.forEach((lesson) => given.minted.add(...lesson)),
  };
}
