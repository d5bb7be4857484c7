import { expect, test } from 'vitest';
import { formatCount } from './format.ts';

test('thousands are grouped, and the digits of a fraction are not', () => {
  expect([999, 1_234_567, -1000, 0.0625, 1234.5].map(formatCount)).toEqual([
    '999',
    '1,234,567',
    '-1,000',
    '0.0625',
    '1,234.5',
  ]);
});
