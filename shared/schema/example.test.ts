import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anySchema } from '../../e2e/support/schemas.ts';
import { JsonSpan } from '../json/span.ts';
import { syntaxProblem } from '../json/value.ts';
import { exampleOf } from './example.ts';
import { FormModel } from './model.ts';
import { violationsOf } from './validate.ts';

const example = (schema: string) => exampleOf(new FormModel(JsonSpan.of(schema)));

test('an example is valid for any schema that can be satisfied', () => {
  fc.assert(
    fc.property(
      anySchema.map((schema) => JSON.stringify(schema)),
      (schema) => {
        expect(violationsOf(schema, example(schema))).toEqual([]);
      },
    ),
  );
});

test.each([
  ['{"type":"integer","default":5}', '5'],
  ['{"type":"number","examples":[1.0],"default":2}', '1.0'],
  ['{"type":"integer","minimum":1,"default":0}', '1'],
  ['{"type":"string","format":"uri","default":""}', '"https://example.com/"'],
  ['{"type":"integer","minimum":9007199254740993}', '9007199254740993'],
  ['{"type":"string","format":"constructor"}', '"example"'],
  ['{"type":"string","pattern":"^$"}', '""'],
  ['{"type":"string","pattern":"^data:$","description":"In base64"}', '"data:"'],
  ['{"enum":["a","b"],"not":{"const":"a"}}', '"b"'],
  ['{"properties":{"a":{"const":1},"b":{"const":2}},"required":["b"]}', '{"b":2}'],
])('the example of %s is %s', (schema, json) => {
  expect(example(schema)).toBe(json);
});

test.each([
  '{"properties":{"a":{"$ref":"#"},"b":{"$ref":"#"}},"required":["a","b"]}',
  '{"type":"array","minItems":1000000000,"items":{"$ref":"#"}}',
  '{"type":"array","minItems":5,"uniqueItems":true,"items":{"type":"boolean"}}',
  '{"type":"string","minLength":1000000000,"pattern":"((a{999}){999}){999}"}',
  '{"type":"object","minProperties":1000000000}',
  '{"type":"number","exclusiveMinimum":1e999}',
  'false',
])('%s still gives JSON of a modest size', (schema) => {
  const json = example(schema);
  expect([syntaxProblem(json), json.length < 100_000]).toEqual([undefined, true]);
});
