import { expect, test } from 'vitest';
import { checkedLink } from '../links.ts';
import { encodeHeaderValue, headerMarkProblems } from './mirrored-headers.ts';
import { parseUriTemplate } from './uri-template.ts';

test.each([
  ['notes://{dir}{?q,max}', { dir: 'a/b', q: '' }, 'notes://a%2Fb'],
  ['notes://x{?q,max}', { q: 'a b&c', max: '007' }, 'notes://x?q=a%20b%26c&max=007'],
  ['file:///{+path}', { path: 'a/b c.txt' }, 'file:///a/b%20c.txt'],
  ['tree://{/parts*}{#at:2}', { parts: '["a","b"]', at: 'long' }, 'tree:///a/b#lo'],
  ['x://{a}', { a: "é😀!'" }, 'x://%C3%A9%F0%9F%98%80%21%27'],
])('%s expands as RFC 6570 says', (template, values, uri) => {
  expect(parseUriTemplate(template).expand(values)).toBe(uri);
});

test('a broken template is named', () => {
  expect(() => parseUriTemplate('x://{open')).toThrow('not a valid URI template');
});

test('a header value is plain only where that is safe and unambiguous', () => {
  expect(['a b', ' a', 'a\r\nb', 'é', '=?base64?x?='].map(encodeHeaderValue)).toEqual([
    'a b',
    '=?base64?IGE=?=',
    '=?base64?YQ0KYg==?=',
    '=?base64?w6k=?=',
    '=?base64?PT9iYXNlNjQ/eD89?=',
  ]);
});

test('each way of misplacing x-mcp-header is a problem', () => {
  const marked = (name: string, type = 'string') => ({ type, 'x-mcp-header': name });
  expect(
    headerMarkProblems({ properties: { a: marked('A'), b: { properties: { c: marked('C', 'integer') } } } }),
  ).toEqual([]);
  const problems = headerMarkProblems({
    properties: {
      a: marked('A'),
      b: marked('a'),
      c: marked('no good'),
      d: marked('D', 'number'),
      e: { items: marked('E') },
    },
  });
  expect(problems.map((problem) => problem.split('/')[3])).toEqual(['b', 'c', 'd', 'e']);
});

test('only https, and http on this machine, is ever opened', () => {
  expect(['https://as.test/$(x)', 'http://localhost:1/', 'http://[::1]/'].map(checkedLink)).toHaveLength(3);
  for (const link of [
    'x-test:hello',
    'javascript:void(0)',
    'file:///etc',
    'http://as.test/',
    'http://127.0.0.1.as.test/',
  ])
    expect(() => checkedLink(link)).toThrow('opens only');
});
