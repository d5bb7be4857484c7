import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonSpan } from '../json/span.ts';
import { fieldsOf } from './fields.ts';
import { argumentsOf, type Draft, EMPTY_DRAFT, inView, problemOf, withEntry } from './form.ts';
import { jsonOfPair } from './pairs.ts';

const fieldOf = (schema: string, rest = '') => fieldsOf(JsonSpan.of(`{"properties":{"p":${schema}}${rest}}`))[0]!;

test.each([
  [
    '{"anyOf":[{"type":"string"},{"type":"null"}],"default":null}',
    { control: 'string', nullable: true, defaultJson: 'null' },
  ],
  ['{"type":["integer","null"]}', { control: 'integer', nullable: true }],
  ['{"anyOf":[{"enum":["a"]},{"type":"null"}]}', { control: 'enum', nullable: true, options: [{ json: '"a"' }] }],
  [
    '{"oneOf":[{"const":9007199254740993,"title":"Big"}]}',
    { options: [{ json: '9007199254740993', label: 'Big (9007199254740993)' }] },
  ],
  ['{"$ref":"#/$defs/Level","description":"outer"}', { control: 'enum', description: 'outer' }],
  ['{"$ref":"#/$defs/Missing"}', { control: 'json' }],
  ['{"$ref":"#/properties/p"}', { control: 'json' }],
  ['{"anyOf":[{"$ref":"#/properties/p"},{"$ref":"#/properties/p"}]}', { control: 'json' }],
  ['true', { control: 'json' }],
])('reads %s', (schema, expected) => {
  expect(fieldOf(schema, ',"$defs":{"Level":{"enum":[1,2],"description":"inner"}}')).toMatchObject(expected);
});

test('an untouched form sends nothing, and typed text goes out as typed, in the order of the schema', () => {
  const fields = fieldsOf(JsonSpan.of('{"properties":{"a":{"type":"number","default":5},"b":{"type":"string"}}}'));
  expect(argumentsOf(EMPTY_DRAFT).json).toBe('{}');
  const entries = withEntry(withEntry([], fields, 'b', { as: 'string', text: '007' }), fields, 'a', {
    as: 'number',
    text: '1.0',
  });
  expect(argumentsOf({ view: 'form', entries }).json).toBe('{"a":1.0,"b":"007"}');
});

test('a value that breaks its schema is marked', () => {
  const field = fieldOf('{"type":"integer","exclusiveMinimum":0}');
  expect(['1', '0', '1.5', '"x"', 'null'].map((json) => problemOf(field, json))).toEqual([
    undefined,
    'Must be above 0.',
    'Must be an integer.',
    'Must be an integer.',
    'Must not be null.',
  ]);
});

test('JSON to form to JSON changes nothing, whatever the schema says', () => {
  const name = fc.constantFrom('a', 'b', '1', '__proto__');
  const schema = fc.constantFrom('{"type":"string"}', '{"type":"number"}', '{"type":"boolean"}', '{"enum":[1]}', '{}');
  const value = fc.oneof(fc.json(), fc.constantFrom('1.0', '9007199254740993', '"\\u0041"', '""'));
  const objectText = (item: fc.Arbitrary<string>) =>
    fc.array(fc.tuple(name, item)).map((pairs) => `{${pairs.map(([key, json]) => `"${key}":${json}`).join(',')}}`);
  fc.assert(
    fc.property(objectText(schema), objectText(value), (properties, text) => {
      const fields = fieldsOf(JsonSpan.of(`{"properties":${properties}}`));
      const form = inView({ view: 'json', text }, 'form', fields) as Draft;
      expect(argumentsOf(form).json).toBe(text);
      expect(argumentsOf(inView(form, 'json', fields)!).json).toBe(text);
    }),
  );
});

test.each([
  ['{"type":"string"}', '007', '"007"'],
  ['{"type":"string"}', 'true', '"true"'],
  ['{"type":["string","null"]}', 'null', '"null"'],
  ['{"type":["integer","null"]}', 'null', 'null'],
  ['{"type":"integer"}', '9007199254740993', '9007199254740993'],
  ['{"enum":[1,"2"]}', '2', '"2"'],
  ['{"type":"array"}', '[1.0, 2]', '[1.0,2]'],
  ['{}', 'plain words', '"plain words"'],
])('with %s, p=%s sends %s', (schema, text, json) => {
  expect(jsonOfPair('p', text, fieldOf(schema))).toBe(json);
});

test('a pair that cannot have its type is refused by name', () => {
  expect(() => jsonOfPair('p', 'yes', fieldOf('{"type":"boolean"}'))).toThrow(
    'p takes a boolean, and "yes" is not one',
  );
});
