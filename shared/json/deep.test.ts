import { expect, test } from 'vitest';
import { parseFrame } from '../protocol/message.ts';
import { headerMarkProblems } from '../protocol/mirrored-headers.ts';
import { canonical } from './canonical.ts';
import { strictJson } from './jsonc.ts';
import { JsonSpan } from './span.ts';

const deep = (inside: string) => `${'{"a":'.repeat(50_000)}${inside}${'}'.repeat(50_000)}`;

test('JSON far past the limit of nesting overflows no stack', () => {
  expect(canonical(JsonSpan.of(deep('1.0')))).toBe(deep('1.0'));
  expect(headerMarkProblems(JSON.parse(deep('1')))).toEqual([]);
  expect(() => strictJson(deep('1'))).toThrow('nested too deeply');
});

test('deep text is a frame only if it is JSON', () => {
  expect(parseFrame(`\ufeff{"id":1,"result":${deep('1')}}`)).toMatchObject({ tooDeep: true, messages: [{ id: '1' }] });
  expect(parseFrame(`{"id":1,"result":${deep('oops')}}`)).toBeUndefined();
});
