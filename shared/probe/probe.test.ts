import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anySchema } from '../../e2e/support/schemas.ts';
import '../../e2e/support/seed.ts';
import { violationsOf } from '../schema/validate.ts';
import { casesOf } from './cases.ts';
import { judge } from './judge.ts';
import { shrink } from './shrink.ts';
import { traceIn } from './traces.ts';

function allCases(schema: object): string[] {
  const all: string[] = [];
  for (let total = 1; all.length < total;) {
    const page = casesOf(JSON.stringify(schema), 1, 20, all.length);
    all.push(...page.cases.map(({ args }) => args));
    total = page.total;
  }
  return all;
}

const object = (properties: object, more = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  ...more,
});

test('any schema gives arguments that are JSON objects', () =>
  fc.assert(
    fc.property(anySchema, fc.nat(300), (schema, from) => {
      for (const { args } of casesOf(JSON.stringify(schema), 1, 50, from).cases)
        expect(JSON.stringify(JSON.parse(args))[0]).toBe('{');
    }),
    { numRuns: 60 },
  ));

test('cases reach through references, unions and lists, with exact bounds', () => {
  const leaf = object({
    n: { type: 'integer', maximum: 5 },
    next: { anyOf: [{ $ref: '#/$defs/leaf' }, { type: 'null' }] },
  });
  const schema = object(
    { list: { type: 'array', items: { anyOf: [{ type: 'string' }, { $ref: '#/$defs/leaf' }] } } },
    { $defs: { leaf } },
  );
  const cases = allCases(schema).join('\n');
  expect(cases).toContain('{"list":[{"n":6,');
  expect(cases).toContain('{"list":[{"n":9007199254740993,');
  expect(cases).toContain('{"list":[""]}');
});

test.each([
  { $ref: '#' },
  { properties: 3, required: 'a' },
  object({ a: { $ref: '#' } }),
  object({ a: { $ref: '#/no' }, b: { pattern: '(' } }),
])('the broken or endless schema %j still gives cases', (schema) => expect(allCases(schema)).toContain('{}'));

test('no case names a real host or file', () => {
  const text = (more: object) => ({ type: 'string', ...more });
  const schema = object({
    a: text({ format: 'uri' }),
    b: text({ default: 'https://real.test/x' }),
    c: text({ pattern: '^https://[a-z]{5}\\.real$' }),
    host: text({ examples: ['db.real.test'] }),
    path: text({ default: '/real/file.txt' }),
    to: text({ format: 'email' }),
  });
  const cases = allCases(schema).join('\n');
  expect(cases).not.toMatch(/real|example\.com/);
  expect(new Set(cases.match(/:\/\/[^/"]*/g))).toEqual(new Set(['://example.invalid']));
});

test.each([
  ['{"a":"abc\'def","b":1}', (json: string) => json.includes("'"), `{"a":"'"}`],
  [
    '{"n":18446744073709551616}',
    (json: string) => BigInt(/\d+/.exec(json)?.[0] ?? 0) > 2n ** 53n,
    '{"n":9007199254740993}',
  ],
  ['{"p":"tapline-probe([{*+?"}', (json: string) => json.includes('['), '{"p":"["}'],
  ['{"l":[1,2,7,4]}', (json: string) => json.includes('7'), '{"l":[7]}'],
  ['{"p":"../../tapline-probe"}', (json: string) => json.includes('..'), '{"p":"../../tapline-probe"}'],
])('%s shrinks', async (json, fails, smallest) => expect(await shrink(json, async (one) => fails(one))).toBe(smallest));

test.each([
  ['JavaScript', 'Error: x\n    at run (/srv/a.js:3:9)'],
  ['JavaScript', 'Error: x\n    at async file:///srv/a.mjs:3:9'],
  ['JavaScript', 'Error: x\n    at Object.<anonymous> (C:\\srv\\a.js:3:9)'],
  ['Python', 'Traceback (most recent call last):\n  File "/srv/a.py", line 3, in run\nKeyError: 1'],
  ['Java', 'java.lang.Error\n\tat a.B.run(B.java:12)'],
  ['Go', 'goroutine 1 [running]:\nmain.run()\n\t/srv/main.go:12 +0x1d'],
  ['.NET', 'System.Exception: x\n   at A.B.Run(String s) in /srv/B.cs:line 12'],
  ['Rust', "thread 'main' panicked at src/main.rs:2:5:"],
  ['Ruby', "a.rb:3:in 'run': x"],
  [undefined, 'Meet at 10:30:00, or at the Europe/London office at 11:00:00. See main.go:12'],
])('%s is found in %j', (runtime, text) => expect(traceIn(text)?.runtime).toBe(runtime));

const STRICT = object({ n: { type: 'integer', maximum: 5 } }, { additionalProperties: false });
const OPTIONAL = object({ a: { anyOf: [STRICT, { type: 'null' }] } });
const refusal = (text: string) => JSON.stringify({ isError: true, content: [{ type: 'text', text }] });
const TRACE = JSON.stringify('at run (/srv/a.js:3:9)');

test.each([
  [object({}), '{"extra":1}', '{}', []],
  [STRICT, '{"n":1,"extra":1}', '{}', ['lenient-input']],
  [STRICT, '{"n":"1"}', '{}', ['lenient-input']],
  [STRICT, '{"n":"one"}', '{}', ['invalid-accepted']],
  [STRICT, '{"n":6}', '{}', ['invalid-accepted']],
  [OPTIONAL, '{"a":{"n":"1"}}', '{}', ['lenient-input']],
  [OPTIONAL, '{"a":{"n":6}}', '{}', ['invalid-accepted']],
  [STRICT, '{}', '{}', ['invalid-accepted']],
  [STRICT, '{}', '{"isError":true}', []],
  [object({}), '{}', `{"isError":true,"content":[{"type":"text","text":${TRACE}}]}`, ['stack-trace']],
  [object({}), `{"a":${TRACE}}`, `{"isError":true,"content":[{"type":"text","text":${TRACE}}]}`, []],
  [object({}), '{}', '{"content":"long"}', ['broken-reply']],
  [object({}), '{}', '{"content":["long"]}', ['broken-reply']],
  [object({}), '{}', '{"isError":true,"content":[{"type":"text","text":7}]}', ['broken-reply']],
  [object({}), '{}', refusal('Error executing tool ratio: division by zero'), ['unhandled-exception']],
  [object({}), '{}', refusal('Give another b: division by zero has no answer'), []],
])('with %j, %s answered by %s raises %j', (schema, args, reply, rules) => {
  const exchange = { inputSchema: JSON.stringify(schema), args, reply, failed: false };
  expect(
    judge(exchange, (...both) => ({ violations: violationsOf(...both) })).symptoms.map(({ rule }) => rule),
  ).toEqual(rules);
});
