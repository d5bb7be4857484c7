/** Walks two versions of a schema side by side, through their references. */
import type { SchemaNode } from '../../schema/walk.ts';
import { SchemaGraph } from '../schema/graph.ts';
import { canonical, show } from '../schema/values.ts';
import { compareKeywords, type Tell } from './keyword-changes.ts';
import {
  asEnum,
  branchesOf,
  isAboutWhole,
  isCovered,
  keeping,
  openTypes,
  pairBranches,
  unionKeywordOf,
} from './unions.ts';
import { childrenUnder, pointerTo, typesOf, type View, viewOf } from './view.ts';

const MOST_PAIRS = 20_000;

/** Leaving one of these out is the same as giving it a schema that accepts anything. */
const OPEN_BY_DEFAULT = new Set([
  'items',
  'additionalItems',
  'additionalProperties',
  'unevaluatedItems',
  'unevaluatedProperties',
  'propertyNames',
]);

interface Pair {
  before: View;
  after: View;
  /** Under a keyword such as `not` or `if`, where a narrower schema need not mean fewer values. */
  isOpaque: boolean;
}

class Comparison {
  /** A queue, not recursion: references can nest without end. */
  private readonly pairs: Pair[] = [];
  private readonly seen = new Map<SchemaNode | undefined, Set<SchemaNode | undefined>>();
  private readonly seenOpaque = new Map<SchemaNode | undefined, Set<SchemaNode | undefined>>();
  private isOpaque = false;

  constructor(
    private readonly before: SchemaGraph,
    private readonly after: SchemaGraph,
    private readonly onChange: Tell,
  ) {}

  run(): void {
    const root = this.after.nodes[0]!;
    this.enqueue(this.before.nodes[0], root, root.pointer);
    let compared = 0;
    for (const { before, after, isOpaque } of this.pairs) {
      if (++compared > MOST_PAIRS)
        return this.onChange('unclassified', root.pointer, 'The schema changed, and is too large to compare in full.');
      this.isOpaque = isOpaque;
      this.compare(before, after);
    }
  }

  private readonly tell: Tell = (change, pointer, message) =>
    this.onChange(this.isOpaque && change !== 'wording' ? 'unclassified' : change, pointer, message);

  private isNewPair(was: SchemaNode | undefined, is: SchemaNode | undefined, isOpaque: boolean): boolean {
    const seen = isOpaque ? this.seenOpaque : this.seen;
    const partners = seen.get(was) ?? new Set();
    seen.set(was, partners);
    return partners.size < partners.add(is).size;
  }

  private enqueue(
    was: SchemaNode | undefined,
    is: SchemaNode | undefined,
    outer: string,
    isOpaque: boolean = this.isOpaque,
  ): void {
    if (this.pairs.length > MOST_PAIRS || !this.isNewPair(was, is, isOpaque)) return;
    const before = viewOf(was ? [was] : [], this.before, outer);
    this.pairs.push({ before, after: viewOf(is ? [is] : [], this.after, is?.pointer ?? outer), isOpaque });
  }

  private compare(before: View, after: View): void {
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
    this.tell(
      'unclassified',
      pointerTo(after, union!),
      `${union} was ${was ? 'removed' : 'added'} beside other constraints.`,
    );
    this.comparePlain(
      keeping(before, (keyword) => keyword !== union),
      keeping(after, (keyword) => keyword !== union),
    );
  }

  private compareUnions(before: View, after: View): void {
    const [was, is] = [branchesOf(before, this.before), branchesOf(after, this.after)];
    const { pairs, lost, gained } = pairBranches(was, is);
    const [wasOpen, isOpen] = [openTypes(was), openTypes(is)];
    for (const [one, other] of pairs) {
      if (one.node && other.node) this.enqueue(one.node, other.node, after.pointer);
      else {
        // The words about the whole were compared already, and a plain schema has no others.
        const [left, right] = [one, other].map(({ view }) => keeping(view, (keyword) => !isAboutWhole(keyword)));
        this.pairs.push({ before: left!, after: right!, isOpaque: this.isOpaque });
      }
    }
    // A union within a union may hold what seems to have come or gone.
    const isNested = [...lost, ...gained].some(({ view }) => unionKeywordOf(view));
    for (const branch of lost.filter((one) => !isCovered(one, isOpen)))
      this.tell(
        isNested ? 'unclassified' : 'narrowed',
        after.pointer,
        `An alternative of type ${typesOf(branch.view).join(' or ')} is gone.`,
      );
    for (const branch of gained.filter((one) => !isCovered(one, wasOpen)))
      this.tell(
        isNested ? 'unclassified' : 'widened',
        branch.node?.pointer ?? after.pointer,
        `An alternative of type ${typesOf(branch.view).join(' or ')} is new.`,
      );
  }

  private comparePlain(before: View, after: View): void {
    compareKeywords(before, after, this.tell);
    this.compareInOrder(before.clashing, after.clashing, 'allOf', after, true);
    for (const keyword of new Set([...before.children.keys(), ...after.children.keys()])) {
      const [was, is] = [childrenUnder(before, keyword), childrenUnder(after, keyword)];
      const isTuple = Array.isArray(before.keywords[keyword]) || Array.isArray(after.keywords[keyword]);
      if (keyword === 'properties') this.compareProperties(before, after);
      else if (OPEN_BY_DEFAULT.has(keyword) && !isTuple && was.length < 2 && is.length < 2)
        this.enqueue(was[0], is[0], after.pointer);
      else this.compareInOrder(was, is, keyword, after, keyword !== 'prefixItems' && keyword !== 'items');
    }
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
    else was.forEach((node, index) => this.enqueue(node, is[index], holder.pointer, this.isOpaque || isOpaque));
  }

  private compareProperties(before: View, after: View): void {
    const byName = (view: View): Map<string | undefined, SchemaNode> =>
      new Map(childrenUnder(view, 'properties').map((node) => [node.name, node]));
    const isClosed = ({ keywords }: View): boolean =>
      keywords.additionalProperties === false || keywords.unevaluatedProperties === false;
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
  }
}

/** Each list holds the nodes of a whole schema, and so is not empty. */
export function compareSchemas(before: SchemaNode[], after: SchemaNode[], tell: Tell): void {
  new Comparison(new SchemaGraph(before), new SchemaGraph(after), tell).run();
}
