import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFrame } from '../protocol/message.ts';
import { compileFilter, parseFilter } from './filter.ts';
import { problemsOfRow } from './problems.ts';
import type { CaptureRecord } from './record.ts';
import { suggestFilter } from './suggest.ts';
import { Timeline } from './timeline.ts';

type Step = Partial<CaptureRecord>;
const frame = (from: 'client' | 'server', body: string, conn = 1): Step => ({
  from,
  conn,
  kind: 'frame',
  raw: `{"jsonrpc":"2.0",${body}}`,
});
const call = (id: number, tool: string) =>
  frame('client', `"id":${id},"method":"tools/call","params":{"name":"${tool}","_meta":{"progressToken":${id}}}`);
const progress = (token: number) =>
  frame('server', `"method":"notifications/progress","params":{"progressToken":${token}}`);

function index(steps: Step[]) {
  const timeline = new Timeline();
  steps.forEach((step, n) => {
    const record = { t: n * 100, from: 'tapline', kind: 'event', conn: 1, ...step } as CaptureRecord;
    timeline.add({
      record,
      place: { offset: n, length: 1 },
      size: record.raw?.length ?? 0,
      frame: record.kind === 'frame' ? parseFrame(record.raw!) : undefined,
    });
  });
  const { rows } = timeline;
  return { rows, order: Array.from({ length: rows.count }, (_, position) => rows.order.get(position)) };
}

test('replies find their requests by connection, direction, and the type and value of the id', () => {
  const request = fc.tuple(
    fc.constantFrom(1, 2),
    fc.constantFrom('client', 'server'),
    fc.constantFrom('0', '"0"', '1', '""', '9007199254740992', '9007199254740993'),
  );
  const scenario = fc
    .uniqueArray(request, { selector: String })
    .chain((sent) => fc.tuple(fc.constant(sent), fc.shuffledSubarray([...sent.keys()])));
  fc.assert(
    fc.property(scenario, ([sent, answered]) => {
      const { rows } = index([
        ...sent.map(([conn, from, id]) => frame(from, `"id":${id},"method":"ping"`, conn)),
        ...answered.map((n) =>
          frame(sent[n]![1] === 'client' ? 'server' : 'client', `"id":${sent[n]![2]},"result":{}`, sent[n]![0]),
        ),
      ]);
      expect(rows.count).toBe(sent.length);
      sent.forEach((_, row) =>
        expect(rows.last.get(row)).toBe(answered.includes(row) ? sent.length + answered.indexOf(row) : row),
      );
    }),
  );
});

test('progress folds under its own call, even when calls overlap', () => {
  const { rows, order } = index([call(1, 'a'), call(2, 'b'), progress(1), progress(2), progress(1)]);
  expect(order.map((row) => `${rows.toolOf(row)} ${rows.kindOf(row)} ${rows.entryCount.get(row)}`)).toEqual([
    'a request 1',
    'a progress 2',
    'b request 1',
    'b progress 1',
  ]);
});

test('a reply after a cancel is late, a second one is unmatched, and an exit ends the wait', () => {
  const reply = frame('server', '"id":1,"result":{}');
  const { rows } = index([
    call(1, 'a'),
    frame('client', '"method":"notifications/cancelled","params":{"requestId":1}'),
    reply,
    reply,
    call(2, 'b'),
    { event: 'exit' },
  ]);
  expect([rows.statusOf(0), problemsOfRow(rows, 2), rows.statusOf(3)]).toEqual(['late', ['orphan'], 'no reply']);
});

const sample = index([
  call(1, 'get_balance'),
  frame('server', '"id":1,"result":{}'),
  call(2, 'issue_refund'),
  { from: 'server', kind: 'stderr', raw: 'x'.repeat(2000) },
  frame('server', '"id":2,"error":{"code":1,"message":"no"}'),
  { from: 'server', kind: 'noise', raw: 'hello' },
]);
const matches = (query: string) =>
  sample.order.filter(compileFilter(parseFilter(query), sample.rows, (text) => (row) => text === `row ${row}`));

test.each([
  ['', [0, 1, 2, 3]],
  ['tool:REFUND', [1]],
  ['method:tools/call -is:error', [0]],
  ['is:error', [1, 3]],
  ['from:server !is:noise', [2]],
  ['is:stderr,noise', [2, 3]],
  ['dur>100ms', [1]],
  ['dur<=0.1s', [0]],
  ['size>1.5kb', [2]],
  ['"row 2"', [2]],
  ['tool: dur>', [0, 1, 2, 3]],
])('the filter %j finds rows %j', (query, expected) => {
  expect(matches(query)).toEqual(expected);
});

test('a term and its negation split the rows between them', () => {
  const term = fc.constantFrom('tool:a', 'method:call', 'from:client', 'is:problem', 'dur>150', 'size<10', '"row 1"');
  fc.assert(
    fc.property(fc.array(term, { maxLength: 2 }), term, (base, extra) => {
      const both = [...matches(`${base.join(' ')} ${extra}`), ...matches(`${base.join(' ')} -${extra}`)];
      expect(both.toSorted()).toEqual(matches(base.join(' ')));
    }),
  );
});

test('a wrong term names what it takes', () => {
  expect(() => parseFilter('is:broken')).toThrow('is: takes error, problem');
  expect(() => parseFilter('dur>soon')).toThrow('such as 100ms');
});

test('suggestions complete the last word', () => {
  const suggest = (query: string) =>
    suggestFilter(query, { methods: ['tools/call'], tools: ['get-sum', 'my tool'] }).map((one) => one.query);
  expect(suggest('is:ok -me')).toEqual(['is:ok -method:']);
  expect(suggest('tool:')).toEqual(['tool:get-sum ', 'tool:"my tool" ']);
  expect(suggest('tool:get-s')).toEqual(['tool:get-sum ']);
});

test('what a server logs about the probe is one row under it, and its own logs stay apart', () => {
  const stderr = (raw: string): Step => ({ from: 'server', kind: 'stderr', raw });
  const probe = frame('client', '"id":1,"method":"server/discover"');
  const handshake = [frame('client', '"id":2,"method":"initialize"'), frame('server', '"id":2,"result":{}')];
  const { rows, order } = index([
    probe,
    stderr('Starting'),
    stderr('31 validation errors for ClientRequest'),
    stderr('  Input should be ping'),
    ...handshake,
    stderr('Ready'),
  ]);
  expect(order.map((row) => `${rows.kindOf(row)} ${rows.entryCount.get(row)}`)).toEqual([
    'request 1',
    'stderr 2',
    'stderr 1',
    'request 2',
    'stderr 1',
  ]);
});

test.each([
  ['a refused connection', { from: 'tapline', part: 'error' }, 'no reply'],
  ['status 401', { from: 'server', part: 'head', data: { status: 401 } }, 'no reply'],
  ['status 400', { from: 'server', part: 'head', data: { status: 400 } }, 'declined'],
] as const)('a probe over HTTP is declined only by an answer about the era: %s', (_, response, status) => {
  const { rows } = index([
    { ...frame('client', '"id":1,"method":"server/discover"'), exchange: 1 },
    { kind: 'http', exchange: 1, ...response },
    { event: 'unanswered', data: { id: '1' } },
  ]);
  expect(rows.statusOf(0)).toBe(status);
});
