/** The calls that a probe makes to one tool: each place with each variant, then pairs, then seeded mixes. */
import { JsonSpan } from '../json/span.ts';
import type { Member } from '../json/write.ts';
import { defuserOf } from './harmless.ts';
import { type Place, placesOf, withValue } from './places.ts';
import { type Kind, variantsOf } from './variants.ts';
import { leastWaits } from './waits.ts';

export interface Case {
  /** JSON text. */
  args: string;
  /** How it differs from the plainest call. */
  changes: { pointer: string; kind: Kind }[];
}

export interface CasePage {
  cases: Case[];
  /** How many there are in all, and how many of them come before the mixes. */
  total: number;
  systematic: number;
  waits: Member[];
}

interface Change {
  place: Place;
  kind: Kind;
  json: string | undefined;
}

const MAX_PAIRS = 200;
const MAX_MIXED_LENGTH = 1000;
const PAGE = { cases: 50, length: 100_000 };

/** A linear congruential generator, of which only the high bits are used. */
function pickerOf(seed: number): <T>(list: T[]) => T {
  let state = Math.imul(seed ^ (seed >>> 15), 0x85ebca6b);
  return (list) =>
    list[Math.floor(((state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32) * list.length)]!;
}

/** The first of each list, then the second of each, so that a small budget still reaches every place. */
function inTurns<T>(lists: T[][]): T[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, rank) => lists.flatMap((list) => list.slice(rank, rank + 1))).flat();
}

const isChoice = ({ kind }: Change): boolean => kind.startsWith('choice');
const isEdge = ({ kind }: Change): boolean => kind === 'empty' || kind === 'negative';

/** A choice often selects the code that another argument breaks, as "divide" does for 0. */
function pairsOf(singles: Change[]): Change[][] {
  const partners = singles
    .filter((change) => change.place.parent && (isEdge(change) || isChoice(change)))
    .slice(0, MAX_PAIRS);
  const choices = singles.filter(isChoice).slice(0, MAX_PAIRS);
  return inTurns(
    choices.map((choice) => partners.filter(({ place }) => place !== choice.place).map((one) => [choice, one])),
  ).slice(0, MAX_PAIRS);
}

function mixesOf(lists: Change[][], seed: number, count: number): Change[][] {
  const pick = pickerOf(seed);
  const small = lists
    .map((list) => list.filter(({ kind, json = '' }) => kind !== 'surrogate' && json.length <= MAX_MIXED_LENGTH))
    .filter(({ length }) => length > 0);
  // A call with a wrong type is mostly refused before anything else in it is read.
  const change = (list: Change[]): Change =>
    [pick(list), pick(list)].find(({ kind }) => kind !== 'wrong type') ?? pick(list);
  return Array.from({ length: small.length > 1 ? count : 0 }, () =>
    [...new Set(Array.from({ length: pick([2, 3, 4]) }, () => pick(small)))]
      .map(change)
      .toSorted((a, b) => a.place.depth - b.place.depth),
  );
}

/** The cases from number `from` on, as many as are cheap to pass between threads. */
export function casesOf(schemaJson: string, seed: number, mixes: number, from: number): CasePage {
  const schema = JsonSpan.of(schemaJson);
  const places = placesOf(schema);
  const defuse = defuserOf(schema);
  const lists = places.map((place) =>
    variantsOf(place.shape, place.plain, place.depth).map(([kind, json]): Change => ({
      place,
      kind,
      json: kind.startsWith('choice') ? defuse(json!, place.name) : json,
    })),
  );
  const singles = inTurns(lists);
  const filled = lists.flatMap(([plain]) => (plain!.place.depth === 1 ? plain! : []));
  const systematic = [...singles.map((change) => [change]), filled, ...pairsOf(singles)];
  const all = [...systematic, ...mixesOf(lists, seed, mixes)];
  const cases: Case[] = [];
  let length = 0;
  for (const changes of all.slice(from, from + PAGE.cases)) {
    const args = changes.reduce((json, change) => withValue(json, change.place, change.json), places[0]!.plain);
    cases.push({ args, changes: changes.map(({ place: { pointer }, kind }) => ({ pointer, kind })) });
    if ((length += args.length) > PAGE.length) break;
  }
  return { cases, total: all.length, systematic: systematic.length, waits: leastWaits(schema) };
}
