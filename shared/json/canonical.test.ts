import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonical } from './canonical.ts';
import { JsonSpan } from './span.ts';
import { isObject } from './value.ts';

const of = (json: string): string => canonical(JsonSpan.of(json));

test.each([
  ['1.0', '1'],
  ['-0.0', '0'],
  ['12.50E+2', '1250'],
  ['-125e-5', '-0.00125'],
  ['9007199254740993.00', '9007199254740993'],
  ['10e999999999', '1e1000000000'],
  ['"\\u0061\\/"', '"a/"'],
  ['{ "b": 1, "\\u0061": [ 2, null ], "b": true }', '{"a":[2,null],"b":true}'],
])('%s is written %s', (json, expected) => expect(of(json)).toBe(expected));

test('layout and key order make no difference, and the value is kept', () => {
  const reversed = (_key: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).toReversed()) : value;
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const text = of(JSON.stringify(value));
      expect(of(JSON.stringify(value, reversed, 2))).toBe(text);
      expect(JSON.parse(text)).toEqual(JSON.parse(JSON.stringify(value)));
    }),
  );
});

test('two numbers have one text only when they are equal', () => {
  fc.assert(
    fc.property(fc.bigInt({ min: 1n }), fc.integer({ min: -60, max: 60 }), fc.nat(40), (digits, power, zeros) => {
      const text = of(`${digits}e${power}`);
      expect(of(`${digits}${'0'.repeat(zeros)}.0e${power - zeros}`)).toBe(text);
      expect(of(`${digits + 1n}e${power}`)).not.toBe(text);
    }),
  );
});
