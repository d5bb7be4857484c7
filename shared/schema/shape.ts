/** What a form draws for one value: its schemas, flattened into a control and the schemas of its children. */
import type { JsonSpan } from '../json/span.ts';
import { compact } from '../json/write.ts';
import type { Keywords } from './document.ts';
import { allowsType } from './types.ts';

const TYPED_CONTROLS = ['string', 'number', 'integer', 'boolean', 'object', 'array'] as const;
export type Control = (typeof TYPED_CONTROLS)[number] | 'enum' | 'json';

export interface Option {
  /** Exactly as the schema wrote it, so that the choice keeps its type. */
  json: string;
  label: string;
}

/** A union, and which of its branches is in force. */
export interface Picker {
  labels: string[];
  chosen: number;
}

export const LIMITS = [
  'minimum',
  'exclusiveMinimum',
  'maximum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
] as const;

export interface Shape {
  /** The same for every shape made of the same schemas. */
  id: string;
  control: Control;
  /** The JSON types that it allows, null aside. Empty when it does not say. */
  types: string[];
  nullable: boolean;
  options: Option[];
  pickers: Picker[];
  description?: string;
  format?: string;
  pattern?: string;
  /** The text is a file's bytes. */
  isBase64: boolean;
  isUnique: boolean;
  defaultJson?: string;
  exampleJson?: string;
  /** Bounds by keyword, as written. */
  limits: Partial<Record<(typeof LIMITS)[number], string>>;
  properties: Map<string, JsonSpan[]>;
  required: Set<string>;
  /** The schemas of members that have no name in `properties`. Undefined when there may be none. */
  others?: JsonSpan[];
  /** Whether the schema means such members to be there, and does not merely allow them. */
  isMap: boolean;
  /** The first items of a tuple, and then the rest. `rest` is undefined when there may be none. */
  prefix: JsonSpan[][];
  rest?: JsonSpan[];
  /** Schemas that the value must not match. */
  negations: JsonSpan[];
  /** Why it cannot be drawn. */
  defect?: string;
}

/** The schemas that all apply to a value, once references, branches and conditions are settled. */
export interface Settled {
  id: string;
  parts: Keywords[];
  pickers: Picker[];
  /** From a union's null branch. */
  nullable: boolean;
  /** From a union of constants. */
  options?: Option[];
  /** The one chosen of several types. */
  type?: string;
  required: string[];
  defect?: string;
}

export function declaredTypes(part: Keywords): string[] | undefined {
  const type = part.get('type');
  return type && [type, ...type.items].flatMap((name) => name.string ?? []);
}

/** The types that every part allows. */
export function commonTypes(parts: Keywords[]): string[] {
  const lists = parts.map(declaredTypes).filter((list) => list !== undefined);
  const types = [...new Set(lists.flat())].filter((type) => lists.every((list) => allowsType(list, type)));
  return types.includes('number') ? types.filter((type) => type !== 'integer') : types;
}

/** Whether two compact texts are one value, however a string is escaped or a number is written. */
export function isSameJson(a: string, b: string): boolean {
  if (a === b) return true;
  if (a.startsWith('"')) return (a + b).includes('\\') && JSON.parse(a) === JSON.parse(b);
  return Number(a) === Number(b) && Math.abs(Number(a)) <= Number.MAX_SAFE_INTEGER;
}

export function optionsOf(part: Keywords): Option[] {
  const constant = part.get('const');
  const values = constant ? [constant] : (part.get('enum')?.items ?? []);
  const titles =
    values.length === 1 && !part.has('enumNames') ? [part.get('title')] : (part.get('enumNames')?.items ?? []);
  return values.map((value, index) => {
    const json = compact(value.raw);
    const plain = value.string || json;
    const title = titles[index]?.string;
    return { json, label: title && title.toLowerCase() !== plain.toLowerCase() ? `${title} (${plain})` : plain };
  });
}

const IMPLIED_TYPES: [type: string, keywords: string[]][] = [
  ['object', ['properties', 'additionalProperties', 'patternProperties', 'required']],
  ['array', ['items', 'prefixItems']],
  ['string', ['pattern', 'format', 'minLength', 'maxLength']],
  ['number', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum']],
];

const isFalse = (schema: JsonSpan | undefined): boolean => schema?.raw === 'false';

function schemasOfOthers(additional: JsonSpan[], patterned: JsonSpan[]): JsonSpan[] | undefined {
  if (patterned.length === 0) return additional.some(isFalse) ? undefined : additional;
  // A server's patterns are not run here, so a key's own pattern is known only when there is just one.
  return patterned.length === 1 && additional.every(isFalse) ? patterned : [];
}

function objectPart({ parts, required }: Settled): Pick<Shape, 'properties' | 'required' | 'others' | 'isMap'> {
  const properties = new Map<string, JsonSpan[]>();
  for (const property of parts.flatMap((part) => part.get('properties')?.members ?? []))
    properties.set(property.key!, [...(properties.get(property.key!) ?? []), property]);
  const names = new Set([
    ...required,
    ...parts.flatMap((part) => part.get('required')?.items.flatMap((name) => name.string ?? []) ?? []),
  ]);
  const additional = parts.flatMap(
    (part) => part.get('additionalProperties') ?? part.get('unevaluatedProperties') ?? [],
  );
  const patterned = parts.flatMap((part) => part.get('patternProperties')?.members ?? []);
  const others = schemasOfOthers(additional, patterned);
  for (const name of names) if (!properties.has(name)) properties.set(name, others ?? []);
  return {
    properties,
    required: names,
    others,
    isMap:
      others !== undefined &&
      (patterned.length + additional.length > 0 || !parts.some((part) => part.has('properties'))),
  };
}

/** draft-07 writes a tuple as a list under `items`, and 2020-12 under `prefixItems`. */
function arrayPart(parts: Keywords[]): Pick<Shape, 'prefix' | 'rest'> {
  const tuples = parts.map((part) => (part.get('prefixItems') ?? part.get('items'))?.items ?? []);
  const rest = parts.flatMap(
    (part) => (part.get('items')?.type === 'array' ? part.get('additionalItems') : part.get('items')) ?? [],
  );
  const prefix = Array.from({ length: Math.max(0, ...tuples.map(({ length }) => length)) }, (_, index) =>
    tuples.flatMap((tuple) => tuple[index] ?? []),
  );
  return { prefix, rest: rest.some(isFalse) ? undefined : rest };
}

export function shapeOf(settled: Settled): Shape {
  const { id, parts, pickers, defect } = settled;
  const first = (key: string): JsonSpan | undefined => parts.find((part) => part.has(key))?.get(key);
  const lists = [
    ...(settled.options ? [settled.options] : []),
    ...parts.map(optionsOf).filter(({ length }) => length > 0),
  ];
  const allowed = (lists[0] ?? []).filter(({ json }) =>
    lists.every((list) => list === lists[0] || list.some((option) => isSameJson(option.json, json))),
  );
  const options = allowed.filter(({ json }) => json !== 'null');
  const declared = commonTypes(parts);
  const types = settled.type ? [settled.type] : declared.filter((type) => type !== 'null');
  const drawn =
    types[0] ?? (declared.length > 0 ? undefined : IMPLIED_TYPES.find(([, keywords]) => keywords.some(first))?.[0]);
  const isChoice = lists.length > 0 || declared.join() === 'null';
  const control = isChoice ? 'enum' : (TYPED_CONTROLS.find((type) => type === drawn) ?? 'json');
  const format = first('format')?.string;
  const description = first('description')?.string;
  // Of several bounds, the tightest holds.
  const limitOf = (key: string): string | undefined =>
    parts
      .flatMap((part) => (part.get(key)?.type === 'number' ? part.get(key)!.raw : []))
      .toSorted((a, b) => (Number(a) - Number(b)) * (/min/i.test(key) ? -1 : 1))[0];
  const example = first('examples')?.items[0] ?? first('example');
  return {
    id,
    control: defect ? 'json' : control,
    types,
    nullable:
      settled.nullable ||
      (lists.length > 0 ? allowed.length > options.length : declared.includes('null')) ||
      first('nullable')?.raw === 'true',
    options,
    pickers,
    description,
    format,
    pattern: first('pattern')?.string,
    isBase64:
      first('contentEncoding')?.string === 'base64' ||
      /^(?:byte|binary|base64)$/.test(format ?? '') ||
      /\bbase-?64\b/i.test(description ?? ''),
    isUnique: first('uniqueItems')?.raw === 'true',
    defaultJson: first('default') && compact(first('default')!.raw),
    exampleJson: example && compact(example.raw),
    limits: Object.fromEntries(LIMITS.flatMap((key) => (limitOf(key) === undefined ? [] : [[key, limitOf(key)]]))),
    ...objectPart(settled),
    ...arrayPart(parts),
    negations: parts.flatMap((part) => part.get('not') ?? []),
    defect,
  };
}

export const schemasOfItem = ({ prefix, rest }: Shape, index: number): JsonSpan[] | undefined => prefix[index] ?? rest;
