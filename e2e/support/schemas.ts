/** Generated schemas and values, for the property tests of forms. */
import fc from 'fast-check';

const name = fc.constantFrom('a', 'b', '1', '', 'a/b', 'é');
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });

const { object } = fc.letrec<{ value: string; object: string }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      '1.0',
      '-0',
      '1E+2',
      '9007199254740993',
      '"\\u0041"',
      '"\\ud800"',
      '""',
      'null',
      'true',
      '1',
      '"x"',
    ),
    fc.json({ maxDepth: 1 }),
    fc.array(tie('value'), { maxLength: 3 }).map((items) => `[${items}]`),
    tie('object'),
  ),
  object: fc
    .array(
      fc.tuple(fc.oneof(name, name, fc.constantFrom('__proto__', 'constructor', '\\u006b', '\\"')), tie('value')),
      {
        maxLength: 4,
      },
    )
    .map((members) => `{${members.map(([key, json]) => `"${key}":${json}`)}}`),
}));

/** Compact JSON, with all that a parser would lose. */
export const anyObjectText = object;

const numeric = fc
  .tuple(
    fc.constantFrom('number', 'integer'),
    fc.integer({ min: -50, max: 50 }),
    maybe(fc.constantFrom(1, 2, 7)),
    maybe(fc.constantFrom('minimum', 'exclusiveMinimum')),
    maybe(fc.constantFrom('maximum', 'exclusiveMaximum')),
  )
  .map(([type, low, multipleOf, lower, upper]) => ({
    type,
    multipleOf,
    ...(lower && { [lower]: low }),
    ...(upper && { [upper]: low + 30 }),
  }));

const formats = ['date-time', 'date', 'time', 'email', 'uri', 'uuid', 'ipv4', 'ipv6', 'hostname', 'duration'];
const textual = fc
  .oneof(
    fc.tuple(fc.nat(12), maybe(fc.nat(3))).map(([minLength, more]) => ({
      minLength,
      maxLength: more === undefined ? undefined : minLength + more + 1,
    })),
    fc.record({ pattern: fc.constantFrom('^[a-f]{4}-\\d+$', '^#[0-9A-F]{6}$', '^\\d*$') }),
  )
  .map((rest) => ({ type: 'string', ...rest }));

/** Each has at least three values. */
const roomy = fc.oneof(numeric, textual, fc.constant({ enum: ['x', 2, { a: 1 }] }));

const leaf = fc.oneof(
  roomy,
  // Servers do publish defaults that their own schemas refuse.
  fc.tuple(numeric, fc.constantFrom(null, 0, 'none')).map(([schema, value]) => ({ ...schema, default: value })),
  fc.constantFrom(...formats, 'relative-json-pointer', 'byte').map((format) => ({ type: 'string', format })),
  fc.constantFrom<unknown>(
    true,
    {},
    { type: 'boolean' },
    { type: 'null' },
    { const: 'k' },
    { type: ['integer', 'string', 'null'] },
    { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 },
    { oneOf: [{ const: 1, title: 'One' }, { const: 2 }] },
    { $ref: '#/$defs/Tree' },
    { $ref: '#/$defs/List' },
  ),
);

const $defs = {
  Tree: {
    type: 'object',
    properties: { kids: { type: 'array', items: { $ref: '#/$defs/Tree' } } },
    required: ['kids'],
  },
  List: {
    type: 'object',
    properties: { next: { anyOf: [{ $ref: '#/$defs/List' }, { type: 'null' }] } },
    required: ['next'],
  },
};

const tagged = (kind: unknown, value: unknown) => ({
  type: 'object',
  properties: { kind: { const: kind }, value },
  required: ['kind', 'value'],
});

const { record } = fc.letrec<{ schema: unknown; record: object }>((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3 },
    leaf,
    tie('record'),
    fc.record({ type: fc.constant('array'), items: tie('schema'), minItems: maybe(fc.nat(2)) }),
    roomy.map((items) => ({ type: 'array', items, minItems: 3, uniqueItems: true })),
    fc.array(tie('schema'), { minLength: 1, maxLength: 2 }).map((prefixItems) => ({ prefixItems, items: false })),
    fc.record({ additionalProperties: tie('schema'), minProperties: maybe(fc.nat(2)) }),
    fc.tuple(tie('schema'), fc.oneof(tie('schema'), fc.constant({ type: 'null' }))).map((anyOf) => ({ anyOf })),
  ),
  record: fc.oneof(
    fc
      .tuple(
        fc.uniqueArray(fc.tuple(name, tie('schema'), fc.boolean()), { selector: ([key]) => key, maxLength: 3 }),
        fc.boolean(),
      )
      .map(([members, isClosed]) => ({
        type: 'object',
        properties: Object.fromEntries(members),
        required: members.filter((member) => member[2]).map(([key]) => key),
        additionalProperties: isClosed ? false : undefined,
      })),
    fc
      .tuple(tie('schema'), tie('schema'))
      .chain(([a, b]) =>
        fc.constantFrom<object>(
          { oneOf: [tagged(1, a), tagged('two', b)] },
          { properties: { a, b }, oneOf: [{ required: ['a'] }, { required: ['b'] }] },
          { allOf: [{ properties: { a }, required: ['a'] }, { properties: { b } }] },
          { properties: { a, b }, required: ['a'], dependentRequired: { a: ['b'] } },
          { properties: { a, b }, minProperties: 1, maxProperties: 1 },
          JSON.parse(
            `{"properties":{"on":{"type":"boolean"}},"if":{"properties":{"on":{"const":true}}},"then":${JSON.stringify(tagged(1, a))},"else":${JSON.stringify(tagged(2, b))}}`,
          ),
        ),
      ),
  ),
}));

/** A tool's input schema that some value satisfies. */
export const anySchema = record.map((schema) => ({ type: 'object', ...schema, $defs }));
