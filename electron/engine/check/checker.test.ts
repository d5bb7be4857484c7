import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { frame } from '../../../e2e/support/rules.ts';
import { recordsIn, ROOT } from '../../../e2e/support/servers.ts';
import { FRAME_RULES } from '../../../shared/rules/frame-rules.ts';
import { captureSubject } from './subjects.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

function firedOn(records: object[], prefix = 'frame/') {
  const file = path.join(folder, 'run.tapline');
  fs.writeFileSync(
    file,
    [{ tapline: 1 }, ...records.map((one, t) => ({ t, conn: 1, ...one }))]
      .map((one) => `${JSON.stringify(one)}\n`)
      .join(''),
  );
  const { fired, reader } = captureSubject(file);
  const all = fired();
  const lines = reader.lineNumbersOf(all.flatMap(({ entry }) => entry ?? []));
  reader.file.close();
  return all
    .filter(({ rule }) => rule.id.startsWith(prefix))
    .map(({ rule, count, entry }) => [rule.id, count, lines.get(entry!)]);
}

const ask = (params = {}, method = 'ping') => frame('client', { id: 1, method, params });
const reply = (rest = {}, result = {}) => frame('server', { id: 1, result }, rest);
const modern = { _meta: { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' } };
const nested = (depth: number) => ({
  raw: `{"jsonrpc":"2.0","id":1,"result":{"a":${'['.repeat(depth)}${']'.repeat(depth)}}}`,
});
const latin1 = Buffer.from('{"jsonrpc":"2.0","id":1,"result":{"a":"\xe9"}}', 'latin1').toString('base64');
const clean = [ask(), reply()];

const CASES: Record<string, [fires: object[], nearMiss: object[]]> = {
  'frame/not-json': [[ask(), { from: 'server', kind: 'noise', exchange: 1, raw: 'hello' }], clean],
  'frame/client-not-json': [[{ from: 'client', kind: 'noise', raw: 'hello' }], clean],
  'frame/not-json-rpc': [[ask(), reply({ raw: '{"id":1,"result":{}}' })], clean],
  'frame/too-deep': [
    [ask(), reply(nested(2000))],
    [ask(), reply(nested(900))],
  ],
  'frame/unmatched-reply': [
    [...clean, reply()],
    [...clean, ...clean],
  ],
  'frame/id-reused': [
    [ask(), ask()],
    [ask(), frame('server', { id: 1, method: 'ping' })],
  ],
  'frame/not-utf-8': [
    [ask(), reply({ raw: undefined, base64: latin1 })],
    [ask(), reply({}, { a: 'é' })],
  ],
  'frame/missing-fields': [
    [ask(modern, 'tools/list'), reply({}, { tools: [] })],
    [ask({}, 'tools/list'), reply({}, { tools: [] })],
  ],
  'frame/bom': [[ask(), reply({ raw: `\ufeff${reply().raw}` })], clean],
  'frame/crlf': [[ask(), reply({ end: '\r\n' })], clean],
  'frame/no-newline': [[ask(), reply({ end: '' })], clean],
  'frame/damaged-capture': [
    [...clean, { from: 'nobody' }],
    [...clean, { from: 'tapline', kind: 'event' }],
  ],
};

test('every rule about frames has a case', () =>
  expect(Object.keys(CASES).toSorted()).toEqual(FRAME_RULES.rules.map(({ id }) => id).toSorted()));

test.each(Object.entries(CASES))('%s fires on the last line, and not on its near miss', (id, [fires, nearMiss]) => {
  expect(firedOn(fires)).toEqual([[id, 1, fires.length + 1]]);
  expect(firedOn(nearMiss)).toEqual([]);
});

test('an edited notification is held against nobody, and its original still is', () => {
  const [good, bad] = ['message', 'tools/list_changed'].map((name) =>
    frame('server', { method: `notifications/${name}`, params: { level: 'info', data: 1 } }),
  );
  const caught = { caught: 1, action: 'edit', from: 'server', type: 'notification' };
  const edited = (original: { raw: string }, sent: object) => [
    original,
    {
      from: 'tapline',
      kind: 'event',
      event: 'breakpoint',
      data: { ...caught, method: JSON.parse(original.raw).method },
    },
    { ...sent, from: 'tapline', data: { caught: 1, as: 'server', injected: 'notification' } },
  ];
  const opening = [
    ask({ protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'a', version: '1' } }, 'initialize'),
    reply(
      {},
      { protocolVersion: '2025-11-25', capabilities: { logging: {} }, serverInfo: { name: 'b', version: '1' } },
    ),
    frame('client', { method: 'notifications/initialized' }),
  ];
  const after = (records: object[]) => firedOn([...opening, ...records], '');
  expect(after([bad!])).not.toEqual(after([good!]));
  expect(after(edited(good!, bad!))).toEqual(after([good!]));
  expect(after(edited(bad!, good!))).toEqual(after([bad!]));
});

test('no value anywhere in the frames of a real capture makes a rule throw', () => {
  const captures = ['1', '1-http'].map((format) => {
    const stored = path.join(ROOT, 'e2e/stored', format, 'captures');
    return recordsIn(path.join(stored, fs.readdirSync(stored)[0]!));
  });
  const slotsIn = (holder: any): [any, string][] =>
    typeof holder === 'object' && holder
      ? Object.keys(holder).flatMap((key) => [[holder, key], ...slotsIn(holder[key])] as [any, string][])
      : [];
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom({ toString: 1 }, [null], null, '__proto__'));
  const changes = fc.array(fc.tuple(fc.nat(), odd), { minLength: 10, maxLength: 40 });
  fc.assert(
    fc.property(fc.constantFrom(...captures), changes, (capture, edits) => {
      const records = structuredClone(capture).map((one) =>
        one.kind === 'frame' ? Object.assign(one, { raw: JSON.parse(one.raw) }) : one,
      );
      const slots = records.flatMap((one) => (one.kind === 'frame' ? slotsIn(one.raw) : []));
      for (const [at, value] of edits)
        slots[at % slots.length]![0][slots[at % slots.length]![1]] = structuredClone(value);
      const written = records.map((one) =>
        one.kind === 'frame' ? Object.assign(one, { raw: JSON.stringify(one.raw) }) : one,
      );
      expect(() => firedOn(written)).not.toThrow();
    }),
    { numRuns: 100 },
  );
});
