import { expect, test } from 'vitest';
import { JsonSpan } from '../json/span.ts';
import { fieldsOf } from './fields.ts';
import { jsonOfPair } from './pairs.ts';

const fieldOf = (schema: string) => fieldsOf(JsonSpan.of(`{"properties":{"p":${schema}}}`))[0]!;

test('the fields of every branch are offered, and only those of all are required', () => {
  const schema = {
    oneOf: [
      { properties: { k: { const: 1 }, x: { type: 'string' } }, required: ['k', 'x'] },
      { properties: { k: { const: 2 } }, required: ['k'] },
    ],
  };
  expect(fieldsOf(JsonSpan.of(JSON.stringify(schema)))).toMatchObject([
    { name: 'k', required: true, options: [{ json: '1' }, { json: '2' }] },
    { name: 'x', required: false, types: ['string'] },
  ]);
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
