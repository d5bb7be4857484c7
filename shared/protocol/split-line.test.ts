import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFrame } from './message.ts';
import { splitLine } from './split-line.ts';

const REPLY = '{"jsonrpc":"2.0","id":1,"result":{"text":"} {"}}';
const first = (text: string) => parseFrame(text)?.messages[0];
const nested = (levels: number) =>
  `{"jsonrpc":"2.0","id":7,"result":{"v":${'['.repeat(levels - 2)}${']'.repeat(levels - 2)}}}`;

test('a frame is found whatever is glued to it, and no byte is lost', () => {
  const noise = fc.string({ unit: fc.constantFrom(...'ab {}[]:\u001b', '{"a":1}'), maxLength: 12 });
  fc.assert(
    fc.property(noise, noise, (before, after) => {
      const pieces = splitLine(`ready${before}${REPLY}${after}`);
      expect(pieces.map(({ text }) => text).join('')).toBe(`ready${before}${REPLY}${after}`);
      expect(pieces.filter(({ frame }) => frame).map(({ text }) => text)).toEqual([REPLY]);
    }),
  );
});

test('two frames on one line are both understood', () => {
  expect(splitLine(REPLY + REPLY).map(({ frame }) => frame?.messages[0]?.type)).toEqual(['result', 'result']);
});

test('a debug print of our own request is noise', () => {
  const line = 'got {"jsonrpc":"2.0","id":1,"method":"tools/list"}';
  expect(splitLine(line)).toEqual([{ text: line }]);
});

test('ids keep their type and every digit', () => {
  expect(['0', '"0"', '9007199254740993'].map((id) => first(`{"jsonrpc":"2.0","id":${id},"result":{}}`)?.id)).toEqual([
    '0',
    '"0"',
    '9007199254740993',
  ]);
});

test.each([
  ['{"level":30,"method":"GET","id":2}', 'invalid'],
  ['{"id":2,"error":"disk full"}', 'invalid'],
  ['42', 'invalid'],
  ['{"id":2,"result":{}}', 'result'],
  ['{"jsonrpc":"2.0","id":2,"result":{},"error":null}', 'result'],
  ['{"jsonrpc":"2.0","id":2,"error":"boom"}', 'error'],
])('%s is read as %s, with its flaw named', (text, type) => {
  expect(first(text)).toMatchObject({ type, flaw: expect.any(String) });
});

test('nesting is read up to the limit, and past it only the envelope is', () => {
  expect(parseFrame(nested(1000))?.tooDeep).toBe(false);
  expect(parseFrame(nested(1001))).toMatchObject({ tooDeep: true, messages: [{ type: 'result', id: '7' }] });
});
