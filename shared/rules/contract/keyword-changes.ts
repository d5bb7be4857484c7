/** Changes to the keywords of one schema that hold no further schemas. */
import { asArray } from '../../json/value.ts';
import { allowsType } from '../../schema/types.ts';
import { boundOf, compareBounds, RANGES } from '../schema/bounds.ts';
import { canonical, declaredTypes, show, showAll } from '../schema/values.ts';
import { addsDependency } from './proofs.ts';
import { choicesOf, pointerTo, typesOf, type View, WORDING } from './view.ts';

/** What happened to the values that a schema allows. Whether that breaks anything depends on the side. */
export type Change =
  | 'narrowed'
  | 'widened'
  | 'added'
  | 'added-to-closed'
  | 'opened'
  | 'removed'
  | 'removed-from-closed'
  | 'default'
  | 'wording'
  | 'unclassified';
/** A change that is unproved may be made up for elsewhere in the schema, so it is never an error. */
export type Tell = (change: Change, pointer: string, message: string, isUnproved?: boolean) => void;

function without(values: unknown[], others: unknown[]): unknown[] {
  const known = new Set(others.map(canonical));
  return values.filter((value) => !known.has(canonical(value)));
}

function compareTypes(before: View, after: View, tell: Tell): void {
  // Two lists of choices say everything that their types could.
  if (choicesOf(before) && choicesOf(after) && !(before.keywords.type && after.keywords.type)) return;
  const [was, is] = [typesOf(before), typesOf(after)];
  const message = `The type was ${show(before.keywords.type ?? 'any')}, and is now ${show(after.keywords.type ?? 'any')}.`;
  if (was.some((type) => !allowsType(is, type))) tell('narrowed', pointerTo(after, 'type'), message);
  if (is.some((type) => !allowsType(was, type))) tell('widened', pointerTo(after, 'type'), message);
}

function compareChoices(before: View, after: View, tell: Tell): void {
  const [was, is] = [choicesOf(before), choicesOf(after)];
  const pointer = pointerTo(after, 'const' in after.keywords ? 'const' : 'enum');
  if (was && is) {
    const [lost, gained] = [without(was, is), without(is, was)];
    if (lost.length > 0) tell('narrowed', pointer, `The choices no longer include ${showAll(lost)}.`);
    if (gained.length > 0) tell('widened', pointer, `The choices now include ${showAll(gained)}.`);
  } else if (is) tell('narrowed', pointer, `The value is now limited to ${showAll(is)}.`);
  else if (was) tell('widened', pointer, `The value is no longer limited to ${showAll(was)}.`);
}

function compareRequired(before: View, after: View, tell: Tell): void {
  const [was, is] = [asArray(before.keywords.required), asArray(after.keywords.required)];
  const [lost, gained] = [without(was, is), without(is, was)];
  if (gained.length > 0) tell('narrowed', pointerTo(after, 'required'), `It now requires ${showAll(gained)}.`);
  if (lost.length > 0) tell('widened', pointerTo(after, 'required'), `It no longer requires ${showAll(lost)}.`);
}

const BOUNDS = RANGES.flatMap(([lower, upper]) => [lower, upper]);
const SAFE_RANGE: Record<string, number> = { minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER };

function compareLimits(before: View, after: View, tell: Tell): void {
  const isInteger = !typesOf(before).includes('number') && !typesOf(after).includes('number');
  // A limit on a type that only one side allows is part of the change of type.
  const shared = RANGES.filter(([, , types]) =>
    [before, after].every((view) => typesOf(view).some((type) => types.includes(type))),
  );
  for (const keyword of shared.flatMap(([lower, upper]) => [lower, upper])) {
    const [was, is] = [before, after].map((view) => {
      const bound = boundOf(view.keywords, keyword, isInteger);
      // Zod writes the range of safe integers on every integer.
      if (bound && bound.limit === SAFE_RANGE[keyword] && !typesOf(view).includes('number')) return undefined;
      // No size is below zero anyway.
      return bound?.limit === 0 && /^min[A-Z]/.test(keyword) ? undefined : bound;
    });
    const tightening = was && is ? compareBounds(is, was) : Number(Boolean(is)) - Number(Boolean(was));
    if (tightening === 0) continue;
    const from = was ? `${was.keyword} ${show(before.keywords[was.keyword])}` : `no ${keyword}`;
    const to = is ? `${is.keyword} ${show(after.keywords[is.keyword])}` : `no ${keyword}`;
    tell(
      tightening > 0 ? 'narrowed' : 'widened',
      pointerTo(after, is?.keyword ?? keyword),
      `It had ${from}, and now has ${to}.`,
    );
  }
}

/** A keyword that the comparisons above have understood, which they have not if it is malformed. */
function isCompared(keyword: string, { keywords }: View): boolean {
  const value = keywords[keyword];
  if (value === undefined) return true;
  if (keyword === 'type') return declaredTypes(keywords) !== undefined;
  if (keyword === 'enum' || keyword === 'required') return Array.isArray(value);
  return (
    keyword === 'const' || typeof value === 'number' || (typeof value === 'boolean' && keyword.startsWith('exclusive'))
  );
}

const COMPARED = new Set(['type', 'enum', 'const', 'required', 'exclusiveMinimum', 'exclusiveMaximum', ...BOUNDS]);

function changeOf(keyword: string, was: unknown, is: unknown): Change | undefined {
  if (WORDING.has(keyword)) return 'wording';
  if (keyword === 'default') return 'default';
  if (keyword === 'uniqueItems') return Boolean(was) === Boolean(is) ? undefined : is ? 'narrowed' : 'widened';
  if (keyword === 'pattern' || keyword === 'multipleOf') {
    if (was === undefined) return 'narrowed';
    if (is === undefined) return 'widened';
  }
  if (keyword === 'multipleOf' && typeof was === 'number' && typeof is === 'number') {
    if (is % was === 0) return 'narrowed';
    if (was % is === 0) return 'widened';
  }
  return 'unclassified';
}

export function compareKeywords(before: View, after: View, tell: Tell): void {
  compareTypes(before, after, tell);
  compareChoices(before, after, tell);
  compareRequired(before, after, tell);
  compareLimits(before, after, tell);
  for (const keyword of new Set([...Object.keys(before.keywords), ...Object.keys(after.keywords)])) {
    if (before.children.has(keyword) || after.children.has(keyword)) continue;
    if (COMPARED.has(keyword) && isCompared(keyword, before) && isCompared(keyword, after)) continue;
    const [was, is] = [before, after].map(
      ({ keywords }) => keywords[keyword] ?? (keyword === 'properties' ? {} : keywords[keyword]),
    );
    const change = canonical(was) !== canonical(is) && changeOf(keyword, was, is);
    if (!change) continue;
    const message = `Its ${keyword} was ${show(was)}, and is now ${show(is)}.`;
    const isDependency = keyword === 'dependentRequired' || keyword === 'dependencies';
    const proved: Change[] = [];
    if (isDependency && addsDependency(before, after, keyword)) proved.push('narrowed');
    if (isDependency && addsDependency(after, before, keyword)) proved.push('widened');
    for (const one of proved.length > 0 ? proved : [change]) tell(one, pointerTo(after, keyword), message);
  }
}
