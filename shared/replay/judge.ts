/** Sorts the changes between two results into real ones, and those that any second run would have. */
import { type JsonChange, jsonChanges } from '../compare/json-changes.ts';
import type { JsonSpan } from '../json/span.ts';
import { type Aside, type Change, excerptsOf } from './changes.ts';
import { type Case, Freshness, isQuantity, secondThoughts } from './freshness.ts';
import { type Origin, topicOf } from './minted.ts';
import { align, type Alignment, isIdKey, keyOf, looksRandom, shareShape, textOf, type TokenPair } from './tokens.ts';

export interface Judgement {
  changes: Change[];
  /** Asking again would tell whether some of the changes are real. */
  isDoubtful: boolean;
  /** Teaches `minted` the values to carry into later requests, and returns the recording's own. */
  learn(): Set<string>;
}

interface Found extends JsonChange, Alignment {
  origin: Origin;
  /** For each pair. */
  reasons: (Aside | undefined)[];
}

/** Of each kind, for one call. */
const MAX_CHANGES = 10_000;

const asideOf = ({ isComplete, reasons }: Found): Aside | undefined =>
  isComplete && reasons.every(Boolean) ? reasons[0] : undefined;

function changeOf(found: Found): Change {
  const { pointer, pairs, reasons, isComplete } = found;
  const [before, after] = [found.before, found.after].map((span: JsonSpan | undefined) =>
    span?.type === 'string' ? JSON.stringify(textOf(span, pointer)) : span?.raw,
  );
  const aside = asideOf(found);
  const words =
    !aside && isComplete && reasons.some(Boolean)
      ? pairs
          .filter((_, index) => !reasons[index])
          .flat()
          .slice(0, 20)
      : undefined;
  return { pointer, ...excerptsOf(before, after, words && before?.indexOf(words[0]!)), aside, words };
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

/** The item of an array that a pointer is in, other than a result's own blocks. */
const itemOf = (pointer: string): string | undefined =>
  /^.*\/\d+(?=\/|$)/s.exec(pointer.replace(/^\/(?:contents?|messages)\/(\d+)/, '/block$1'))?.[0];

function teach(given: Case, freshness: Freshness, found: Found[]): Set<string> {
  const mayBeHandle = ({ origin }: Found, pair: TokenPair): boolean =>
    pair.some(looksRandom) && shareShape(pair) && freshness.isHandle(pair[0], origin);
  const isCarried = (one: Found, index: number): boolean =>
    one.reasons[index] !== undefined || (given.isReadOnly && mayBeHandle(one, one.pairs[index]!));
  const hasOtherChange = (one: Found): boolean =>
    !one.isComplete || one.pairs.some((_, index) => !isCarried(one, index));
  // Where more than its ids changed, an item may be another thing in the same place.
  const unsure = new Set(found.filter(hasOtherChange).flatMap(({ pointer }) => itemOf(pointer) ?? []));
  const earlier = secondThoughts(given.before, given.beforeAgain);
  const learned = new Set<string>();
  for (const one of found) {
    const { pointer, pairs, origin } = one;
    const indexes = [...pairs.keys()].filter((index) => isCarried(one, index));
    const ids = indexes.filter((index) => one.reasons[index] !== 'time');
    if (unsure.has(itemOf(pointer)!) || (hasOtherChange(one) && ids.length > 1 && !isIdKey(origin.key))) continue;
    for (const [index, [before, after]] of indexes.map((at) => [at, pairs[at]!] as const)) {
      learned.add(before);
      if (one.reasons[index] === 'carried') continue;
      // A second answer may have put an end to the first, in either run.
      const latest = freshness.varying.get(pointer)?.get(after) ?? after;
      for (const old of [before, earlier.get(pointer)?.get(before) ?? before])
        given.minted.add(old, { ...origin, after: latest });
    }
  }
  return learned;
}

export function judge(given: Case): Judgement {
  const freshness = new Freshness(given);
  /** An id that is known to be fresh in one place is fresh wherever the result repeats it. */
  const fresh = new Map<string, Aside>();
  const found = Array.from(jsonChanges(given.before, given.after), (change): Found => {
    const { pairs = [], isComplete = false } = align(change) ?? {};
    const origin = {
      key: keyOf(change.pointer),
      about: topicOf(...(pairs.length > 0 ? [given.subject, change.pointer, change.before!.raw.slice(0, 300)] : [])),
    };
    const reasons = pairs.map((pair) => freshness.reasonFor(pair, change, origin));
    reasons.forEach((reason, index) => reason && fresh.set(pairs[index]!.join('\0'), reason));
    return { ...change, pairs, isComplete, origin, reasons };
  });
  for (const one of found) {
    // Another kind of id may go from 5 to 6 as well.
    const isElsewhere = isQuantity(one) || (isIdKey(one.origin.key) && one.pairs.some(([token]) => token.length < 6));
    if (!isElsewhere)
      one.reasons = one.reasons.map((reason, index) => reason ?? fresh.get(one.pairs[index]!.join('\0')));
  }
  const [real, aside] = [found.filter((one) => !asideOf(one)), found.filter(asideOf)];
  const more = real.length > MAX_CHANGES ? [{ pointer: '', after: '"… and more changes"' }] : [];
  return {
    changes: withoutTwins([
      ...real.slice(0, MAX_CHANGES).map(changeOf),
      ...more,
      ...aside.slice(0, MAX_CHANGES).map(changeOf),
    ]),
    isDoubtful: freshness.isDoubtful,
    learn: () => teach(given, freshness, found),
  };
}
