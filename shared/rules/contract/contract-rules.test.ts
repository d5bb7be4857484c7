import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catalogOf, overTools } from '../../../e2e/support/rules.ts';
import { SCHEMA_RULES } from '../schema/schema-rules.ts';
import { compareCatalogs, CONTRACT_RULES } from './contract-rules.ts';

function changes(before, after) {
  const fired = [];
  compareCatalogs(catalogOf([before].flat()), catalogOf([after].flat()), (rule, found) =>
    fired.push({ rule: rule.id.replace('contract/', ''), ...found }),
  );
  return fired;
}
const rulesFor = (before, after) => changes(before, after).map(({ rule }) => rule);

const tool = (rest = {}) => ({ name: 'find', inputSchema: { type: 'object' }, ...rest });
const input = (a, root = {}) => tool({ inputSchema: { type: 'object', properties: { a }, ...root } });
const output = (a, root = {}) => tool({ outputSchema: { type: 'object', properties: { a }, ...root } });
const hints = (annotations) => tool({ annotations });
const [TEXT, NULL, CLOSED, REF] = [
  { type: 'string' },
  { type: 'null' },
  { additionalProperties: false },
  { $ref: '#/$defs/b' },
];
const tagged = (kind, value) => ({ type: 'object', properties: { kind: { const: kind }, value } });
const tree = (value) => input(REF, { $defs: { b: { properties: { value, children: { items: REF } } } } });
const tasks = (taskSupport) => tool({ execution: { taskSupport } });
const dynamic = (b) => input({ $dynamicRef: '#b' }, { $defs: { b: { $dynamicAnchor: 'b', ...b } } });
const dependent = (b) => input(TEXT, { dependencies: { a: REF }, $defs: { b } });

const CASES: [rule: string, before: unknown, after: unknown, nearMiss: unknown][] = [
  ['tool-removed', [tool(), tool({ name: 'b' })], tool(), [tool({ name: 'b' }), tool()]],
  ['tool-added', tool(), [tool(), tool({ name: 'b' })], tool({ title: 'b' })],
  ['input-narrowed', input(TEXT, CLOSED), input(undefined, CLOSED), input(undefined)],
  ['input-widened', input(undefined), input(TEXT), input(undefined, CLOSED)],
  ['input-dropped', input(TEXT), input(undefined), input({})],
  ['default-changed', input({ default: [1] }), input({ default: [2] }), input({ default: [1], title: 'A' })],
  ['output-widened', output(TEXT, { required: ['a'] }), output(TEXT), output(TEXT, { required: ['a', 'b'] })],
  ['output-removed', output(TEXT), output(undefined), output({})],
  ['output-removed', output(TEXT), tool(), output({})],
  ['output-narrowed', tool(), output(TEXT), input(TEXT)],
  [
    'closed-output-extended',
    output(undefined, CLOSED),
    output(TEXT, CLOSED),
    output(undefined, { ...CLOSED, title: 'A' }),
  ],
  ['closed-output-extended', output(TEXT, CLOSED), output(TEXT), output(TEXT, { ...CLOSED, title: 'A' })],
  ['input-narrowed', input(TEXT), input(TEXT, CLOSED), input(TEXT, { additionalProperties: {} })],
  ['execution-narrowed', tool(), tasks('required'), tasks('optional')],
  ['execution-narrowed', tasks('optional'), tasks('forbidden'), tool()],
  [
    'input-widened',
    input({ anyOf: [{ type: 'object' }, NULL] }),
    input({ anyOf: [tagged('x'), NULL] }),
    input({ anyOf: [NULL] }),
  ],
  [
    'unclassified',
    input({ enum: [1] }),
    input({ enum: [1], not: { const: 2 } }),
    input({ enum: [1], not: { const: 1 } }),
  ],
  [
    'unclassified',
    input(TEXT, { required: ['a'] }),
    input(TEXT, { required: ['a'], anyOf: [{ required: ['a'] }] }),
    input(TEXT),
  ],
  [
    'unclassified',
    input({
      anyOf: [
        { ...TEXT, pattern: 'a' },
        { ...TEXT, pattern: 'ab' },
      ],
    }),
    input({ ...TEXT, pattern: 'a' }),
    input(TEXT),
  ],
  ['unclassified', dynamic({}), dynamic(TEXT), dynamic({ title: 'A' })],
  ['unclassified', dependent({}), dependent({ required: ['c'] }), dependent({ title: 'A' })],
  ['less-safe', hints({ readOnlyHint: true }), tool(), hints({ readOnlyHint: true, title: 'A' })],
  ['annotations-changed', tool(), hints({ readOnlyHint: true }), hints({ readOnlyHint: false })],
  [
    'description-changed',
    tool({ description: 'A' }),
    tool({ description: 'B' }),
    tool({ description: 'A', title: 'B' }),
  ],
  ['wording-changed', input({ description: 'A' }), input({ description: 'B' }), input({ description: 'A', ...TEXT })],
  ['unclassified', input({ pattern: 'a' }), input({ pattern: 'b' }), input({})],
  [
    'unclassified',
    input({ not: REF }, { $defs: { b: TEXT } }),
    input({ not: REF }, { $defs: { b: {} } }),
    input({ not: TEXT }),
  ],
  ['unclassified', input({ 'x-unit': 's' }), input({ 'x-unit': 'ms' }), input({ 'x-unit': 's', ...TEXT })],
];

test.each(CASES)('%s, case %#', (rule, before, after, nearMiss) => {
  expect(changes(before, after)).toMatchObject([{ rule, tool: expect.any(String), pointer: expect.any(String) }]);
  expect(rulesFor(before, nearMiss)).not.toContain(rule);
});

test('the table covers every rule', () => {
  expect(new Set(CASES.map(([rule]) => `contract/${rule}`))).toEqual(new Set(CONTRACT_RULES.rules.map(({ id }) => id)));
});

test.each([
  [{ type: 'number' }, { type: 'integer' }],
  [{ enum: [1, 2] }, { const: 1 }],
  [TEXT, { ...TEXT, enum: ['a'] }],
  [{ minimum: 0 }, { exclusiveMinimum: 0 }],
  [{ maxLength: 5 }, { maxLength: 4 }],
  [{}, { pattern: 'a' }],
  [{ multipleOf: 2 }, { multipleOf: 4 }],
  [{ required: [] }, { required: [], anyOf: [{ required: ['a'] }, { required: ['b'] }] }],
  [{}, { dependentRequired: { a: ['b'] } }],
  [{ dependencies: { a: ['b'] } }, { dependencies: { a: ['b', 'c'] } }],
  [TEXT, { ...TEXT, not: { const: 'x' } }],
  [
    { anyOf: [{ properties: { k: { enum: ['a', 'b'] } }, type: 'object' }, TEXT] },
    { anyOf: [{ properties: { k: { const: 'a' } }, type: 'object' }, TEXT] },
  ],
  [{ anyOf: [{ enum: ['a'] }, { enum: ['b'] }, { type: 'number' }] }, { enum: ['a', 'b'] }],
  [{ oneOf: [tagged('x', {}), tagged('y', {})] }, { oneOf: [tagged('x', {})] }],
  [{}, { required: ['b'] }],
  [{}, { items: TEXT }],
  [{ anyOf: [TEXT, NULL] }, TEXT],
  [{}, { anyOf: [TEXT, NULL] }],
  [{ oneOf: [tagged('x', {}), tagged('y', {})] }, { oneOf: [tagged('y', TEXT), tagged('x', {})] }],
])('%j is wider than %j', (wide, narrow) => {
  expect(rulesFor(input(wide), input(narrow))).toEqual(['input-narrowed']);
  expect(rulesFor(input(narrow), input(wide))).toEqual(['input-widened']);
  expect(rulesFor(output(wide), output(narrow))).toEqual(['output-narrowed']);
  expect(rulesFor(output(narrow), output(wide))).toEqual(['output-widened']);
});

test.each([
  [
    { type: 'string', enum: ['a', 'b'] },
    { enum: ['b', 'a'], type: 'string' },
  ],
  [tagged('x', TEXT), REF],
  [tagged('x', TEXT), { allOf: [REF] }],
  [{ anyOf: [tagged('x', TEXT), NULL] }, { anyOf: [NULL, REF] }],
  [{ type: ['string', 'null'] }, { anyOf: [TEXT, NULL] }],
  [{}, { propertyNames: TEXT }],
  [{ type: 'integer' }, { type: 'integer', minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER }],
  [{ enum: [1, 2] }, { oneOf: [{ const: 1 }, { const: 2 }] }],
  [{}, { additionalProperties: true, minItems: 0, properties: {} }],
])('%j says the same as %j', (one, other) => {
  const moved = input(other, { $defs: { b: tagged('x', TEXT) } });
  expect([...changes(input(one), moved), ...changes(moved, input(one))]).toEqual([]);
});

test('a change inside a recursive definition is told once, where it is written', () => {
  expect(changes(tree({}), tree(TEXT))).toMatchObject([
    { rule: 'input-narrowed', pointer: '/inputSchema/$defs/b/properties/value/type' },
  ]);
});

test('a new property is compared with the schema that it answered to before', () => {
  const map = { additionalProperties: TEXT };
  expect(rulesFor(input(undefined, map), input({ type: 'number' }, map))).toContain('input-narrowed');
  expect(rulesFor(input(undefined, map), input(TEXT, map))).toEqual(['input-widened']);
});

test('closing an object says what is refused', () => {
  expect(changes(input(TEXT), input(TEXT, CLOSED))[0].message).toBe(
    'Properties other than those listed are now refused.',
  );
});

test('no message quotes a secret', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const key = `${['-----BEGIN', 'PRIVATE KEY-----'].join(' ')}\n${'a1B2'.repeat(16)}\na1B2`;
  const found = [token, `\n${token}`, key].flatMap((secret) => [
    ...changes(input({ default: { [secret]: secret } }), input({ default: secret })),
    ...changes(tool({ description: `${secret} A` }), tool({ description: 'B' })),
  ]);
  found.push(...changes(tool({ description: `${token} A` }), tool({ description: `${token} B` })));
  expect(found).toHaveLength(7);
  expect(JSON.stringify(found)).not.toContain('a1B2');
});

const KEYWORDS =
  'type enum const default required properties items anyOf oneOf allOf not $ref $defs $id $schema b pattern patternProperties minimum exclusiveMaximum additionalProperties dependencies dependentRequired $dynamicRef propertyNames toString'.split(
    ' ',
  );
const { anything } = fc.letrec((tie) => ({
  anything: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom('#', '#/$defs/b', '#/properties', 'object', 'string', '(a|[b-])+'),
    ),
    fc.array(tie('anything'), { maxLength: 3 }),
    { weight: 4, arbitrary: fc.dictionary(fc.constantFrom(...KEYWORDS), tie('anything'), { maxKeys: 5 }) },
  ),
}));
const anyTool = fc.record({
  name: fc.constant('a'),
  inputSchema: anything,
  outputSchema: anything,
  annotations: anything,
});

test('no JSON makes a rule throw, and a catalog does not differ from itself', () => {
  fc.assert(
    fc.property(anyTool, anyTool, fc.jsonValue(), (one, other, junk) => {
      overTools(SCHEMA_RULES, [one, other, junk]);
      changes([one, junk], [other, {}]);
      expect(changes([one, junk], [one, junk])).toEqual([]);
      // An unused definition gets the pair past the shortcut for equal text.
      const [plain, padded] = [{}, { definitions: { unused: {} } }].map((root) => input(one.inputSchema, root));
      expect(changes(plain, padded)).toEqual([]);
    }),
    { seed: 20_260_728, numRuns: 500 },
  );
});
