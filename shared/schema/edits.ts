/** The changes that a form can make to a value. Each gives a new value, or undefined for "not sent". */
import { JsonSpan } from '../json/span.ts';
import { type Entry, jsonOf, type ObjectValue, type Value, valueOf } from './form.ts';
import type { FormModel } from './model.ts';
import type { Shape } from './shape.ts';

export const NULL: Value = { as: 'json', text: 'null' };

/** A constant that names a branch, or that is required, has only one value to be given. */
function constantsOf(model: FormModel, shape: Shape): Entry[] {
  return [...shape.properties].flatMap(([name, schemas]) => {
    const { options, nullable, control } = model.shape(schemas);
    const isDue =
      control === 'enum' && options.length === 1 && !nullable && (shape.required.has(name) || shape.pickers.length > 0);
    return isDue ? [Object.assign(valueOf(JsonSpan.of(options[0]!.json)), { name })] : [];
  });
}

/** The least value of a shape, for a new item or a field that is switched on. */
export function blankOf(model: FormModel, shape: Shape, depth: number = 0): Value {
  switch (shape.control) {
    case 'object':
      return { as: 'object', entries: constantsOf(model, shape), isKept: true };
    case 'array':
      return {
        as: 'array',
        items: depth > 3 ? [] : shape.prefix.map((schemas) => blankOf(model, model.shape(schemas), depth + 1)),
      };
    case 'enum':
      return { as: 'json', text: shape.options[0]?.json ?? 'null' };
    case 'boolean':
      return { as: 'json', text: 'false' };
    default:
      return { as: shape.control === 'integer' ? 'number' : shape.control, text: '' };
  }
}

/** Sets or removes a named member. A new one takes its place in the schema's order. */
export function withEntry(
  model: FormModel,
  shape: Shape,
  object: ObjectValue | undefined,
  name: string,
  value: Value | undefined,
): ObjectValue | undefined {
  const entries = object?.entries.length ? object.entries : constantsOf(model, shape);
  const at = entries.findLastIndex((entry) => entry.name === name && !entry.isFree);
  const names = [...shape.properties.keys()];
  const later = new Set(at < 0 && names.includes(name) ? names.slice(names.indexOf(name) + 1) : []);
  const before = entries.findIndex(
    (entry) => later.has(entry.name) || (names.includes(name) && !shape.properties.has(entry.name)),
  );
  const changed =
    at < 0 && !value
      ? entries
      : entries.toSpliced(
          at >= 0 ? at : before >= 0 ? before : entries.length,
          Number(at >= 0),
          ...(value ? [{ ...value, name }] : []),
        );
  // Typing into a nested object and clearing it again leaves nothing behind.
  const isImplied = (entry: Entry): boolean => constantsOf(model, shape).some((one) => one.name === entry.name);
  if (!value && !object?.isKept && changed.every(isImplied)) return undefined;
  // The branch that is on screen stays there, whatever is typed next.
  return {
    ...object,
    as: 'object',
    entries: changed,
    choices: object?.choices ?? (shape.pickers.length > 0 ? shape.pickers.map(({ chosen }) => chosen) : undefined),
  };
}

/** Picks another branch. What was typed in the old one is kept aside, and comes back with it. */
export function withBranch(
  model: FormModel,
  schemas: JsonSpan[],
  shape: Shape,
  value: Value | undefined,
  picker: number,
  branch: number,
): Value {
  const current = shape.pickers.map(({ chosen }) => chosen);
  const choices = [...current.slice(0, picker), branch];
  const { aside: earlier, ...typed } = value ?? {};
  const aside = { ...earlier, ...(value && { [current.slice(0, picker + 1).join()]: typed as Value }) };
  const next = model.shape(schemas, undefined, choices);
  const fresh = blankOf(model, next);
  // Members that both branches have, and that mean the same in both, come along.
  const isShared = ({ name }: Entry): boolean =>
    next.properties.get(name)?.[0]?.raw === shape.properties.get(name)?.[0]?.raw;
  const earlierValue = aside[choices.join()] ?? fresh;
  let restored = earlierValue;
  if (earlierValue.as === 'object' && value?.as === 'object') {
    const isConstant = ({ name }: Entry): boolean =>
      fresh.as === 'object' && fresh.entries.some((one) => one.name === name);
    const isCarried = (entry: Entry): boolean => isShared(entry) && !isConstant(entry);
    restored = {
      ...earlierValue,
      entries: [...earlierValue.entries.filter((entry) => !isCarried(entry)), ...value.entries.filter(isCarried)],
    };
  }
  return { ...restored, choices: restored.choices?.[picker] === branch ? restored.choices : choices, aside };
}

const LAPSED = 'conditions';

/** After a change, sets aside the members whose condition has ended, and brings back those whose condition holds again. */
export function withConditions(
  model: FormModel,
  schemas: JsonSpan[],
  before: Shape,
  value: Value | undefined,
): Value | undefined {
  const json = value?.as === 'object' ? jsonOf(value) : undefined;
  if (value?.as !== 'object' || json === undefined) return value;
  const { properties } = model.shape(schemas, json, value.choices);
  if (properties === before.properties) return value;
  const stored = value.aside?.[LAPSED];
  const lapsed = stored?.as === 'object' ? stored.entries : [];
  const hasEnded = ({ name, isFree }: Entry): boolean =>
    !isFree && before.properties.has(name) && !properties.has(name);
  const isBack = ({ name }: Entry): boolean =>
    properties.has(name) && !value.entries.some((entry) => entry.name === name);
  const entries = [...value.entries.filter((entry) => !hasEnded(entry)), ...lapsed.filter(isBack)];
  const waiting = [...lapsed.filter(({ name }) => !properties.has(name)), ...value.entries.filter(hasEnded)];
  return { ...value, entries, aside: { ...value.aside, [LAPSED]: { as: 'object', entries: waiting } } };
}

export function moved<T>(items: T[], from: number, to: number): T[] {
  return items.toSpliced(from, 1).toSpliced(to, 0, items[from]!);
}

/** A value in the form that its control edits, or undefined when it is of another kind. */
export function asControlled(shape: Shape, value: Value): Value | undefined {
  const { control } = shape;
  if (control === 'enum' || control === 'boolean') return jsonOf(value) === undefined ? undefined : value;
  return value.as === (control === 'integer' ? 'number' : control) ? value : undefined;
}
