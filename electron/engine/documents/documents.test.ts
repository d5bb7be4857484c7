import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import type { RowChoice } from '../../../shared/api/documents.ts';
import { exactTerm } from '../../../shared/capture/filter.ts';
import { CaptureLibrary } from '../capture/library.ts';
import { OpenViews } from '../view/open-views.ts';
import { appendName, appendNote } from './annotate.ts';
import { Searches } from './search.ts';
import { trim } from './trim.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'));
process.env.TAPLINE_HOME = path.join(folder, 'home');
const views = new OpenViews(() => {});
afterAll(() => fs.rmSync(folder, { recursive: true }));

let files = 0;
const newPath = () => path.join(folder, `${files++}.tapline`);
const frame = (t: number, from: string, message: object, more: object = {}) =>
  JSON.stringify({ t, from, kind: 'frame', conn: 1, raw: JSON.stringify({ jsonrpc: '2.0', ...message }), ...more });
const event = (t: number, name: string, data: object = {}, conn = 1) =>
  JSON.stringify({ t, from: 'tapline', kind: 'event', conn, event: name, raw: name, data });
const log = (t: number, raw: string) => JSON.stringify({ t, from: 'server', kind: 'stderr', conn: 1, raw });
const ask = (t: number, id: number, method: string, params: object = {}, result: object = {}, ms = 1, more = {}) => [
  frame(t, 'client', { id, method, params }, more),
  frame(t + ms, 'server', { id, result }, more),
];
const call = (t: number, name: string, ms = 1, result = {}, more = {}) =>
  ask(t, t, 'tools/call', { name }, result, ms, more);

function write(lines: string[], end = '\n', header = '{"tapline":1}') {
  const file = newPath();
  fs.writeFileSync(file, [header, ...lines].join('\n') + end);
  return file;
}

function reopen(file: string) {
  views.close(file);
  const view = views.whole(file);
  view.advance();
  return view;
}
const rowsOf = (file: string, filter = '') => reopen(file).rows(filter, 0, 1000).rows;
const notesOf = (file: string) => rowsOf(file, 'is:noted').map(({ text, note }) => [text, note]);

async function trimmed(file: string, choice: RowChoice) {
  const copy = newPath();
  await trim(file, choice, 'short', copy);
  return { copy, lines: fs.readFileSync(copy, 'utf8').split('\n').slice(1, -1) };
}

test('a note is added, changed, found and removed, and is no traffic', () => {
  const file = write([log(5, 'a'), log(5, 'b'), log(9, 'c')]);
  const { frames, bytes, end } = reopen(file).overview();
  appendNote(views, file, 1, 'first');
  appendNote(views, file, 1, 'Größe\nwrong');
  appendNote(views, file, 2, 'gone');
  appendNote(views, file, 2, '');
  expect(notesOf(file)).toEqual([['b', 'Größe\nwrong']]);
  expect(rowsOf(file, 'GRÖßE')).toMatchObject([{ text: 'b' }]);
  expect(rowsOf(file, '-wrong')).toMatchObject([{ text: 'a' }, { text: 'c' }]);
  expect(rowsOf(file, 'first')).toEqual([]);
  expect(reopen(file).overview()).toMatchObject({ frames, bytes, end });
});

test('a note stays on its row through an editor, masking and a trim', async () => {
  const file = write(['secret-one', 'two', 'three'].map((text) => log(0, text)));
  appendNote(views, file, 1, 'here');
  const edited = fs.readFileSync(file, 'utf8').replace('secret-one', 'x').replaceAll('\n', '\r\n\r\n# why\r\n');
  fs.writeFileSync(file, `\ufeff${edited.trimEnd()}`);
  expect(notesOf(file)).toEqual([['two', 'here']]);
  expect(notesOf((await trimmed(file, { filter: '', range: [2, 1] })).copy)).toEqual([['two', 'here']]);
  expect(notesOf((await trimmed(file, { filter: 'three' })).copy)).toEqual([]);
});

test.each([
  ['no last line feed', '', false],
  ['a cut', '\n{"t":7,"from":"ser', true],
])('a note and a name after %s damage no line', (_, end, cutOff) => {
  const file = write([log(1, 'a'), log(2, 'b')], end);
  appendNote(views, file, 1, 'note');
  appendName(file, 'name');
  expect(rowsOf(file)).toMatchObject([{ text: 'a' }, { text: 'b', note: 'note' }]);
  expect(reopen(file).overview()).toMatchObject({ cutOff, problems: [] });
});

test('a read-only file refuses a note, and is renamed without a change to it', () => {
  const file = write([log(1, 'a')]);
  const before = fs.readFileSync(file, 'utf8');
  fs.chmodSync(file, 0o444);
  expect(() => appendNote(views, file, 0, 'note')).toThrow('it is read-only');
  new CaptureLibrary().rename(file, 'kept');
  appendName(file, 'kept');
  const later = new CaptureLibrary();
  later.update(file);
  expect(later.get(file)?.name).toBe('kept');
  expect(fs.readFileSync(file, 'utf8')).toBe(before);
});

test('a trim keeps the launch, handshake and lists in force, and the event that ended a wait', async () => {
  const other = { conn: 2 };
  const first = [event(0, 'launch'), ...ask(1, 1, 'initialize'), ...call(3, 'early'), event(5, 'exit')];
  const opening = [event(6, 'launch', {}, 2), ...ask(7, 1, 'initialize', {}, {}, 1, other)];
  const stale = ask(9, 2, 'tools/list', {}, { tools: [] }, 1, other);
  const needed = [
    ...ask(11, 3, 'tools/list', {}, { tools: [], nextCursor: 'c' }, 1, other),
    ...ask(13, 4, 'tools/list', { cursor: 'c' }, { tools: [] }, 1, other),
    frame(20, 'client', { id: 5, method: 'tools/call', params: { name: 'slow', _meta: { progressToken: 1 } } }, other),
    frame(21, 'server', { method: 'notifications/progress', params: { progressToken: 1, progress: 1 } }, other),
    event(30, 'timeout', { id: '5' }, 2),
  ];
  const later = [...call(40, 'late', 1, {}, other), event(50, 'exit', { unexpected: true }, 2)];
  const file = write([...first, ...opening, ...stale, ...needed, ...later]);
  const { copy, lines } = await trimmed(file, { filter: 'method:progress' });
  expect(lines.slice(0, -2)).toEqual([...opening, ...needed]);
  expect(rowsOf(copy, 'is:request tool:slow')).toMatchObject([{ status: 'timed out', duration: 10 }]);
  await expect(trimmed(file, { filter: 'absent' })).rejects.toThrow('No row matches');
});

test('a trim keeps the heads of a call, the stream that its reply came in, and its batch', async () => {
  const head = (t: number, from: string, exchange: number, raw: string) =>
    JSON.stringify({ t, from, kind: 'http', conn: 1, exchange, part: 'head', raw, data: { status: 200 } });
  const batch = [7, 8].map((id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: `tool${id}` } }));
  const needed = [
    head(1, 'client', 1, 'GET /sse'),
    head(2, 'server', 1, 'HTTP/1.1 200'),
    frame(3, 'client', {}, { exchange: 2, raw: JSON.stringify(batch) }),
    head(3, 'client', 2, 'POST /'),
    ...[7, 8].map((id) => frame(id, 'server', { id, result: {} }, { exchange: 1 })),
  ];
  const file = write([...needed, ...call(9, 'other', 1, {}, { exchange: 3 }), head(9, 'client', 3, 'POST /')]);
  expect((await trimmed(file, { filter: 'tool:tool8' })).lines.slice(0, -2)).toEqual(needed);
});

test('statistics are exact, by nearest rank, and leave out the time of a call with no reply', () => {
  const calls = Array.from({ length: 100 }, (_, n) => call(1000 * n, 'a', 100 - n, { isError: n < 3 }));
  const lost = [frame(1e6, 'client', { id: 1, method: 'tools/call', params: { name: 'a' } }), event(2e6, 'exit')];
  const view = reopen(write([...ask(0, 5, 'ping'), ...calls.flat(), ...lost]));
  const stats = view.stats({ by: 'calls', isAscending: false }, 1);
  const bytesOf = (lines: string[]) => lines.reduce((sum, line) => sum + JSON.parse(line).raw.length, 0);
  const latency = { p50: 50, p95: 95, p99: 99, max: 100 };
  const requestBytes = bytesOf([...calls.map(([request]) => request!), lost[0]!]);
  const replyBytes = bytesOf(calls.map(([, reply]) => reply!));
  expect(stats.groups).toEqual([
    { field: 'tool', name: 'a', calls: 101, errors: 4, requestBytes, replyBytes, ...latency },
  ]);
  expect(stats).toMatchObject({ groupCount: 2, latency });
  expect(stats.histogram.map(({ count }) => count)).toEqual([0, 1, 3, 5, 10, 30, 50, 1, 0]);
  expect(view.overview().latency).toEqual(latency);
});

test('the exact term for any tool matches that tool alone', () => {
  const name = fc.string({ minLength: 1, unit: fc.constantFrom(...'aA ,"\\=:\n') });
  fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 1, maxLength: 4 }), (names) => {
      const file = write(names.flatMap((one, n) => call(n * 10, one)));
      expect(rowsOf(file, exactTerm('tool', names[0]!))).toMatchObject([{ id: 0 }]);
    }),
  );
});

test('a search that is ended stops', async () => {
  const file = write(Array.from({ length: 100_000 }, (_, t) => log(t, 'line')));
  const searches = new Searches();
  const news = searches.advance('id', file, 'line');
  searches.end('id');
  await expect(news).rejects.toThrow('cancelled');
});

test('no hand-edited record makes indexing, or a question about its row, throw', () => {
  const odd = fc.oneof(
    fc.constantFrom('{"toString":1}', '[{"toString":1,"valueOf":1}]', 'null', '-1', '1e999', '1e300', '"x"', '[]'),
    fc.constant(`${'['.repeat(20_000)}${']'.repeat(20_000)}`),
    fc.json({ maxDepth: 2 }),
  );
  const sample = [
    '{"tapline":1,"target":{"command":"a","args":["b"],"env":{"C":"d"}}}',
    event(0, 'launch', { ms: 1, after: 'x', pid: 1, evidence: [['a', 'b']] }),
    event(0, 'connect', { url: 'u' }),
    event(0, 'auth', { step: 's', outcome: 'ok', detail: 'd' }),
    ...ask(1, 1, 'tools/call', { name: 'a' }, { resultType: 'input_required', inputRequests: { a: { method: 'm' } } }),
    '{"t":1,"from":"client","kind":"http","conn":1,"exchange":2,"part":"head","raw":"POST /","data":{"of":1,"url":"u"}}',
    '{"t":2,"from":"server","kind":"http","conn":1,"exchange":2,"part":"head","data":{"status":200,"ms":{"tls":1}}}',
    event(3, 'timeout', { id: '1', attempt: false, cancelled: false }),
    event(4, 'exit', { code: 1, signal: 's', unexpected: true, inFlight: [] }),
    event(0, 'note', { from: 'tapline', nth: 0 }),
  ].join('\n');
  const values = [...sample.matchAll(/(?<=[:[])(?:\\?"\w*\\?"|\d+|true|false)/g)].slice(1);
  const edits = fc.uniqueArray(fc.tuple(fc.nat(values.length - 1), odd), { selector: ([at]) => at, maxLength: 12 });
  fc.assert(
    fc.property(edits, (chosen) => {
      let text = sample;
      for (const [at, json] of chosen.toSorted(([a], [b]) => b - a)) {
        const { index, 0: old } = values[at]!;
        const written = old.startsWith('\\') ? JSON.stringify(json).slice(1, -1) : json;
        text = text.slice(0, index) + written + text.slice(index + old.length);
      }
      const view = reopen(write([], '\n', text));
      view.overview();
      view.stats({ by: 'max', isAscending: true }, 10);
      for (const { id } of view.rows('', 0, 100).rows) view.detail(id, -1);
    }),
  );
});
