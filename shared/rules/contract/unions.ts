/** Lists the alternatives of a schema, and pairs the old ones with the new. */
import { asObject } from '../../json/value.ts';
import { allowsType } from '../../schema/types.ts';
import type { SchemaNode } from '../../schema/walk.ts';
import type { SchemaGraph } from '../schema/graph.ts';
import { canonical, declaredTypes } from '../schema/values.ts';
import { childrenUnder, choicesOf, kindOf, typesOf, type View, viewOf, WORDING } from './view.ts';

export interface Branch {
  view: View;
  node?: SchemaNode;
}

export const unionKeywordOf = (view: View): string | undefined =>
  ['anyOf', 'oneOf'].find((keyword) => view.children.has(keyword));

/** These speak of the whole value, whichever alternative it takes. */
export const isAboutWhole = (keyword: string): boolean =>
  WORDING.has(keyword) || keyword === 'default' || keyword === '$schema';

export function keeping(view: View, isKept: (keyword: string) => boolean): View {
  const keywords = Object.fromEntries(Object.entries(view.keywords).filter(([keyword]) => isKept(keyword)));
  const children = new Map([...view.children].filter(([keyword]) => isKept(keyword)));
  return { ...view, keywords: Object.setPrototypeOf(keywords, null), children };
}

export const withKeyword = (view: View, keyword: string, value: unknown): View => ({
  ...view,
  keywords: Object.assign(Object.create(null), view.keywords, { [keyword]: value }),
});

/** A schema that is no union has one alternative for each type that it lists. */
export function branchesOf(view: View, graph: SchemaGraph): Branch[] {
  const keyword = unionKeywordOf(view);
  if (keyword) return childrenUnder(view, keyword).map((node) => ({ node, view: viewOf([node], graph, node.pointer) }));
  const constraints = keeping(view, (one) => !isAboutWhole(one));
  const types = declaredTypes(view.keywords) ?? [];
  if (types.length < 2) return [{ view: constraints }];
  return types.map((type) => ({
    view: withKeyword(type === 'null' ? keeping(view, () => false) : constraints, 'type', type),
  }));
}

const isConstant = (branch: View): boolean =>
  choicesOf(branch) !== undefined &&
  Object.keys(branch.keywords).every((one) => WORDING.has(one) || ['type', 'const', 'enum'].includes(one));

/** A union of constants is an enum, written another way. */
export function asEnum(view: View, graph: SchemaGraph): View | undefined {
  const keyword = unionKeywordOf(view);
  if (!keyword) return view;
  const branches = branchesOf(view, graph).map((branch) => branch.view);
  if (choicesOf(view) || !branches.every(isConstant)) return undefined;
  return withKeyword(
    keeping(view, (one) => one !== keyword),
    'enum',
    branches.flatMap((branch) => choicesOf(branch)!),
  );
}

function tagsOf({ keywords }: View): unknown[] | undefined {
  const tags = Object.entries(asObject(keywords.properties)).flatMap(([name, schema]) => {
    const { const: constant, enum: choices } = asObject(schema);
    const tag = Array.isArray(choices) && choices.length === 1 ? choices[0] : constant;
    return tag === undefined ? [] : [canonical([name, tag])];
  });
  return tags.length > 0 ? tags.toSorted() : undefined;
}

/** How constants are shared out among alternatives means nothing, so those of one kind become one alternative. */
function joinConstants(branches: Branch[]): Branch[] {
  const groups = new Map<string, View[]>();
  for (const { view } of branches.filter((branch) => isConstant(branch.view)))
    if (!groups.get(kindOf(view).join())?.push(view)) groups.set(kindOf(view).join(), [view]);
  const joined = [...groups.values()].map((views) => ({
    view:
      views.length === 1
        ? views[0]!
        : withKeyword(
            keeping(views[0]!, () => false),
            'enum',
            views.flatMap((view) => choicesOf(view)!),
          ),
  }));
  return [...branches.filter(({ view }) => !isConstant(view)), ...joined];
}

/** Constants that are shared out as before stay apart, so that a change to the wording of one is still told. */
export function alignConstants(before: Branch[], after: Branch[]): [Branch[], Branch[]] {
  const [was, is] = [before, after].map((branches) =>
    branches
      .filter(({ view }) => isConstant(view))
      .map(({ view }) => canonical(choicesOf(view)))
      .toSorted()
      .join(),
  );
  return was === is ? [before, after] : [joinConstants(before), joinConstants(after)];
}

/** From the surest sign that two alternatives are the same one, to the weakest. */
const LIKENESSES: ((view: View) => unknown)[] = [
  (view) => view.keywords,
  (view) => [kindOf(view), tagsOf(view), choicesOf(view), Object.keys(asObject(view.keywords.properties)).toSorted()],
  (view) => [kindOf(view), tagsOf(view)],
  kindOf,
];

export function pairBranches(
  before: Branch[],
  after: Branch[],
): { pairs: [Branch, Branch][]; lost: Branch[]; gained: Branch[] } {
  const pairs: [Branch, Branch][] = [];
  const [lost, gained] = [new Set(before), new Set(after)];
  for (const likeness of LIKENESSES) {
    const waiting = new Map<string, Branch[]>();
    for (const branch of gained) {
      const key = canonical(likeness(branch.view));
      if (!waiting.get(key)?.push(branch)) waiting.set(key, [branch]);
    }
    for (const branch of lost) {
      const match = waiting.get(canonical(likeness(branch.view)))?.shift();
      if (!match) continue;
      pairs.push([branch, match]);
      lost.delete(branch);
      gained.delete(match);
    }
  }
  return { pairs, lost: [...lost], gained: [...gained] };
}

/** The types of which some alternative takes every value, so that no other alternative of those types matters. */
export function openTypes(branches: Branch[]): string[] {
  const isOpen = ({ view }: Branch): boolean =>
    !view.isNever && Object.keys(view.keywords).every((keyword) => keyword === 'type' || isAboutWhole(keyword));
  return [...new Set(branches.filter(isOpen).flatMap(({ view }) => typesOf(view)))];
}

export const isCovered = ({ view }: Branch, open: string[]): boolean =>
  typesOf(view).every((type) => allowsType(open, type));
