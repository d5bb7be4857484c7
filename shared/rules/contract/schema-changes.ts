/** Walks two versions of a schema side by side, through their references. */
import type { SchemaNode } from '../../schema/walk.ts';
import { SchemaGraph } from '../schema/graph.ts';
import { canonical, show } from '../schema/values.ts';
import { compareKeywords, type Tell } from './keyword-changes.ts';
import { demandsMore, kindsTakenBy, refusesSome } from './proofs.ts';
import {
  alignConstants,
  asEnum,
  type Branch,
  branchesOf,
  isAboutWhole,
  isCovered,
  keeping,
  openTypes,
  pairBranches,
  unionKeywordOf,
  withKeyword,
} from './unions.ts';
import { childrenUnder, isClosed, kindOf, pointerTo, typesOf, type View, viewOf } from './view.ts';

const MOST_PAIRS = 20_000;
/** Beyond this many pairs of alternatives, nothing is proved about them. */
const MOST_RIVALS = 40_000;

/** Leaving one of these out is the same as giving it a schema that accepts anything. */
const OPEN_BY_DEFAULT = new Set([
  'items',
  'additionalItems',
  'additionalProperties',
  'unevaluatedItems',
  'unevaluatedProperties',
  'propertyNames',
]);

const OTHER_PROPERTIES = new Set(['additionalProperties', 'unevaluatedProperties']);

/**
 * `unproved` is in an alternative whose values another may take. `opaque` is under a keyword such as `not` or `if`,
 * where a narrower schema need not mean fewer values.
 */
type Certainty = 'sure' | 'unproved' | 'opaque';

interface Pair {
  before: View;
  after: View;
  certainty: Certainty;
  /** The keyword that holds them. */
  keyword?: string;
}

class Comparison {
  /** A queue, not recursion: references can nest without end. */
  private readonly pairs: Pair[] = [];
  private readonly seen: Record<Certainty, Map<SchemaNode | undefined, Set<SchemaNode | undefined>>> = {
    sure: new Map(),
    unproved: new Map(),
    opaque: new Map(),
  };
  private certainty: Certainty = 'sure';

  constructor(
    private readonly before: SchemaGraph,
    private readonly after: SchemaGraph,
    private readonly onChange: Tell,
  ) {}

  run(): void {
    const root = this.after.nodes[0]!;
    this.enqueue(this.before.nodes[0], root, root.pointer);
    let compared = 0;
    for (const { before, after, certainty, keyword } of this.pairs) {
      if (++compared > MOST_PAIRS)
        return this.onChange('unclassified', root.pointer, 'The schema changed, and is too large to compare in full.');
      this.certainty = certainty;
      this.compare(before, after, keyword);
    }
  }

  private readonly tell: Tell = (change, pointer, message, isUnproved) =>
    this.onChange(
      this.certainty === 'opaque' && change !== 'wording' ? 'unclassified' : change,
      pointer,
      message,
      isUnproved || this.certainty === 'unproved',
    );

  private doubtedIf(isDoubted: boolean): Certainty {
    return isDoubted && this.certainty === 'sure' ? 'unproved' : this.certainty;
  }

  private isNewPair(was: SchemaNode | undefined, is: SchemaNode | undefined, certainty: Certainty): boolean {
    const seen = this.seen[certainty];
    const partners = seen.get(was) ?? new Set();
    seen.set(was, partners);
    return partners.size < partners.add(is).size;
  }

  private enqueue(
    was: SchemaNode | undefined,
    is: SchemaNode | undefined,
    outer: string,
    certainty: Certainty = this.certainty,
  ): void {
    if (this.pairs.length > MOST_PAIRS || !this.isNewPair(was, is, certainty)) return;
    const keyword = (is ?? was)?.keyword;
    // A name is a string, whether or not its schema says so.
    const typed = (view: View): View =>
      keyword === 'propertyNames' && typesOf(view).includes('string') && !unionKeywordOf(view)
        ? withKeyword(view, 'type', 'string')
        : view;
    const before = typed(viewOf(was ? [was] : [], this.before, outer));
    const after = typed(viewOf(is ? [is] : [], this.after, is?.pointer ?? outer));
    this.pairs.push({ before, after, certainty, keyword });
  }

  private compare(before: View, after: View, holder: string = ''): void {
    if (before.isNever !== after.isNever && OTHER_PROPERTIES.has(holder))
      return after.isNever
        ? this.tell('narrowed', after.pointer, 'Properties other than those listed are now refused.')
        : this.tell('opened', after.pointer, 'Properties other than those listed are now allowed.');
    if (before.isNever || after.isNever) {
      if (!before.isNever) this.tell('narrowed', after.pointer, 'No value is allowed here any more.');
      if (!after.isNever) this.tell('widened', after.pointer, 'Values that were forbidden here are now allowed.');
      return;
    }
    const [was, is] = [unionKeywordOf(before), unionKeywordOf(after)];
    if (was && is) {
      if (was !== is) this.tell('unclassified', pointerTo(after, is), `The union was ${was}, and is now ${is}.`);
      this.comparePlain(
        keeping(before, (keyword) => keyword !== was),
        keeping(after, (keyword) => keyword !== is),
      );
      return this.compareUnions(before, after);
    }
    const [plainBefore, plainAfter] = [asEnum(before, this.before), asEnum(after, this.after)];
    if (plainBefore && plainAfter) return this.comparePlain(plainBefore, plainAfter);
    const union = was ?? is;
    if (Object.keys((was ? before : after).keywords).every((keyword) => keyword === union || isAboutWhole(keyword))) {
      this.comparePlain(keeping(before, isAboutWhole), keeping(after, isAboutWhole));
      return this.compareUnions(before, after);
    }
    const branches = was ? branchesOf(before, this.before) : branchesOf(after, this.after);
    const isStricter = branches.every(({ view }) => demandsMore(view, was ? after : before));
    this.tell(
      isStricter ? (was ? 'widened' : 'narrowed') : 'unclassified',
      pointerTo(after, union!),
      `${union} was ${was ? 'removed' : 'added'} beside other constraints.`,
    );
    this.comparePlain(
      keeping(before, (keyword) => keyword !== union),
      keeping(after, (keyword) => keyword !== union),
    );
  }

  private compareUnions(before: View, after: View): void {
    const [was, is] = alignConstants(branchesOf(before, this.before), branchesOf(after, this.after));
    const { pairs, lost, gained } = pairBranches(was, is);
    const [wasOpen, isOpen] = [openTypes(was), openTypes(is)];
    const taken = ({ view }: Branch, rivals: Branch[], partner?: Branch): string[] =>
      was.length * is.length > MOST_RIVALS
        ? kindOf(view)
        : kindsTakenBy(
            rivals.filter((rival) => rival !== partner).map((rival) => rival.view),
            view,
          );
    const mayHaveMoved = (branch: Branch, rivals: Branch[]): boolean =>
      taken(branch, rivals).length === kindOf(branch.view).length;
    for (const [one, other] of pairs) {
      const certainty = this.doubtedIf(taken(one, is, other).length + taken(other, was, one).length > 0);
      if (one.node && other.node) this.enqueue(one.node, other.node, after.pointer, certainty);
      else {
        // The words about the whole were compared already, and a plain schema has no others.
        const [left, right] = [one, other].map(({ view }) => keeping(view, (keyword) => !isAboutWhole(keyword)));
        this.pairs.push({ before: left!, after: right!, certainty });
      }
    }
    // A union within a union may hold what seems to have come or gone.
    const isNested = [...lost, ...gained].some(({ view }) => unionKeywordOf(view));
    for (const branch of lost.filter((one) => !isCovered(one, isOpen)))
      this.tell(
        isNested ? 'unclassified' : 'narrowed',
        after.pointer,
        `An alternative of type ${typesOf(branch.view).join(' or ')} is gone.`,
        mayHaveMoved(branch, is),
      );
    for (const branch of gained.filter((one) => !isCovered(one, wasOpen)))
      this.tell(
        isNested ? 'unclassified' : 'widened',
        branch.node?.pointer ?? after.pointer,
        `An alternative of type ${typesOf(branch.view).join(' or ')} is new.`,
        mayHaveMoved(branch, was),
      );
  }

  private comparePlain(before: View, after: View): void {
    compareKeywords(before, after, this.tell);
    this.compareInOrder(before.clashing, after.clashing, 'allOf', after, true);
    this.compareIndirect(before, after);
    for (const keyword of new Set([...before.children.keys(), ...after.children.keys()])) {
      const [was, is] = [childrenUnder(before, keyword), childrenUnder(after, keyword)];
      const isTuple = Array.isArray(before.keywords[keyword]) || Array.isArray(after.keywords[keyword]);
      if (keyword === 'properties') this.compareProperties(before, after);
      else if (keyword === 'not' && was.length + is.length === 1) this.compareLoneNot(before, after);
      else if (OPEN_BY_DEFAULT.has(keyword) && !isTuple && was.length < 2 && is.length < 2)
        this.enqueue(was[0], is[0], after.pointer);
      else this.compareInOrder(was, is, keyword, after, keyword !== 'prefixItems' && keyword !== 'items');
    }
  }

  /** The keywords themselves are compared as values, which says nothing of the definitions that they lead to. */
  private compareIndirect(before: View, after: View): void {
    for (const [keyword, reach] of [
      ['$dynamicRef', 'dynamicTargetsOf'],
      ['dependencies', 'dependenciesOf'],
    ] as const) {
      const [was, is] = [before.holders.get(keyword), after.holders.get(keyword)];
      if (was && is && keyword in before.keywords && keyword in after.keywords)
        this.compareInOrder(this.before[reach](was), this.after[reach](is), keyword, after, true);
    }
  }

  private compareLoneNot(before: View, after: View): void {
    const isAdded = after.children.has('not');
    const [loose, strict, graph] = isAdded ? [before, after, this.after] : [after, before, this.before];
    const isProved = refusesSome(viewOf(childrenUnder(strict, 'not'), graph, strict.pointer), loose, strict);
    this.tell(
      isProved ? (isAdded ? 'narrowed' : 'widened') : 'unclassified',
      pointerTo(after, 'not'),
      `It ${isAdded ? 'now' : 'no longer'} refuses what matches ${show(strict.keywords.not)}.`,
    );
  }

  private compareInOrder(
    before: SchemaNode[],
    after: SchemaNode[],
    keyword: string,
    holder: View,
    isOpaque: boolean,
  ): void {
    const byName = (nodes: SchemaNode[]): SchemaNode[] =>
      nodes.toSorted(({ name: one = '' }, { name: other = '' }) => Number(one > other) - Number(one < other));
    const [was, is] = [byName(before), byName(after)];
    if (canonical(was.map(({ name }) => name)) !== canonical(is.map(({ name }) => name)))
      this.tell('unclassified', pointerTo(holder, keyword), `Schemas were added to ${keyword}, or taken from it.`);
    else
      was.forEach((node, index) => this.enqueue(node, is[index], holder.pointer, isOpaque ? 'opaque' : this.certainty));
  }

  private compareProperties(before: View, after: View): void {
    const byName = (view: View): Map<string | undefined, SchemaNode> =>
      new Map(childrenUnder(view, 'properties').map((node) => [node.name, node]));
    const [was, is] = [byName(before), byName(after)];
    for (const [name, node] of was) {
      if (is.has(name)) this.enqueue(node, is.get(name), after.pointer);
      else
        this.tell(
          isClosed(after) ? 'removed-from-closed' : 'removed',
          pointerTo(after, 'properties'),
          `The property ${show(name)} is gone.`,
        );
    }
    for (const [name, node] of is)
      if (!was.has(name))
        this.tell(isClosed(before) ? 'added-to-closed' : 'added', node.pointer, `The property ${show(name)} is new.`);
    // A property that is not listed answers to the schema for the others, unless a pattern claims it.
    const [wasOther, isOther] = [schemaOfOthers(before, this.before), schemaOfOthers(after, this.after)];
    const certainty = this.doubtedIf([before, after].some(({ children }) => children.has('patternProperties')));
    for (const [name, node] of is)
      if (wasOther && !was.has(name)) this.enqueue(wasOther, node, after.pointer, certainty);
    for (const [name, node] of was) if (isOther && !is.has(name)) this.enqueue(node, isOther, after.pointer, certainty);
  }
}

/** Undefined when properties that are not listed are all allowed, or all refused. */
function schemaOfOthers(view: View, graph: SchemaGraph): SchemaNode | undefined {
  const [node] = [...OTHER_PROPERTIES].flatMap((keyword) => childrenUnder(view, keyword));
  return node && !Object.keys(viewOf([node], graph, node.pointer).keywords).every(isAboutWhole) ? node : undefined;
}

/** Each list holds the nodes of a whole schema, and so is not empty. */
export function compareSchemas(before: SchemaNode[], after: SchemaNode[], tell: Tell): void {
  new Comparison(new SchemaGraph(before), new SchemaGraph(after), tell).run();
}
