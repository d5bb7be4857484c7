import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Addressing } from './addressing.ts';
import { endpointRewriter } from './rewriters.ts';

const cuts = fc.array(fc.nat(80));
const lineEnd = fc.constantFrom('\n', '\r\n', '\r');

async function rewrite(text: string, at: number[], toHost: (address: string) => string): Promise<string> {
  const bounds = [0, ...at.toSorted((a, b) => a - b), text.length];
  const chunks = bounds.slice(1).map((end, index) => Buffer.from(text.slice(bounds[index], end), 'latin1'));
  return (await buffer(Readable.from(chunks).pipe(endpointRewriter(toHost)))).toString('latin1');
}

test('only the first endpoint event changes, wherever the stream is cut', async () => {
  await fc.assert(
    fc.asyncProperty(cuts, lineEnd, fc.boolean(), async (at, end, isNameFirst) => {
      const stream = (address: string): string => {
        const event = ['event: endpoint', `data: ${address}`];
        return [': \xff', '', ...(isNameFirst ? event : event.toReversed()), '', 'data: /old', '', ''].join(end);
      };
      expect(await rewrite(stream('/old'), at, (address) => `${address}er`)).toBe(stream('/older'));
    }),
  );
});

test('any other stream passes unchanged', async () => {
  const pieces = fc.array(fc.constantFrom('data:', ' ', '{', 'x', '\n', '\r', '\xe9', 'event: message'));
  await fc.assert(
    fc.asyncProperty(pieces, cuts, async (parts, at) => {
      expect(await rewrite(parts.join(''), at, () => 'changed')).toBe(parts.join(''));
    }),
  );
});

test.each([
  ['/messages?s=1', '/messages?s=1'],
  ['messages?s=1', 'http://127.0.0.1:7/v1/messages?s=1'],
  ['https://example.com/v1/sse', 'http://127.0.0.1:7/mcp'],
  ['/mcp', 'http://127.0.0.1:7/.upstream/mcp'],
  ['https://example.com.other.example/x', 'https://example.com.other.example/x'],
])('the address %s reaches the host as %s', (address, expected) => {
  const addressing = new Addressing(new URL('https://example.com/v1/sse'));
  expect(addressing.toHost(address, new URL('http://127.0.0.1:7/mcp'))).toBe(expected);
});
