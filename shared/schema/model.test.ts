import { expect, test } from 'vitest';
import { JsonSpan } from '../json/span.ts';
import { FormModel, textSchema } from './model.ts';
import { isRounded, ownProblem } from './problems.ts';
import { violationsOf } from './validate.ts';

const DEFS = `"$defs":{"Level":{"enum":[1,2],"description":"inner"},"a/b c":{"type":"boolean"},
  "Anchored":{"$anchor":"here","type":"integer"},"Named":{"$id":"https://example.com/named","type":"number"}},
  "definitions":{"Old":{"type":"string"}}`;

function fieldOf(schema: string, json?: string, choices?: number[]) {
  const model = new FormModel(JsonSpan.of(`{"properties":{"p":${schema}},${DEFS}}`));
  const shape = model.shape(model.shape(model.root).properties.get('p')!, json, choices);
  const controlOf = (schemas?: JsonSpan[]) => schemas && model.shape(schemas).control;
  return {
    ...shape,
    shape,
    values: shape.options.map((option) => option.json).join(),
    labels: shape.pickers[0]?.labels ?? shape.options.map(({ label }) => label),
    chosen: shape.pickers[0]?.chosen,
    members: [...shape.properties].map(
      ([name, own]) => `${name}${shape.required.has(name) ? '!' : ''} ${controlOf(own)}`,
    ),
    tuple: shape.prefix.map(controlOf),
    item: controlOf(shape.rest),
    other: controlOf(shape.others),
  };
}

test.each<[string, object]>([
  // Nullable wrappers
  [
    '{"anyOf":[{"type":"string"},{"type":"null"}],"default":null,"description":"outer"}',
    { control: 'string', nullable: true, defaultJson: 'null', description: 'outer', pickers: [] },
  ],
  ['{"type":["integer","null"]}', { control: 'integer', nullable: true, pickers: [] }],
  ['{"type":"boolean","nullable":true}', { control: 'boolean', nullable: true }],
  ['{"anyOf":[{"type":"string","enum":["a","b"]},{"type":"null"}]}', { values: '"a","b"', nullable: true }],
  ['{"enum":["a",null]}', { values: '"a"', nullable: true }],
  // Enums and constants
  ['{"enum":[1,"1",true]}', { control: 'enum', values: '1,"1",true' }],
  ['{"enum":["r","w"],"enumNames":["Read","Write"]}', { labels: ['Read (r)', 'Write (w)'] }],
  ['{"oneOf":[{"const":9007199254740993,"title":"Big"},{"const":1.0}]}', { labels: ['Big (9007199254740993)', '1.0'] }],
  ['{"anyOf":[{"enum":["a"]},{"$ref":"#/$defs/Level"}]}', { values: '"a",1,2' }],
  ['{"const":false}', { control: 'enum', values: 'false' }],
  ['{"type":"array","items":{"enum":["r","w"]},"uniqueItems":true}', { item: 'enum', isUnique: true }],
  ['{"type":"array","items":{"anyOf":[{"const":1,"title":"One"},{"const":2}]}}', { item: 'enum' }],
  // Objects, maps, arrays and tuples
  ['{"properties":{"a":{"properties":{}}},"required":["a"]}', { members: ['a! object'], isMap: false }],
  [
    '{"properties":{"__proto__":{"type":"string"}},"additionalProperties":false}',
    { members: ['__proto__ string'], other: undefined },
  ],
  ['{"additionalProperties":{"type":"number"}}', { control: 'object', isMap: true, other: 'number' }],
  ['{"patternProperties":{"^x-":{"type":"string"}}}', { isMap: true, other: 'string' }],
  ['{"type":"object"}', { isMap: true, other: 'json' }],
  [
    '{"prefixItems":[{"type":"string"},{"type":"number"}],"items":false}',
    { tuple: ['string', 'number'], item: undefined },
  ],
  ['{"items":[{"type":"string"}],"additionalItems":{"type":"boolean"}}', { tuple: ['string'], item: 'boolean' }],
  ['{"type":"array","items":{"anyOf":[{"properties":{"a":{}}},{"properties":{"b":{}}}]}}', { item: 'object' }],
  // Unions and allOf
  ['{"type":["string","number"]}', { control: 'string', labels: ['string', 'number'] }],
  [
    '{"anyOf":[{"title":"Cat","type":"object"},{"type":"array"},{"type":"null"}]}',
    { labels: ['Cat', 'array'], nullable: true },
  ],
  ['{"oneOf":[{"properties":{"k":{"const":"a"}}},{"properties":{"k":{"const":2}}}]}', { labels: ['a', 'k: 2'] }],
  [
    '{"allOf":[{"properties":{"a":{"type":"string"}}},{"properties":{"b":{"type":"number"}},"required":["a"]}]}',
    { members: ['a! string', 'b number'] },
  ],
  [
    '{"allOf":[{"type":"number","minimum":1},{"type":"integer","minimum":3}]}',
    { control: 'integer', limits: { minimum: '3' } },
  ],
  ['{"allOf":[{"enum":[1,2]},{"enum":[2.0,3]}]}', { values: '2' }],
  // References
  ['{"$ref":"#/$defs/Level","description":"outer"}', { control: 'enum', description: 'outer' }],
  ['{"$ref":"#/definitions/Old"}', { control: 'string' }],
  ['{"$ref":"#/$defs/a~1b%20c"}', { control: 'boolean' }],
  ['{"$ref":"#here"}', { control: 'integer' }],
  ['{"$ref":"https://example.com/named"}', { control: 'number' }],
  ['{"type":"array","items":{"$ref":"#"}}', { item: 'object' }],
  // Formats
  ['{"type":"string","format":"date-time"}', { format: 'date-time', isBase64: false }],
  ['{"type":"string","contentEncoding":"base64"}', { isBase64: true }],
  ['{"type":"string","format":"byte"}', { isBase64: true }],
  // What cannot be drawn
  ['true', { control: 'json', defect: undefined }],
  ['false', { control: 'json', defect: 'The schema allows no value here.' }],
  ['{"$ref":"#/$defs/Missing"}', { control: 'json', defect: expect.stringContaining('is not in it') }],
  ['{"$ref":"https://example.com/other"}', { control: 'json', defect: expect.stringContaining('is not fetched') }],
  ['{"$ref":"#/properties/p"}', { control: 'json' }],
  ['{"anyOf":[{"$ref":"#/properties/p"},{"$ref":"#/properties/p"}]}', { control: 'json' }],
  ['{"type":7,"enum":3,"$ref":[],"anyOf":{}}', { control: 'json' }],
])('draws %s', (schema, expected) => {
  expect(fieldOf(schema)).toMatchObject(expected);
});

test('a union takes the branch that the value fits, unless the user has picked one', () => {
  const schema =
    '{"oneOf":[{"type":"string"},{"properties":{"k":{"const":1}},"type":"object"},{"properties":{"k":{"const":2}},"type":"object"}]}';
  expect(['"x"', '{"k":1}', '{"k":2}', '{"k":2.0}'].map((json) => fieldOf(schema, json).chosen)).toEqual([0, 1, 2, 2]);
  expect(fieldOf(schema, '"x"', [2]).chosen).toBe(2);
});

test('a deep or wide value of a recursive union is still drawn', () => {
  const self = '{"$ref":"#/properties/p"}';
  const schema = `{"anyOf":[{"type":"string"},{"type":"array","items":${self}},{"type":"object","additionalProperties":${self}}]}`;
  const wide = JSON.stringify(Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [at, 'x'])));
  for (const json of [`${'{"a":'.repeat(12)}"x"${'}'.repeat(12)}`, wide])
    expect(fieldOf(schema, json)).toMatchObject({ control: 'object', chosen: 2 });
});

test('conditions follow the value', () => {
  const schema = `{"properties":{"on":{"type":"boolean"}},"if":{"properties":{"on":{"const":true}}},
    "then":{"properties":{"a":{"type":"string"}},"required":["a"]},"else":{"properties":{"b":{"type":"number"}}}}`;
  expect(['{}', '{"on":true}', '{"on":false}'].map((json) => fieldOf(schema, json).members.slice(1))).toEqual([
    [],
    ['a! string'],
    ['b number'],
  ]);
});

test.each([
  ['"dependentRequired":{"a":["b"]}', 'b! json'],
  ['"dependencies":{"a":["b"]}', 'b! json'],
  ['"dependentSchemas":{"a":{"properties":{"b":{"type":"string"}}}}', 'b string'],
])('%s applies once its member is there', (keyword, member) => {
  const membersFor = (json: string) => fieldOf(`{"type":"object",${keyword}}`, json).members;
  expect([membersFor('{}'), membersFor('{"a":1}')]).toEqual([[], [member]]);
});

test.each([
  ['{"type":"integer","exclusiveMinimum":0}', '1.0', undefined],
  ['{"type":"integer","exclusiveMinimum":0}', '0', 'Must be above 0.'],
  ['{"type":"integer"}', '1.5', 'Must be an integer.'],
  ['{"type":"integer"}', 'null', 'Must not be null.'],
  ['{"type":"string","maxLength":1}', '"😀"', undefined],
  ['{"type":"array","minItems":2}', '[1]', 'Must have at least 2 items.'],
  ['{"enum":["caf\\u00e9"]}', '"café"', undefined],
  ['{"enum":[9007199254740993]}', '9007199254740992', 'Must be one of the choices.'],
])('with %s, %s is marked: %s', (schema, json, problem) => {
  expect(ownProblem(fieldOf(schema).shape, JsonSpan.of(json))).toBe(problem);
});

test('an integer that JavaScript would round is known', () => {
  expect(['9007199254740991', '9007199254740993', '1e20'].map(isRounded)).toEqual([false, true, false]);
});

test("a prompt's arguments are text fields", () => {
  const model = new FormModel(textSchema([{ name: 'a', required: true }, { name: 'b' }]));
  const { properties, required } = model.shape(model.root);
  expect([[...required], model.shape(properties.get('b')!).control]).toEqual([['a'], 'string']);
});

test('full validation points at the value that is wrong, once', () => {
  const schema = '{"properties":{"a/b":{"items":{"pattern":"^x"}}},"additionalProperties":false}';
  expect(violationsOf(schema, '{"a/b":["x","y"],"c":1}')).toMatchObject([
    { pointer: '/a~1b/1', keyword: 'pattern' },
    { pointer: '/c', message: 'The schema does not allow it.' },
  ]);
});
