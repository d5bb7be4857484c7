import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonSpan } from './span.ts';
import { pageOf, treeOf } from './tree.ts';
import { compact, indent, membersOf, objectOf } from './write.ts';

const rebuild = (span: JsonSpan): unknown =>
  span.type === 'array'
    ? span.items.map(rebuild)
    : span.type === 'object'
      ? Object.fromEntries(span.members.map((member) => [member.key, rebuild(member)]))
      : JSON.parse(span.raw);

const values = fc.jsonValue({ stringUnit: fc.constantFrom('a', '"', '\\', '{', ']', ',', ':', ' ', '\n', 'é', '😀') });

test('spans read what JSON.parse reads, however the text is laid out', () => {
  fc.assert(
    fc.property(values, fc.constantFrom('', ' ', '\t', '\r\n'), (value, gap) => {
      const text = JSON.stringify(value, undefined, gap);
      expect(JSON.stringify(rebuild(JsonSpan.of(` ${text} `)))).toBe(JSON.stringify(value));
    }),
  );
});

test('compact and indent change white space alone', () => {
  fc.assert(
    fc.property(values, (value) => {
      expect(indent(JSON.stringify(value))).toBe(JSON.stringify(value, undefined, 2));
      expect(compact(JSON.stringify(value, undefined, 3))).toBe(JSON.stringify(value));
    }),
  );
});

test('big integers, 1.0, key order and duplicate keys survive', () => {
  const text = '{"id":9007199254740993,"one":1.0,"2":1e999,"1":-0,"k":1,"k":2}';
  expect(compact(indent(text))).toBe(text);
  expect(objectOf(membersOf(text))).toBe(text);
  expect(JsonSpan.of(text).get('k')?.raw).toBe('2');
  expect(
    treeOf(JsonSpan.of(text))
      .page?.nodes.map(({ key, preview }) => `${key}=${preview}`)
      .join(' '),
  ).toBe('id=9007199254740993 one=1.0 2=1e999 1=-0 k=1 k=2');
});

test('pages cover a long array once, in order', () => {
  const items = Array.from({ length: 5000 }, (_, index) => [index]);
  const span = JsonSpan.of(JSON.stringify({ items })).get('items')!;
  const seen: string[] = [];
  for (let page = pageOf(span); ; page = pageOf(span, page.next)) {
    seen.push(...page.nodes.map(({ preview }) => preview));
    if (page.next === undefined) break;
  }
  expect(seen).toEqual(items.map((item) => JSON.stringify(item)));
});

test('a span of broken text ends inside the text', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'{}[]",:1 a') }), (text) => {
      expect([...JsonSpan.of(`[${text}`).children()].length).toBeLessThanOrEqual(text.length + 1);
    }),
  );
});
