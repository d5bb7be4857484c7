/** The form that each keyword must have, in each dialect. */
import { isObject, type JsonObject } from '../../json/value.ts';
import { isType, TYPES } from '../../schema/types.ts';
import { type Flag, RULES } from './rules.ts';
import { show } from './values.ts';

const DIALECTS = ['draft-04', 'draft-06', 'draft-07', '2019-09', '2020-12'] as const;
export type Dialect = (typeof DIALECTS)[number];
export const DEFAULT_DIALECT: Dialect = '2020-12';

/** Undefined for a dialect that is not known. */
export function dialectOf({ $schema }: JsonObject): Dialect | undefined {
  if (typeof $schema !== 'string') return DEFAULT_DIALECT;
  const name = /^https?:\/\/json-schema\.org\/(?:draft\/)?([\w-]+)\/schema#?$/.exec($schema)?.[1];
  return DIALECTS.find((dialect) => dialect === name);
}

type Form = [description: string, fits: (value: unknown) => boolean];

export const isSchema = (value: unknown): boolean => isObject(value) || typeof value === 'boolean';
const isText = (value: unknown): boolean => typeof value === 'string';
const isSetOf = (value: unknown, fits: Form[1]): value is unknown[] =>
  Array.isArray(value) && value.every(fits) && new Set(value).size === value.length;
const isMapOf = (value: unknown, fits: Form[1]): boolean => isObject(value) && Object.values(value).every(fits);
const isNames = (value: unknown): value is unknown[] => isSetOf(value, isText);
const isFilledList = (value: unknown): boolean => Array.isArray(value) && value.length > 0;

const TEXT: Form = ['a string', isText];
const BOOLEAN: Form = ['true or false', (value) => typeof value === 'boolean'];
const NUMBER: Form = ['a number', (value) => typeof value === 'number'];
const COUNT: Form = ['a whole number from 0 up', (value) => Number.isInteger(value) && (value as number) >= 0];
const LIST: Form = ['a list', Array.isArray];
const SCHEMA: Form = ['a schema', isSchema];
const SCHEMA_LIST: Form = ['a list of at least one schema', isFilledList];
const SCHEMA_MAP: Form = ['an object of schemas', isObject];

/** Each row holds from its first dialect to its last. A later row replaces an earlier one. */
const TABLE: [keywords: string, form: Form, first?: Dialect, last?: Dialect][] = [
  ['$schema $ref title description format pattern', TEXT],
  [
    'type',
    [
      `one of ${TYPES.join(', ')}, or a list of them`,
      (value) => isType(value) || (isSetOf(value, isType) && value.length > 0),
    ],
  ],
  ['enum', LIST],
  ['minimum maximum exclusiveMinimum exclusiveMaximum', NUMBER],
  ['exclusiveMinimum exclusiveMaximum', BOOLEAN, 'draft-04', 'draft-04'],
  ['multipleOf', ['a number above 0', (value) => typeof value === 'number' && value > 0]],
  ['minLength maxLength minItems maxItems minProperties maxProperties', COUNT],
  ['uniqueItems', BOOLEAN],
  ['required', ['a list of names without repeats', isNames]],
  [
    'required',
    ['a list of at least one name, without repeats', (value) => isNames(value) && value.length > 0],
    'draft-04',
    'draft-04',
  ],
  ['properties patternProperties definitions', SCHEMA_MAP],
  [
    'dependencies',
    ['an object of schemas or lists of names', (value) => isMapOf(value, (one) => isSchema(one) || isNames(one))],
  ],
  ['allOf anyOf oneOf', SCHEMA_LIST],
  ['not additionalProperties', SCHEMA],
  ['additionalItems', SCHEMA, 'draft-04', '2019-09'],
  ['items', ['a schema or a list of schemas', (value) => isSchema(value) || isFilledList(value)]],
  ['items', ['one schema (a tuple goes in prefixItems)', isSchema], '2020-12'],
  ['$id', TEXT, 'draft-06'],
  ['examples', LIST, 'draft-06'],
  ['contains propertyNames', SCHEMA, 'draft-06'],
  ['$comment contentEncoding contentMediaType', TEXT, 'draft-07'],
  ['readOnly writeOnly', BOOLEAN, 'draft-07'],
  ['if then else', SCHEMA, 'draft-07'],
  ['$anchor', TEXT, '2019-09'],
  ['deprecated', BOOLEAN, '2019-09'],
  ['minContains maxContains', COUNT, '2019-09'],
  ['$defs dependentSchemas', SCHEMA_MAP, '2019-09'],
  ['dependentRequired', ['an object of lists of names', (value) => isMapOf(value, isNames)], '2019-09'],
  ['unevaluatedItems unevaluatedProperties contentSchema', SCHEMA, '2019-09'],
  ['$dynamicRef $dynamicAnchor', TEXT, '2020-12'],
  ['prefixItems', SCHEMA_LIST, '2020-12'],
];

function formsIn(dialect: Dialect): Map<string, Form> {
  const rank = (one: Dialect): number => DIALECTS.indexOf(one);
  const rows = TABLE.filter(
    ([, , first = dialect, last = dialect]) => rank(first) <= rank(dialect) && rank(dialect) <= rank(last),
  );
  return new Map(rows.flatMap(([keywords, form]) => keywords.split(' ').map((keyword) => [keyword, form] as const)));
}

const FORMS = new Map(DIALECTS.map((dialect) => [dialect, formsIn(dialect)]));

export const isKeyword = (keyword: string, dialect: Dialect): boolean => FORMS.get(dialect)!.has(keyword);

export function checkKeywords(schema: JsonObject, pointer: string, dialect: Dialect, flag: Flag): void {
  const forms = FORMS.get(dialect)!;
  for (const keyword in schema) {
    const form = forms.get(keyword);
    if (form && !form[1](schema[keyword]))
      flag(
        RULES['invalid-keyword'],
        `${pointer}/${keyword}`,
        `In ${dialect}, ${keyword} must be ${form[0]}, but it is ${show(schema[keyword])}.`,
      );
  }
}
