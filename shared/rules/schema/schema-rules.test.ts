import { expect, test } from 'vitest';
import { overTools } from '../../../e2e/support/rules.ts';
import { toolOf } from '../tool.ts';
import { isCatastrophic } from './backtracking.ts';
import { SCHEMA_RULES } from './schema-rules.ts';

const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';
const tool = (rest = {}) => ({
  name: 'find',
  description: 'Finds a city.',
  inputSchema: { type: 'object' },
  annotations: { readOnlyHint: true },
  ...rest,
});
const input = (schema) => tool({ inputSchema: { type: 'object', ...schema } });
const field = (schema, root = {}) => input({ properties: { a: { description: 'A value.', ...schema } }, ...root });
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const chain = (length, link) =>
  field(ref(0), {
    $defs: Object.fromEntries(Array.from({ length: length + 1 }, (_, n) => [n, n < length ? link(ref(n + 1)) : {}])),
  });
const doubling = (length) => chain(length, (next) => ({ properties: { left: next, right: next } }));
const nested = (depth) => field(JSON.parse(`${'{"items":'.repeat(depth)}{}${'}'.repeat(depth)}`));
const A = '/inputSchema/properties/a';

const CASES: [rule: string, pointer: string, fires: unknown, nearMiss: unknown][] = [
  ['invalid-tool', '', null, tool()],
  ['invalid-tool', '/inputSchema/required', input({ required: null }), input({ required: [] })],
  ['invalid-tool', '/inputSchema/properties', input({ properties: [] }), input({ properties: {} })],
  ['invalid-tool', '/inputSchema/properties/a b~1c', input({ properties: { 'a b/c': 1 } }), field({})],
  ['invalid-tool', '/annotations', tool({ annotations: [] }), tool()],
  ['invalid-tool', '/annotations/readOnlyHint', tool({ annotations: { readOnlyHint: 'yes' } }), tool()],
  ['invalid-tool', '/inputSchema/type', tool({ inputSchema: {} }), tool({ outputSchema: {} })],
  ['boolean-property', A, input({ properties: { a: true } }), input({ additionalProperties: true })],
  ['invalid-keyword', `${A}/type`, field({ type: 'str' }), field({ type: ['string', 'null'] })],
  ['invalid-keyword', `${A}/items`, field({ items: [{}] }), field({ items: [{}] }, { $schema: DRAFT_7 })],
  ['invalid-keyword', `${A}/anyOf/0`, field({ anyOf: ['string'] }), field({ anyOf: [true] })],
  [
    'invalid-keyword',
    `${A}/exclusiveMinimum`,
    field({ exclusiveMinimum: true }),
    field({ minimum: 0, exclusiveMinimum: true }, { $schema: 'http://json-schema.org/draft-04/schema#' }),
  ],
  ['unsupported-dialect', '/inputSchema/$schema', input({ $schema: 'urn:mine' }), input({ $schema: DRAFT_7 })],
  [
    'older-output-dialect',
    '/outputSchema/$schema',
    tool({ outputSchema: { $schema: DRAFT_7 } }),
    tool({ outputSchema: { $schema: 'https://json-schema.org/draft/2020-12/schema' } }),
  ],
  [
    'dangling-ref',
    `${A}/$ref`,
    field(ref('constructor'), { $defs: {} }),
    field(ref('a%20b'), { $defs: { 'a b': {} } }),
  ],
  ['dangling-ref', `${A}/$ref`, field({ $ref: '#x' }), field({ $ref: '#x' }, { $defs: { b: { $anchor: 'x' } } })],
  ['dangling-ref', `${A}/$ref`, field({ $ref: '#/parts/b' }), field({ $ref: '#/parts/b' }, { parts: { b: {} } })],
  [
    'remote-ref',
    `${A}/$ref`,
    field({ $ref: 'b.json' }),
    field({ $ref: 'b.json' }, { $defs: { b: { $id: 'b.json' } } }),
  ],
  [
    'ref-loop',
    '/inputSchema/$defs/b/allOf/0',
    field(ref('b'), { $defs: { b: { allOf: [ref('b')] } } }),
    field({ $ref: '#' }),
  ],
  ['ref-explosion', '/inputSchema', doubling(2000), doubling(5)],
  ['too-deep', '', nested(300), nested(100)],
  ['invalid-pattern', `${A}/pattern`, field({ pattern: '(?P<n>a)' }), field({ pattern: '(?<n>a)' })],
  ['non-unicode-pattern', `${A}/pattern`, field({ pattern: 'a\\_b' }), field({ pattern: 'a\\.b' })],
  ['catastrophic-pattern', `${A}/pattern`, field({ pattern: '^(a+)+$' }), field({ pattern: '^(a+b)+$' })],
  [
    'unknown-required',
    '/inputSchema/required',
    input({ required: ['b'] }),
    input({ required: ['b'], allOf: [ref('c')], $defs: { c: { properties: { b: {} } } } }),
  ],
  [
    'unknown-required',
    '/inputSchema/anyOf/0/required',
    field({}, { anyOf: [{ required: ['b'] }] }),
    field({}, { anyOf: [{ required: ['a'] }] }),
  ],
  [
    'forbidden-required',
    '/inputSchema/required',
    field({}, { required: ['b'], additionalProperties: false }),
    field({}, { required: ['a'], additionalProperties: false }),
  ],
  ['wrong-default', `${A}/default`, field({ type: 'integer', default: '1' }), field({ type: 'number', default: 1 })],
  [
    'wrong-default',
    `${A}/default`,
    field({ ...ref('b'), default: 2 }, { $defs: { b: { enum: [1] } } }),
    field({ enum: [{ x: 1 }], default: { x: 1 } }),
  ],
  [
    'null-default',
    `${A}/default`,
    field({ type: 'string', default: null }),
    field({ anyOf: [{ type: 'string' }, { type: 'null' }], default: null }),
  ],
  ['wrong-enum', `${A}/enum`, field({ type: 'string', enum: ['a', 1] }), field({ enum: ['a', 1] })],
  ['impossible-enum', `${A}/enum`, field({ type: 'integer', enum: ['1'] }), field({ type: 'integer', enum: [1] })],
  ['impossible-bounds', `${A}/minLength`, field({ minLength: 2, maxLength: 1 }), field({ minLength: 2, maxLength: 2 })],
  [
    'impossible-bounds',
    `${A}/exclusiveMinimum`,
    field({ type: 'integer', exclusiveMinimum: 0, exclusiveMaximum: 1 }),
    field({ type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 }),
  ],
  ['duplicate-name', '/name', [tool(), tool()], [tool(), tool({ name: 'Find' })]],
  ['unusual-name', '/name', tool({ name: 'a b' }), tool({ name: 'a.b-c_d' })],
  ['unusual-name', '/name', tool({ name: 'a'.repeat(129) }), tool({ name: 'a'.repeat(128) })],
  ['missing-description', '/description', tool({ description: ' ' }), tool({ description: '都市を探す' })],
  ['useless-description', '/description', tool({ description: 'Find.' }), tool({ description: 'Find cities.' })],
  [
    'undescribed-parameters',
    A,
    input({ properties: { a: {}, b: {} } }),
    input({ properties: { a: ref('b') }, $defs: { b: { description: 'A value.' } } }),
  ],
  [
    'missing-annotations',
    '/annotations',
    tool({ annotations: { title: 'Find' } }),
    tool({ annotations: { readOnlyHint: false } }),
  ],
];

test.each(CASES)('%s at "%s"', (rule, pointer, fires, nearMiss) => {
  const fired = overTools(SCHEMA_RULES, [fires].flat()).filter(
    (one) => rule === 'missing-annotations' || one.rule !== 'schema/missing-annotations',
  );
  expect(fired).toMatchObject([{ rule: `schema/${rule}`, pointer, tool: expect.any(String) }]);
  expect(overTools(SCHEMA_RULES, [nearMiss].flat())).toEqual([]);
});

test('the table covers every rule', () => {
  expect(new Set(CASES.map(([rule]) => `schema/${rule}`))).toEqual(new Set(SCHEMA_RULES.rules.map(({ id }) => id)));
});

test.each([
  [tool({ outputSchema: { type: 'array' } }), '2025-11-25', '2026-07-28'],
  [field({ type: 'number', 'x-mcp-header': 'A' }), '2026-07-28', '2025-11-25'],
  [tool({ annotations: {} }), '2025-03-26', '2024-11-05'],
])('the revision decides, case %#', (entry, firesIn, passesIn) => {
  expect(overTools(SCHEMA_RULES, [entry], { revision: firesIn })).toHaveLength(1);
  expect(overTools(SCHEMA_RULES, [entry], { revision: passesIn })).toEqual([]);
});

test('neither a long chain of references nor deep nesting overflows the stack', () => {
  expect(overTools(SCHEMA_RULES, [chain(20_000, (next) => next)])).toEqual([]);
  const deep = toolOf(`{"inputSchema":${'{"not":'.repeat(50_000)}{}${'}'.repeat(50_001)}`, 0);
  const fired = [];
  SCHEMA_RULES.checkCatalog({ tools: [deep], serverName: 'demo' }, (rule) => fired.push(rule.id));
  expect(fired).toEqual(['schema/too-deep']);
});

test.each([
  /(a+)+$/,
  /^a*a*a*a*a*a*a*a*a*a*a*a*b$/,
  /^(.*,){20}x$/,
  /^\d+\w+\d+\w+\d+$/,
  /(a|a)*$/,
  /(a|aa)+$/,
  /^(\w+\s?)*$/,
  /(.*,)+x/,
  /(x+x+)+y/,
  /(\d|\w)+$/,
  /(?=(a*)*b)/,
  /(a+){2,50}$/,
  /(\p{L}+ ?)+$/u,
])('%s is catastrophic', ({ source }) => {
  expect(isCatastrophic(source)).toBe(true);
});

test.each([
  /(a|ab)*$/,
  /^a*a*a*a*b$/,
  /^a*b*a*b*a*b*$/,
  /^([^,]*,){20}x$/,
  /^\d+\.\d+\.\d+-\w+\.\w+\.\w+$/,
  /^(\w+\.)+\w+$/,
  /^(\/[^/]+)*$/,
  /^"([^"\\]|\\.)*"$/,
  /^(?:[\da-z]{4})*$/,
  /^(\p{L}|\p{N})+$/u,
  /^(?:[\w'+-]+\.)*[\w'+-]*[\w+-]@(?:[A-Za-z\d][A-Za-z\d-]*\.)+[A-Za-z]{2,}$/,
  /^([a-z\d](?:[a-z\d-]{0,61}[a-z\d])?\.)+[a-z]{2,63}$/,
])('%s is harmless', ({ source }) => {
  expect(isCatastrophic(source)).toBe(false);
});
