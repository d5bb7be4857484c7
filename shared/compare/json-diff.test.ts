import { expect, test } from 'vitest';
import { JsonSpan } from '../json/span.ts';
import { jsonDiff } from './json-diff.ts';

const diff = (a: string, b: string) =>
  jsonDiff(JsonSpan.of(a), JsonSpan.of(b)).map(
    ({ pointer, lines }) => `${pointer}: ${lines.map(({ mark, text }) => mark + text).join(' ')}`,
  );

test.each([
  ['{"a":1,"b":[2]}', '{ "b": [ 2 ], "a": 1 }', []],
  ['"A"', '"\\u0041"', []],
  ['{"id":9007199254740993}', '{"id":9007199254740992}', ['/id: -9007199254740993 +9007199254740992']],
  ['[1]', '[1.0,null]', ['/0: -1 +1.0', '/1: +null']],
  ['{"a/b":1,"__proto__":{}}', '{"__proto__":[]}', ['/a~1b: -1', '/__proto__: -{} +[]']],
  ['{"text":"{\\"n\\":1}"}', '{"text":"{\\"n\\": 2}"}', ['/text/n: -1 +2']],
  ['"a\\nb"', '"a\\nc"', [':  a -b +c']],
])('%s against %s', (before, after, expected) => {
  expect(diff(before, after)).toEqual(expected);
});

test('a missing side is one difference', () => {
  expect(jsonDiff(undefined, JsonSpan.of('{}'))).toEqual([{ pointer: '', lines: [{ mark: '+', text: '{}' }] }]);
});

test('many differences are cut short, and deep JSON inside a string is compared as text', () => {
  const many = (value: number) => JSON.stringify(Array.from({ length: 1000 }, () => value));
  expect(diff(many(1), many(2))).toHaveLength(200);
  const deep = (value: number) => `"${'['.repeat(20_000)}${value}${']'.repeat(20_000)}"`;
  expect(diff(deep(1), deep(2))).toEqual([expect.stringMatching(/^: -\[/)]);
});
