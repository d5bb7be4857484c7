import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonSpan } from '../json/span.ts';
import { isObject } from '../json/value.ts';
import { describeDifferences } from './differences.ts';
import { withValue } from './edit.ts';
import { fits, normalise } from './matching.ts';

const of = (json?: string): string => normalise(json === undefined ? undefined : JsonSpan.of(json));
const call = (args: string): string => of(`{"name":"x","arguments":${args}}`);
const objects = fc.dictionary(fc.string(), fc.jsonValue());
const reversed = (_key: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).toReversed()) : value;

test('key order, white space and _meta make no difference', () => {
  fc.assert(
    fc.property(objects, objects, fc.constantFrom(' ', '\t', '\r\n'), (args, meta, gap) => {
      const other = JSON.stringify({ name: 'x', arguments: args, _meta: meta }, reversed, gap);
      expect(of(other)).toBe(call(JSON.stringify(args)));
    }),
  );
});

test('an integer is the same however it is written, and never its neighbour', () => {
  fc.assert(
    fc.property(fc.bigInt({ min: 1n }), fc.constantFrom('.0', '.000', 'e0', '0e-1'), (number, tail) => {
      expect(call(`{"n":${number}${tail}}`)).toBe(call(`{"n":${number}}`));
      expect(call(`{"n":${number + 1n}}`)).not.toBe(call(`{"n":${number}}`));
    }),
  );
});

test('absent params or arguments are empty ones, and nothing inside the arguments is set aside', () => {
  expect([of('{}'), of('{"_meta":{}}')]).toEqual([of(), of()]);
  expect(call('{ }')).toBe(of('{"name":"x"}'));
  const different = ['{}', 'null', '{"a":null}', '{"a":{}}', '{"a":""}', '{"_meta":1}', '{"arguments":{}}'];
  expect(new Set(different.map(call)).size).toBe(different.length);
});

test('a placeholder stands for any text, within its own value', () => {
  const recorded = call('{"auth":"Bearer [masked:KEY]!","pin":"[masked:PIN]","z":"same"}');
  fc.assert(
    fc.property(fc.string({ unit: 'binary-ascii' }), (secret) => {
      const sent = (args: object): boolean =>
        fits(recorded, call(JSON.stringify({ pin: 12_345_678, z: 'same', ...args })));
      expect(sent({ auth: `Bearer ${secret}!` })).toBe(true);
      expect(sent({ auth: `Basic ${secret}!` })).toBe(false);
      expect(sent({ auth: `Bearer ${secret}!`, z: 'other' })).toBe(false);
      expect(sent({ auth: `Bearer ${secret}`, b: '!' })).toBe(false);
    }),
  );
});

test('a difference is told exactly, and a secret is not repeated', () => {
  const told = (recorded: string, sent: string): string => describeDifferences(call(recorded), call(sent));
  expect(told('{"id":9007199254740993,"k":"[masked:K]","n":"1"}', '{"id":9007199254740992,"k":"hunter22","n":1}')).toBe(
    '/arguments/id is 9007199254740992 and was 9007199254740993; /arguments/n is 1 and was "1"',
  );
  expect(told('{}', '{"city":"Oslo","password":"hunter22"}')).toBe(
    '/arguments/city is "Oslo" and was absent; /arguments/password is a secret and was absent',
  );
  expect(told('{"u":"a/[masked:K]"}', '{"u":"b/hunter22"}')).toBe('/arguments/u differs, and may hold a secret');
});

test('replacing a value leaves the rest of the text as it was', () => {
  const text = '{ "z": 1.0, "id" : 7, "p": { "t": "a", "t": "b" } }';
  expect(withValue(withValue(text, ['id'], '"x"'), ['p', 't'], '9007199254740993')).toBe(
    '{ "z": 1.0, "id" : "x", "p": { "t": "a", "t": 9007199254740993 } }',
  );
});

test('another name is the first difference', () => {
  expect(describeDifferences('{"arguments":{"a":1},"name":"add"}', '{"arguments":{"a":2},"name":"sum"}')).toBe(
    '/name is "sum" and was "add"; /arguments/a is 2 and was 1',
  );
});
