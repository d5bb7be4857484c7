import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { JsonSpan } from '../../../shared/json/span.ts';
import { Masker } from '../../../shared/secrets/masker.ts';
import { LineReader } from '../transports/line-reader.ts';
import { CaptureView } from '../view/capture-view.ts';
import { sliceString } from '../view/slices.ts';
import { CaptureFile } from './capture-file.ts';
import { digest, pack } from './digest.ts';
import { CaptureReader } from './reader.ts';
import { type Offload, Recorder } from './recorder.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));
let files = 0;
const newPath = () => path.join(folder, `${files++}.tapline`);
const FRAME = '{"jsonrpc":"2.0","method":"notifications/message","params":{"data":"é \\u00c4rger \\"q\\""}}';

async function record(chunks: Buffer[], { maxBytes, offload }: { maxBytes?: number; offload?: Offload } = {}) {
  const file = new CaptureFile(newPath(), {}, { stopped: () => {} }, maxBytes);
  const recorder = new Recorder(new Masker({}), file, offload);
  const delivered: string[] = [];
  const line = (parts: Buffer[], end: string, t: number) =>
    recorder.line({ t, conn: 1, from: 'server', channel: 'protocol', chunks: parts, end }, ({ text }) =>
      delivered.push(text),
    );
  const text = (decoded: string, end: string, t: number) =>
    recorder.line({ t, conn: 1, from: 'server', channel: 'protocol', chunks: [], text: decoded, end }, (piece) =>
      delivered.push(piece.text),
    );
  const lines = new LineReader({ line, text, isWhole: () => false, overflow: () => {} }, Infinity);
  for (const chunk of chunks) {
    lines.push(chunk, 0);
    await Promise.resolve();
  }
  lines.end();
  await recorder.close();
  return { file, delivered };
}

function open(file: string) {
  const view = new CaptureView(new CaptureReader(file));
  while (view.advance());
  return view;
}

function wireOf(file: string) {
  const { reader } = open(file);
  const records = Array.from({ length: reader.timeline.entries.count }, (_, entry) => reader.load(entry).record);
  reader.file.close();
  return Buffer.concat(
    records.flatMap(({ raw, base64, end = '\n' }) => [
      raw === undefined ? Buffer.from(base64!, 'base64') : Buffer.from(raw),
      Buffer.from(end),
    ]),
  );
}

function write(text: string | Buffer) {
  const file = newPath();
  fs.writeFileSync(file, text);
  return file;
}

test('any bytes, cut into any chunks, come back from the capture exactly', async () => {
  const piece = fc.oneof(
    fc.constantFrom(FRAME, '\n', '\r\n', '\ufeff', 'text').map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 4 }).map((bytes) => Buffer.from(bytes)),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece), fc.integer({ min: 1, max: 200 }), async (pieces, size) => {
      const wire = Buffer.concat(pieces);
      const chunks = Array.from({ length: Math.ceil(wire.length / size) }, (_, n) =>
        wire.subarray(n * size, (n + 1) * size),
      );
      expect(wireOf((await record(chunks)).file.path).toString('hex')).toBe(wire.toString('hex'));
    }),
  );
});

test('a large line that goes to another thread keeps its place', async () => {
  const lines = ['before', 'x'.repeat(2_000_000), 'between', 'y'.repeat(2_000_000), 'after'];
  const offload: Offload = (line, secrets) =>
    new Promise((resolve) => setTimeout(() => resolve(pack(digest(line, new Masker(secrets)))), 5));
  const { file, delivered } = await record([Buffer.from(`${lines.join('\n')}\n`)], { offload });
  expect(delivered.join('\n') === lines.join('\n')).toBe(true);
  expect(wireOf(file.path).toString() === `${lines.join('\n')}\n`).toBe(true);
});

test('at its size limit a capture stops and says so, and traffic goes on', async () => {
  const { file, delivered } = await record(
    Array.from({ length: 50 }, () => Buffer.from(`${FRAME}\n`)),
    { maxBytes: 1000 },
  );
  expect(file.problem).toContain('reached its limit of 1.0 kB');
  expect(delivered).toHaveLength(50);
  expect(open(file.path).overview()).toMatchObject({ frames: 5, cutOff: false });
});

test('a line past the frame limit is refused once, and the next line is read', () => {
  const seen: string[] = [];
  const lines = new LineReader(
    {
      line: (parts) => seen.push(parts.join('')),
      isWhole: () => false,
      overflow: (bytes) => seen.push(`over ${bytes}`),
    },
    4,
  );
  for (const chunk of ['abc', 'def', 'ghi\nok\n']) lines.push(Buffer.from(chunk), 0);
  expect(seen).toEqual(['over abcd', 'ok']);
});

test('a file cut at any byte opens with every whole record before the cut', async () => {
  const whole = fs.readFileSync((await record([Buffer.from(`${FRAME}\n`.repeat(3))])).file.path);
  for (let cut = whole.indexOf('\n'); cut <= whole.length; cut++) {
    const view = open(write(whole.subarray(0, cut)));
    expect(view.overview().frames).toBe(whole.toString('latin1', 0, cut + 1).split('\n').length - 2);
    view.reader.file.close();
  }
});

test('a BOM, CRLF, comments and blank lines change nothing, and a damaged line hides no other', async () => {
  const clean = fs.readFileSync((await record([Buffer.from(`${FRAME}\n`.repeat(2))])).file.path, 'utf8');
  const rowsOf = (text: string) => open(write(text)).rows('', 0, 10).rows;
  expect(rowsOf(`\ufeff# kept for the bug report\n\n${clean.replaceAll('\n', '\r\n\r\n// note\r\n')}`)).toEqual(
    rowsOf(clean),
  );
  expect(rowsOf(clean.replace('\n', '\n{"t":1,"fr\n')).map(({ label }) => label)).toEqual([
    'damaged line',
    'notifications/message',
    'notifications/message',
  ]);
});

test.each([
  ['{"tapline":2}\n', 'is in capture format 2'],
  ['[1, 2]\n', 'is not a Tapline capture'],
  ['', 'is empty'],
])('refuses %j by name', (text, message) => {
  expect(() => open(write(text))).toThrow(message);
});

test('free text is found in payloads, in any case and through escapes, and never in the record around them', async () => {
  const view = open(
    (await record([Buffer.from(`${FRAME}\nplain Text\n`), Buffer.from('caf\xe9 latte\n', 'latin1')])).file.path,
  );
  const found = (query: string) => view.rows(query, 0, 10).rows.map(({ id }) => id);
  expect(['É', 'ärger', '"\\"q\\""', 'TEXT', '-text', 'latte', 'conn', '"method":"notif'].map(found)).toEqual([
    [0],
    [0],
    [0],
    [1],
    [0, 2],
    [2],
    [],
    [0],
  ]);
});

test('the slices of a string join up to the string', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...'a"\\\n\0é😀') }),
      fc.integer({ min: 1, max: 9 }),
      fc.boolean(),
      (text, length, escapes) => {
        const span = JsonSpan.of(
          escapes ? JSON.stringify(text).replaceAll('😀', '\\ud83d\\ude00') : JSON.stringify(text),
        );
        let joined = '';
        for (let from: number | undefined = 0; from !== undefined;) {
          const slice = sliceString(span, from, length);
          expect(slice.text.isWellFormed()).toBe(true);
          joined += slice.text;
          from = slice.next;
        }
        expect(joined).toBe(text);
      },
    ),
  );
});

test.each([undefined, (async (line) => pack(digest(line, new Masker({})))) as Offload])(
  'a large frame is recorded exactly, wherever its parts are cut',
  async (offload) => {
    const text = `{"jsonrpc":"2.0",\t"method":"m","params":{"a":${JSON.stringify('é"\\😀\u2028 x'.repeat(90_001))}}}`;
    const { file } = await record([Buffer.from(`${text}\r\n`)], { offload });
    const { raw, end } = JSON.parse(fs.readFileSync(file.path, 'utf8').split('\n')[1]!);
    expect([raw === text, end]).toEqual([true, '\r\n']);
  },
);
