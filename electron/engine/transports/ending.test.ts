import { expect, test } from 'vitest';
import { describeEnding } from './ending.ts';

test('a crash under load names each kind of call once', () => {
  const inFlight = [...Array<string>(20).fill('tools/call x'), 'ping'];
  expect(describeEnding('exited with code 3', { unexpected: true, isPastHandshake: true, inFlight })).toBe(
    'The server exited with code 3 during tools/call x, ping.',
  );
});
