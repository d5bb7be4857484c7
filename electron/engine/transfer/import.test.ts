import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { API_KEY, at, FOREIGN_LOGS, harEntry, harOf, MESSAGES } from '../../../e2e/support/foreign-logs.ts';
import { recordsIn } from '../../../e2e/support/servers.ts';
import { EXPORT_FORMATS } from '../../../shared/transfer/formats.ts';
import { CaptureReader } from '../capture/reader.ts';
import { UsageError } from '../failure.ts';
import { describeRow } from '../view/describe-row.ts';
import { exportToFile } from './export/export-capture.ts';
import { importFile } from './import/import-file.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'));
const [source, capture, exported] = ['source', 'run.tapline', 'exported'].map((name) => path.join(folder, name)) as [
  string,
  string,
  string,
];
afterAll(() => fs.rmSync(folder, { recursive: true }));

async function imported(content: string | Buffer) {
  fs.writeFileSync(source, content);
  const said = (await importFile(source, capture)).join(' ');
  const reader = new CaptureReader(capture);
  while (reader.advance());
  const rows = Array.from({ length: reader.timeline.rows.count }, (_, row) => describeRow(reader, row));
  reader.file.close();
  const records = recordsIn(capture);
  const frames = records.filter(({ kind }) => kind === 'frame').map(({ from, raw }) => [from, raw]);
  const calls = rows.filter(({ kind }) => kind === 'request');
  return { said, rows, calls, records, frames, header: reader.header, problems: [...reader.timeline.problems.keys()] };
}

const FRAMES = MESSAGES.map(([from, , raw]) => [from, raw]);

describe.each(Object.entries(FOREIGN_LOGS))('%s', (name, text) => {
  test('gives the messages exactly, in order, from the right side, and without the key', async () => {
    const { frames, calls, problems, said, records } = await imported(text);
    expect(frames).toEqual(FRAMES);
    expect(calls.map(({ label, status, nested }) => [label, status, nested])).toEqual([
      ['initialize', 'ok', false],
      ['tools/list', 'ok', false],
      ['tools/call', 'ok', false],
      ['roots/list', 'ok', true],
    ]);
    expect(calls[1]!.duration).toBe(name === 'lines.jsonl' ? 0 : 10);
    expect(problems).toEqual([]);
    expect(records[0]).toMatchObject({ event: 'import', raw: said });
    expect(said).toMatch(text.includes(API_KEY) ? /It lacks .* Masked 1 key\.$/ : /It lacks/);
    expect(fs.readFileSync(capture, 'utf8')).not.toContain(API_KEY);
    expect(fs.readFileSync(source, 'utf8')).toBe(text);
  });

  test('reads the same with a BOM, CRLF, a comment, blank lines and a fence', async () => {
    const { frames, said } = await imported(`\ufeff// from Ann\n\n\`\`\`\n${text}\n\`\`\`\n`.replaceAll('\n', '\r\n'));
    expect(frames).toEqual(FRAMES);
    expect(said).not.toMatch(/Could not|cut off/);
  });

  test('comes back from HAR as it was', async () => {
    const before = await imported(text);
    await exportToFile({ capture, format: 'har', filter: '' }, { file: exported, replaces: true });
    const after = await imported(fs.readFileSync(exported));
    const traffic = ({ records }: typeof before) =>
      records
        .filter(({ kind }) => kind === 'frame' || kind === 'http')
        .map(({ t, from, raw }) => `${t} ${from} ${raw}`);
    expect(traffic(after).toSorted()).toEqual(traffic(before).toSorted());
    expect(after.problems).toEqual([]);
  });

  test('once damaged, it is refused by name or gives a capture that every format takes', async () => {
    const junk = fc.constantFrom(
      '',
      '"',
      '{',
      '}',
      '[',
      ']',
      '\n',
      '\\',
      ':',
      ',',
      'null',
      '-1e999',
      '\\ud800',
      '"token":"a1b2c3d4e5"',
    );
    const edits = fc.array(fc.tuple(fc.nat(text.length), fc.nat(30), junk), { minLength: 1, maxLength: 4 });
    const survives = async (changes: [number, number, string][]) => {
      const damaged = changes.reduce(
        (all, [from, length, put]) => all.slice(0, from) + put + all.slice(from + length),
        text,
      );
      const result = await imported(damaged).catch((error: unknown) => void expect(error).toBeInstanceOf(UsageError));
      if (!result) return;
      expect(result.problems).not.toContain('unreadable');
      for (const format of EXPORT_FORMATS) {
        await exportToFile({ capture, format, filter: '' }, { file: exported, replaces: true });
        if (format === 'har' || format === 'otlp') JSON.parse(fs.readFileSync(exported, 'utf8'));
      }
    };
    await fc.assert(fc.asyncProperty(edits, survives), { numRuns: 50 });
  });
});

test.each(['lines.jsonl', 'snoop.jsonl'] as const)(
  'an unreadable line of %s is named, and the rest opens',
  async (name) => {
    const { said, frames, rows } = await imported(
      FOREIGN_LOGS[name].split('\n').toSpliced(2, 0, '{"jsonrpc":"2.').join('\n'),
    );
    expect(said).toContain('Could not read line 3 (');
    expect(rows.filter(({ label }) => label === 'unreadable')).toHaveLength(1);
    expect(frames).toEqual(FRAMES);
  },
);

test('a document that is cut off opens up to the cut', async () => {
  const text = FOREIGN_LOGS['protocol.json'];
  const { said, frames } = await imported(text.slice(0, text.indexOf('tools/call')));
  expect(said).toMatch(/Could not read entry 4 .* cut off/);
  expect(frames).toEqual(FRAMES.slice(0, 5));
});

test('anything else is refused, and so is a document past the limit', async () => {
  await expect(imported('name,price\n')).rejects.toThrow(/Inspector .* mcpsnoop .* HAR, .* Claude Desktop .* JSON-RPC/);
  await expect(imported(FOREIGN_LOGS['lines.jsonl'].replaceAll('\n', '\r'))).rejects.toThrow('carriage return');
  await expect(imported(harOf([]))).rejects.toThrow('holds no MCP traffic');
  fs.writeFileSync(source, FOREIGN_LOGS['browser.har']);
  fs.truncateSync(source, 201_000_000);
  await expect(importFile(source, capture)).rejects.toThrow(
    'is 201 MB, and Tapline imports a JSON document of up to 200 MB',
  );
});

test('Claude’s shortened and bodiless messages pair, server by server', async () => {
  const entries = [
    '[a] Message from client: {"method":"tools/call","params":{"name":"big","arguments":{"id":7,"x":"aa...[900 chars truncated]...aa"}},"jsonrpc":"2.0","id":1}',
    '[b] Message from client: method="tools/call" id=1 params',
    '[b] Message from server: id=1 error(code=-32603)',
    '[a] Message from server: {"jsonrpc":"2.0","id":1,"result":{"content":[{"te...[90 chars truncated]...a","id":9}]}}',
    '[a] Server disconnected. {\n  metadata: { context: 1 }\n}',
  ];
  const { calls, said, problems, rows } = await imported(
    entries.map((entry, index) => `${at(index * 10)} [info] ${entry}`).join('\n'),
  );
  expect(calls.map(({ text, status, duration }) => [text, status, duration])).toEqual([
    ['big', 'ok', 30],
    ['', 'error', 10],
  ]);
  expect(rows.at(-1)!.text).toBe('a: Server disconnected. {   metadata: { context: 1 } }');
  expect(problems).toEqual([]);
  expect(said).toContain('the bodies of messages, the bodies that the log truncated and stderr. It holds 2 servers.');
});

test('replies on the stream of HTTP+SSE follow their requests', async () => {
  const stream = `event: endpoint\ndata: /post?s=1\n\ndata: ${MESSAGES[1]![2]}\n\ndata: ${MESSAGES[4]![2]}\n\n`;
  const { frames, header } = await imported(
    harOf([
      harEntry(0, 'GET', 'https://shop.test/sse', undefined, 200, { mimeType: 'text/event-stream', text: stream }),
      ...[0, 3].map((index) =>
        harEntry(10 + index, 'POST', 'https://shop.test/post?s=1', MESSAGES[index]![2], 202, {}),
      ),
    ]),
  );
  expect(frames).toEqual([0, 1, 3, 4].map((index) => FRAMES[index]));
  expect(header.target).toMatchObject({ url: 'https://shop.test/sse' });
});

test('a request that is sent again after a 401 is one request', async () => {
  const post = (ms: number, status: number, text: string) =>
    harEntry(ms, 'POST', 'https://shop.test/mcp', MESSAGES[0]![2], status, { mimeType: 'application/json', text });
  const { calls, problems } = await imported(
    harOf([post(0, 401, '{"error":"invalid_token"}'), post(10, 200, MESSAGES[1]![2])]),
  );
  expect(calls.map(({ status, duration }) => [status, duration])).toEqual([['ok', 11]]);
  expect(problems).toEqual([]);
});

test('an answer to a request that the source lost is no fault of the client’s', async () => {
  const { problems, said, rows } = await imported(
    harOf([
      harEntry(0, 'GET', 'https://shop.test/mcp', undefined, 200, { mimeType: 'text/event-stream' }),
      harEntry(10, 'POST', 'https://shop.test/mcp', MESSAGES[7]![2], 202, {}),
    ]),
  );
  expect(said).toContain('the events of streams that stayed open');
  expect(rows.at(-1)!.label).toBe('HTTP POST');
  expect(problems).toEqual([]);
});

test.each(['lines.jsonl', 'snoop.jsonl'] as const)('%s opens as an indented list too', async (name) => {
  const { frames } = await imported(`[\n  ${FOREIGN_LOGS[name].trim().replaceAll('\n', ',\n  ')}\n]`);
  expect(frames).toEqual(FRAMES);
});
