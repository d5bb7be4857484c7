import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyObjectText, anySchema } from '../../e2e/support/schemas.ts';
import { JsonSpan } from '../json/span.ts';
import { blankOf, moved, NULL, withBranch, withEntry } from './edits.ts';
import { argumentsOf, draftFrom, draftOf, EMPTY_DRAFT, inView, jsonOf, valueOf } from './form.ts';
import type { ObjectValue, Value } from './form.ts';
import { FormModel } from './model.ts';
import { schemasOfItem } from './shape.ts';

const modelOf = (schema: unknown) => new FormModel(JsonSpan.of(JSON.stringify(schema)));
const text = (typed: string): Value => ({ as: 'string', text: typed });
const number = (typed: string): Value => ({ as: 'number', text: typed });
const sent = (value: Value | undefined) => argumentsOf(draftOf(value)).json;

function formOf(schema: unknown) {
  const model = modelOf(schema);
  let value: ObjectValue | undefined;
  const shape = () => model.shape(model.root, sent(value), value?.choices);
  return {
    set: (name: string, to: Value | undefined) => sent((value = withEntry(model, shape(), value, name, to))),
    pick: (branch: number) => sent((value = withBranch(model, model.root, shape(), value, 0, branch) as ObjectValue)),
  };
}

test('a field is omitted, null or a value, and a default is never sent', () => {
  const form = formOf({ properties: { a: { type: 'number', default: 5 }, b: { type: ['string', 'null'] } } });
  expect(argumentsOf(EMPTY_DRAFT).json).toBe('{}');
  expect(form.set('b', NULL)).toBe('{"b":null}');
  expect(form.set('b', text(''))).toBe('{"b":""}');
  expect(form.set('b', undefined)).toBe('{}');
});

test("members go out in the schema's order, and unknown ones after them", () => {
  const form = formOf({ properties: { a: {}, b: {} } });
  form.set('b', text('007'));
  form.set('z', NULL);
  expect(form.set('a', number('1.0'))).toBe('{"a":1.0,"b":"007","z":null}');
});

test.each([
  ['-3.05', '-3.05'],
  ['1.0', '1.0'],
  [' 1E5 ', '1E5'],
  ['18014398509481985', '18014398509481985'],
  ['-', '"-"'],
  ['007', '"007"'],
])('%s in a number field goes out as %s', (typed, json) => {
  expect(jsonOf(number(typed))).toBe(json);
});

test('a nested object that is typed in and cleared leaves nothing, unless it was asked for', () => {
  const model = modelOf({ properties: { n: { type: 'integer' } } });
  const shape = model.shape(model.root);
  const cleared = (start?: ObjectValue) =>
    withEntry(model, shape, withEntry(model, shape, start, 'n', number('7')), 'n', undefined);
  expect(cleared()).toBeUndefined();
  expect(jsonOf(cleared(blankOf(model, shape) as ObjectValue)!)).toBe('{}');
});

test('a branch fills in its constant, shares common members, and keeps what was typed in it', () => {
  const form = formOf({
    properties: { note: { type: 'string' } },
    oneOf: [
      { properties: { k: { const: 1 }, x: { type: 'string' } } },
      { properties: { k: { const: 2 }, y: { type: 'string' } } },
    ],
  });
  expect(form.set('x', text('a'))).toBe('{"k":1,"x":"a"}');
  form.set('note', text('n'));
  expect(JSON.parse(form.pick(1)!)).toEqual({ k: 2, note: 'n' });
  expect(JSON.parse(form.pick(0)!)).toEqual({ k: 1, x: 'a', note: 'n' });
});

test('a new tuple has its items, and items can be reordered', () => {
  const model = modelOf({ prefixItems: [{ type: 'boolean' }, { enum: [3, 4] }] });
  expect(jsonOf(blankOf(model, model.shape(model.root)))).toBe('[false,3]');
  expect([moved([1, 2, 3], 0, 2), moved([1, 2, 3], 2, 1)]).toEqual([
    [2, 3, 1],
    [1, 3, 2],
  ]);
});

test('what a view cannot hold stays in the other', () => {
  const broken = draftOf({ as: 'object', entries: [{ name: 'p', as: 'json', text: '{' }] });
  expect([argumentsOf(broken).problem, inView(broken, 'json')]).toEqual(['p is not JSON yet.', undefined]);
  for (const json of ['[1]', '{"a":', '{"\\u0061":1}']) expect(draftFrom(json)).toEqual({ view: 'json', text: json });
  expect(argumentsOf({ view: 'json', text: '['.repeat(1001) + ']'.repeat(1001) }).problem).toContain('1,000 levels');
});

test('JSON to form to JSON changes nothing', () => {
  fc.assert(
    fc.property(anyObjectText, (json) => {
      const draft = draftFrom(json);
      expect(argumentsOf(draft).json).toBe(json);
      expect(argumentsOf(inView(draft, 'json')!).json).toBe(json);
      expect(draft.view === 'form' || json.includes('\\u006b')).toBe(true);
    }),
  );
});

/** Does what a user can: draws each value, and sets each member to what it already holds. */
function redrawn(model: FormModel, schemas: JsonSpan[], value: Value): Value {
  const shape = model.shape(schemas, jsonOf(value), value.choices);
  if (value.as === 'array')
    return { ...value, items: value.items.map((item, at) => redrawn(model, schemasOfItem(shape, at) ?? [], item)) };
  if (value.as !== 'object') return value;
  return [...new Map(value.entries.map((entry) => [entry.name, entry]))].reduce(
    (object, [name, entry]) =>
      withEntry(model, shape, object, name, redrawn(model, shape.properties.get(name) ?? shape.others ?? [], entry))!,
    value,
  );
}

test('no schema changes a value that is drawn with it, valid or not', () => {
  fc.assert(
    fc.property(anySchema, anyObjectText, (schema, json) => {
      const model = modelOf(schema);
      expect(jsonOf(redrawn(model, model.root, valueOf(JsonSpan.of(json))))).toBe(json);
    }),
  );
});

/** Fills in a form through its own controls. */
function filled(model: FormModel, schemas: JsonSpan[], next: (count: number) => number, depth: number): Value {
  let shape = model.shape(schemas);
  let value = blankOf(model, shape);
  if (shape.pickers.length > 0) {
    value = withBranch(model, schemas, shape, value, 0, next(shape.pickers[0]!.labels.length));
    shape = model.shape(schemas, undefined, value.choices);
  }
  const child = (own: JsonSpan[] = []) => (depth > 3 || next(6) === 0 ? NULL : filled(model, own, next, depth + 1));
  if (value.as === 'array')
    return { ...value, items: Array.from({ length: next(3) }, (_, at) => child(schemasOfItem(shape, at))) };
  if (value.as === 'object')
    return [...shape.properties].reduce(
      (object, [name, own]) => withEntry(model, shape, object, name, next(4) === 0 ? undefined : child(own))!,
      value,
    );
  const typed = ['1.0', '-0', '9007199254740993', '1e400', 'true', '"\\u0041"', '{"a":1,"a":2}', '', '-', 'é\n"\\'];
  return { ...value, text: typed[next(value.as === 'json' ? 7 : typed.length)]! };
}

test('form to JSON to form changes nothing', () => {
  fc.assert(
    fc.property(anySchema, fc.array(fc.nat(), { minLength: 40 }), (schema, dice) => {
      let at = 0;
      const model = modelOf(schema);
      const form = draftOf(filled(model, model.root, (count) => dice[at++ % dice.length]! % count, 0));
      const json = inView(form, 'json')!;
      const again = inView(json, 'form')!;
      expect(argumentsOf(again).json).toBe(argumentsOf(form).json!);
      expect(inView(again, 'json')).toEqual(json);
      expect(inView(inView(again, 'json')!, 'form')).toEqual(again);
    }),
  );
});
