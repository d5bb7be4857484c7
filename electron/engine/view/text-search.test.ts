import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { CaptureReader } from '../capture/reader.ts';
import { TextSearch } from './text-search.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

function found(texts: string[], word: string) {
  const file = path.join(folder, 'run.tapline');
  const records = texts.map((raw, t) => ({ t, from: 'server', kind: 'stderr', raw, end: 'next' }));
  fs.writeFileSync(file, [{ tapline: 1 }, ...records].map((one) => `${JSON.stringify(one)}\n`).join(''));
  const reader = new CaptureReader(file);
  while (reader.advance());
  const search = new TextSearch(reader, word);
  while (!search.isDone) search.advance();
  reader.file.close();
  return texts.map((_, row) => search.has(row));
}

const WORDS = ['next', 'raw', 'server', 'ext', '001b', 'base64', 'tab', 'привет', 'größe', '東京'];
const text = fc
  .array(
    fc.constantFrom(
      ...WORDS,
      'NEXT',
      'ПРИВЕТ',
      'Größe',
      '\n',
      '\t',
      'ab',
      '\x1b',
      '"',
      ',',
      ',"raw":"',
      '\\',
      'é',
      ' ',
    ),
    {
      maxLength: 8,
    },
  )
  .map((parts) => parts.join(''));

test("a word is found in a record's text, and never in its other fields or its escapes", () => {
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), fc.constantFrom(...WORDS), (texts, word) => {
      expect(found(texts, word)).toEqual(texts.map((one) => one.toLowerCase().includes(word)));
    }),
  );
});

test('the same holds in a large record, wherever its pieces are cut', () => {
  fc.assert(
    fc.property(text, fc.integer({ min: 99_700, max: 100_010 }), fc.constantFrom(...WORDS), (middle, before, word) => {
      const large = '.'.repeat(before) + middle + '.'.repeat(150_000);
      expect(found([large], word)).toEqual([middle.toLowerCase().includes(word)]);
    }),
    { numRuns: 150 },
  );
});

test('a word is found where JSON or a URL has escaped it', () => {
  const texts = [
    String.raw`{"a":"\u0413\u0443\u0441\u044C"}`,
    'q=%D0%B3%D1%83%D1%81%D1%8C',
    String.raw`{"a":"\u0433\u0443\u0441"}`,
  ];
  expect(found(texts, 'гусь')).toEqual([true, true, false]);
});
