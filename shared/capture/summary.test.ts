import { expect, test } from 'vitest';
import { parseFrame } from '../protocol/message.ts';
import { summariseMessage } from './summary.ts';

test.each([
  ['initialize', 'asks for no revision'],
  ['server/discover', 'probe for no revision'],
])('%s that names no revision says so', (method, hint) => {
  const text = `{"jsonrpc":"2.0","id":1,"method":"${method}"}`;
  expect(summariseMessage(parseFrame(text)!.messages[0]!, text, 0, method).hint).toBe(hint);
});
