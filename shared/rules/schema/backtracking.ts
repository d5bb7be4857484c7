/**
 * Finds patterns that backtrack exponentially, without running them. That happens when a loop can read the same text
 * along two routes, because each further turn doubles the routes. Nesting alone is harmless, as in `(\w+\.)+`.
 * A long row of loops that can each take the other's text, as in `(.*,){20}`, is polynomial, and as bad in practice.
 */
import { type Characters, PatternReader, type Term } from './pattern-syntax.ts';

/** A place in the pattern that reads one character. A place is in `next` once for each route to it. */
interface Place {
  id: number;
  characters: Characters;
  next: Place[];
}

interface Fragment {
  first: Place[];
  last: Place[];
  canBeEmpty: boolean;
}

const EMPTY: Fragment = { first: [], last: [], canBeEmpty: true };
/** A count that can vary by more than this is as bad as a loop. */
const MOST_COPIES = 16;
const MOST_STEPS = 100_000;
/** With this many loops in a row, a hundred characters can be shared out in millions of ways. */
const HARMFUL_DEGREE = 5;

const overlap = (one: Place, other: Place): boolean =>
  one.characters.some(([from, to]) => other.characters.some(([start, end]) => from <= end && start <= to));

const overlapAll = (one: Place, other: Place, third: Place): boolean =>
  one.characters.some(([a, b]) =>
    other.characters.some(([c, d]) => third.characters.some(([e, f]) => Math.max(a, c, e) <= Math.min(b, d, f))),
  );

class Automaton {
  isAmbiguous = false;
  private readonly places: Place[] = [];
  /** The unbounded ones that are inside no other. */
  private readonly loops: Set<Place>[] = [];
  private steps = 0;

  build(term: Term): Fragment {
    if (this.isAmbiguous || !this.spend(1)) return EMPTY;
    switch (term.kind) {
      case 'characters': {
        const place = { id: this.places.length, characters: term.characters, next: [] };
        this.places.push(place);
        return { first: [place], last: [place], canBeEmpty: false };
      }
      case 'lookaround':
        this.build(term.term);
        return EMPTY;
      case 'sequence':
        return term.terms.reduce((sofar, next) => this.join(sofar, this.build(next)), EMPTY);
      case 'choice': {
        const choices = term.terms.map((choice) => this.build(choice));
        return {
          first: choices.flatMap(({ first }) => first),
          last: choices.flatMap(({ last }) => last),
          canBeEmpty: choices.some(({ canBeEmpty }) => canBeEmpty),
        };
      }
      case 'repeat':
        return this.repeat(term.term, term.min, term.max);
    }
  }

  private spend(steps: number): boolean {
    return (this.steps += steps) <= MOST_STEPS;
  }

  private link(from: Place[], to: Place[]): void {
    if (this.spend(from.length * to.length)) for (const place of from) place.next = place.next.concat(to);
  }

  private join(head: Fragment, tail: Fragment): Fragment {
    this.link(head.last, tail.first);
    if (this.steps > MOST_STEPS) return EMPTY;
    return {
      first: head.canBeEmpty ? [...head.first, ...tail.first] : head.first,
      last: tail.canBeEmpty ? [...head.last, ...tail.last] : tail.last,
      canBeEmpty: head.canBeEmpty && tail.canBeEmpty,
    };
  }

  private repeat(term: Term, min: number, max: number): Fragment {
    const isLoop = max - min > MOST_COPIES;
    let tail = EMPTY;
    if (isLoop) {
      const [start, earlierLoops] = [this.places.length, this.loops.length];
      const body = this.build(term);
      this.link(body.last, body.first);
      this.isAmbiguous ||= this.hasTwoRoutes(this.places.slice(start));
      this.loops.length = earlierLoops;
      if (max === Infinity) this.loops.push(new Set(this.places.slice(start)));
      tail = { ...body, canBeEmpty: body.canBeEmpty || min === 0 };
    } else
      for (let copy = 0; copy < max - min; copy++) tail = { ...this.join(this.build(term), tail), canBeEmpty: true };
    const copies = Math.min(isLoop ? min - 1 : min, MOST_COPIES);
    for (let copy = 0; copy < copies; copy++) tail = this.join(this.build(term), tail);
    return tail;
  }

  hasLongRow(): boolean {
    if (this.loops.length < HARMFUL_DEGREE) return false;
    const startsRow = (from: Set<Place>, length: number): boolean =>
      length === 1 || this.loops.some((to) => from !== to && this.canHandOver(from, to) && startsRow(to, length - 1));
    return this.loops.some((loop) => this.spend(1) && startsRow(loop, HARMFUL_DEGREE));
  }

  private canHandOver(from: Set<Place>, to: Set<Place>): boolean {
    for (const start of from)
      for (const end of to) {
        if (!this.spend(1)) return false;
        if (overlap(start, end) && this.sharesText(start, end, from, to)) return true;
      }
    return false;
  }

  /** Follows three readers of one text: one goes round each loop, and one crosses from the first to the second. */
  private sharesText(start: Place, end: Place, from: Set<Place>, to: Set<Place>): boolean {
    const triples: [Place, Place, Place][] = [[start, start, end]];
    const seen = new Set<string>();
    for (const [first, crossing, second] of triples) {
      if (!this.spend(first.next.length + second.next.length)) return false;
      const others = second.next.filter((place) => to.has(place));
      for (const one of first.next.filter((place) => from.has(place)))
        for (const other of others)
          for (const next of crossing.next) {
            if (!this.spend(one.characters.length * other.characters.length * next.characters.length || 1))
              return false;
            if (!overlapAll(one, next, other)) continue;
            if (one === start && next === end && other === end) return true;
            if (seen.size < seen.add(`${one.id} ${next.id} ${other.id}`).size) triples.push([one, next, other]);
          }
    }
    return false;
  }

  /** Follows two readers of one text through the loop, to see whether they can part and meet again. */
  private hasTwoRoutes(loop: Place[]): boolean {
    if (loop.some(({ next }) => new Set(next).size < next.length)) return true;
    const pairs = loop.map((place): [Place, Place] => [place, place]);
    const seen = new Set<number>();
    for (const [left, right] of pairs)
      for (const one of left.next)
        for (const other of right.next) {
          if (!this.spend(one.characters.length * other.characters.length || 1)) return false;
          if (!overlap(one, other)) continue;
          if (one === other && left !== right) return true;
          const key = one.id * MOST_STEPS + other.id;
          if (one !== other && seen.size < seen.add(key).size) pairs.push([one, other]);
        }
    return false;
  }
}

/** False, too, for a pattern so large that the search gives up. */
export function isCatastrophic(pattern: string): boolean {
  if (!/\)[*+{]/.test(pattern) && pattern.split(/[*+{]/).length <= HARMFUL_DEGREE) return false;
  const automaton = new Automaton();
  automaton.build(new PatternReader(pattern).read());
  return automaton.isAmbiguous || automaton.hasLongRow();
}
