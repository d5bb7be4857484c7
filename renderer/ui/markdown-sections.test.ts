import { expect, test } from 'vitest';
import { sectionsOf } from './markdown-sections.ts';

const lines = (write: (index: number) => string): string =>
  Array.from({ length: 2000 }, (_, index) => `${write(index)}\n`).join('');

test.each([
  ['list', lines((index) => `- item ${index}`)],
  ['numbered list', lines((index) => `${index + 1}. item`)],
  ['nested list', `- top\n${lines((index) => `  - item ${index}`)}`],
  ['quotation', lines((index) => `> line ${index}`)],
  ['line', '*a '.repeat(10_000)],
])('a long %s is cut, and loses nothing', (_, text) => {
  const sections = sectionsOf(text);
  expect(sections.join('')).toBe(text);
  expect(Math.max(...sections.map(({ length }) => length))).toBeLessThanOrEqual(8001);
});

test('each piece of a long table has its head', () => {
  const head = '| a | b |\n| --- | :-: |\n';
  const rows = lines((index) => `| ${index} | x |`);
  const sections = sectionsOf(head + rows);
  expect(sections.filter((section) => !section.startsWith(head) || section.length > 2100)).toEqual([]);
  expect(sections.map((section) => section.slice(head.length)).join('')).toBe(rows);
});

test('code stays whole, even with a shorter fence in it', () => {
  const code = `\`\`\`\`\n\`\`\`\n${lines((index) => `- ${index}`)}\`\`\`\`\n`;
  expect(sectionsOf(`${code}- after\n`)).toEqual([code, '- after\n']);
});
