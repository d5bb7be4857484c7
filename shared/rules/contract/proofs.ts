/** Whether some value surely passed one schema and fails another. False means only that it is not known. */
import { asArray, asObject, type JsonObject } from '../../json/value.ts';
import { canonical } from '../schema/values.ts';
import { choicesOf, isClosed, kindOf, typesOf, type View, WORDING } from './view.ts';

const requiredOf = ({ keywords }: View): unknown[] => asArray(keywords.required);
const declares = ({ keywords }: View, name: unknown): boolean =>
  typeof name === 'string' && Object.hasOwn(asObject(keywords.properties), name);

/** A condition on a property that is new with it troubles no earlier caller. */
const wasInUse = (name: unknown, loose: View, strict: View): boolean =>
  declares(loose, name) || (!isClosed(loose) && !declares(strict, name));

function areApart(one: unknown[] | undefined, other: unknown[] | undefined): boolean {
  if (!one || !other) return false;
  const known = new Set(one.map(canonical));
  return !other.some((value) => known.has(canonical(value)));
}

export function demandsMore(strict: View, loose: View): boolean {
  const known = new Set(requiredOf(loose));
  return typesOf(loose).includes('object') && requiredOf(strict).some((name) => !known.has(name));
}

export function addsDependency(loose: View, strict: View, keyword: string): boolean {
  const [old, required] = [asObject(loose.keywords[keyword]), new Set(requiredOf(loose))];
  return Object.entries(asObject(strict.keywords[keyword])).some(([name, needs]) => {
    // It may have been written in another dialect's way.
    const { dependencies, dependentRequired, dependentSchemas } = loose.keywords;
    const known = [old, dependencies, dependentRequired, dependentSchemas].map((one) => asObject(one)[name]);
    const needed = new Set(known.flatMap((one) => asArray(asObject(one).required ?? one)));
    const isNew = (need: unknown): boolean => need !== name && !required.has(need) && !needed.has(need);
    return wasInUse(name, loose, strict) && asArray(needs).some(isNew);
  });
}

/** Whether `strict`, by refusing what `refused` describes, refuses something that `loose` took. */
export function refusesSome(refused: View, loose: View, strict: View): boolean {
  if (refused.isNever || areApart(kindOf(refused), kindOf(loose))) return false;
  if (areApart(choicesOf(refused), choicesOf(loose))) return false;
  if (!requiredOf(refused).every((name) => wasInUse(name, loose, strict))) return false;
  const isSimple = (view: View): boolean =>
    Object.keys(view.keywords).every((one) => WORDING.has(one) || SIMPLE.has(one));
  const isTypeOnly = Object.keys(loose.keywords).every(
    (one) => WORDING.has(one) || one === 'type' || one === 'default',
  );
  return isTypeOnly || (isSimple(refused) && (isSimple(loose) || !choicesOf(refused)));
}

const SIMPLE = new Set(['type', 'const', 'enum', 'required']);

function haveOtherTags(one: View, other: View): boolean {
  const [mine, theirs] = [asObject(one.keywords.properties), asObject(other.keywords.properties)];
  const choices = (holder: JsonObject, name: string): unknown[] | undefined =>
    choicesOf({ keywords: asObject(holder[name]) });
  return Object.keys(mine).some((name) => areApart(choices(mine, name), choices(theirs, name)));
}

/** The kinds of value in an alternative that one of the others might take in its place. */
export function kindsTakenBy(others: View[], view: View): string[] {
  const mayTake = (other: View): boolean =>
    !other.isNever &&
    !areApart(choicesOf(view), choicesOf(other)) &&
    !haveOtherTags(view, other) &&
    !demandsMore(other, view);
  const taken = new Set(others.filter(mayTake).flatMap(kindOf));
  return kindOf(view).filter((kind) => taken.has(kind));
}
