import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeControls } from '../../../shared/format.ts';
import { itemsOf, MAX_RESULT_BYTES, pageOfItems, pageOfText } from './pages.ts';

const long = fc.tuple(fc.string({ unit: 'binary' }), fc.nat(1500)).map(([text, times]) => text.repeat(times));

function bodiesOf(page: (cursor: number) => string) {
  const bodies: string[] = [];
  for (let cursor = 0; !Number.isNaN(cursor);) {
    const text = page(cursor);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(MAX_RESULT_BYTES);
    expect(text).not.toMatch(/\p{Surrogate}/u);
    const end = text.indexOf('\n\n');
    bodies.push(text.slice(end + 2));
    cursor = Number(/cursor (\d+)\.$/.exec(text.slice(0, end))?.[1]);
  }
  return bodies;
}

test('pages of a text keep to the cap and join to give it back', () => {
  fc.assert(
    fc.property(long, long, (heading, text) => {
      expect(bodiesOf((cursor) => pageOfText([`(${heading})`], text, cursor)).join('')).toBe(escapeControls(text));
    }),
  );
});

test('pages of items keep to the cap and hold each once', () => {
  fc.assert(
    fc.property(long, fc.array(long, { minLength: 1 }), (heading, texts) => {
      const lines = texts.map((text, index) => `${index}:${text.replaceAll('\n', ' ')}`);
      const bodies = bodiesOf((cursor) => pageOfItems([`(${heading})`], itemsOf('Rows', lines), cursor));
      expect(bodies.flatMap((body) => body.split('\n')).map((line) => parseInt(line))).toEqual([...lines.keys()]);
    }),
  );
});
