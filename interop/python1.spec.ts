import fs from 'node:fs';
import path from 'node:path';
import { expect, sentIn, textOf } from '../e2e/support/cli.ts';
import { python } from './sdks.ts';
import { namesOf, test, transportIn } from './support.ts';

const REVISION = '2025-11-25';

test('Python 1, FastMCP on stdio: accounts', async ({ cli }) => {
  const server = python('python1', 'accounts.py');
  const listed = await cli.against(server, ['list']);
  expect([listed.code, listed.json.protocolVersion, transportIn(listed.records)]).toEqual([0, REVISION, 'stdio']);
  expect(listed.json).toMatchObject({ tools: [{ name: 'find_account' }], resources: [{ uri: 'policy://refunds' }] });

  const found = await cli.against(server, ['call', 'find_account', 'id=9007199254740993']);
  expect([found.code, found.json.structuredContent.holder]).toEqual([0, 'Zoë Brandt']);
  expect(found.stdout).toMatch(/"id": ?9007199254740993\b/);

  const missing = await cli.against(server, ['call', 'find_account', 'id=7']);
  expect([missing.code, textOf(missing)]).toEqual([1, expect.stringContaining('No account has the id 7')]);

  const policy = await cli.against(server, ['send', 'resources/read', '--params', '{"uri":"policy://refunds"}']);
  expect([policy.code, policy.json.contents[0].text]).toEqual([0, 'Refunds are given for 30 days.']);
});

test('Python 1, FastMCP on HTTP+SSE: journal', async ({ cli, serve }) => {
  const { url, output } = await serve(python('python1', 'journal.py'), '/sse');
  const listed = await cli.against(url, ['list']);
  expect([listed.code, listed.json.protocolVersion, transportIn(listed.records)]).toEqual([0, REVISION, 'HTTP+SSE']);
  expect(namesOf(listed.json.tools)).toEqual(['write_entry']);

  for (const [index, text] of ['007', 'second'].entries()) {
    const written = await cli.against(url, ['call', 'write_entry', `text=${text}`]);
    expect([written.code, written.json.structuredContent]).toEqual([0, { result: index + 1 }]);
    expect(written.records.filter(({ kind }) => kind === 'noise')).toEqual([]);
    await expect.poll(output).toContain(`journal: ${text}`);
  }
});

test('Python 1, FastMCP on stdio: journal', async ({ cli }) => {
  const server = python('python1', 'journal.py');
  const listed = await cli.against(server, ['list']);
  expect([listed.code, listed.json.protocolVersion, transportIn(listed.records)]).toEqual([0, REVISION, 'stdio']);

  const written = await cli.against(server, ['call', 'write_entry', 'text=first']);
  expect([written.code, written.json.structuredContent]).toEqual([0, { result: 1 }]);
  expect(written.records.filter(({ kind }) => kind === 'noise')).toMatchObject([{ raw: 'journal: first' }]);
  expect(written.stderr).toContain('journal: first');
});

test('Python 1, FastMCP on Streamable HTTP: refunds', async ({ cli, serve }) => {
  const { url } = await serve(python('python1', 'refunds.py'));
  const { code, json, records } = await cli.against(url, ['list']);
  expect([code, json.protocolVersion, transportIn(records)]).toEqual([0, REVISION, 'Streamable HTTP']);
  expect(json.tools[0].inputSchema.properties).toMatchObject({ quantity: { default: 1 }, fee_rate: { default: 0.25 } });

  const cases: [string[], object, number][] = [
    [['price=80'], { price: 80 }, 60],
    [['price=19.5', 'quantity=3', 'fee_rate=0'], { price: 19.5, quantity: 3, fee_rate: 0 }, 58.5],
  ];
  for (const [pairs, sent, result] of cases) {
    const paid = await cli.against(url, ['call', 'refund', ...pairs]);
    expect([paid.code, paid.json.structuredContent]).toEqual([0, { result }]);
    expect(sentIn(paid.records).at(-1).params.arguments).toEqual(sent);
  }
  expect((await cli.against(url, ['call', 'refund', 'price=free'])).code).toBe(2);
  const refused = await cli.against(url, ['call', 'refund', '--args', '{"price":"free"}']);
  expect([refused.code, textOf(refused)]).toEqual([1, expect.stringContaining('valid number')]);
});

test('Python 1, low-level on stdio: reader', async ({ cli, scratch }) => {
  const folder = path.join(scratch, 'open');
  const outside = path.join(scratch, 'outside.txt');
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'note.txt'), 'Grüße\n你好\n');
  fs.writeFileSync(outside, 'private');
  const server = [...python('python1', 'reader.py'), folder];

  const listed = await cli.against(server, ['list']);
  expect([listed.code, listed.json.protocolVersion, transportIn(listed.records)]).toEqual([0, REVISION, 'stdio']);
  expect(listed.json).toMatchObject({ tools: [{ name: 'read_file' }], resources: [], prompts: [] });

  const read = await cli.against(server, ['call', 'read_file', 'path=note.txt']);
  expect([read.code, textOf(read)]).toEqual([0, 'Grüße\n你好\n']);
  for (const file of ['../outside.txt', outside]) {
    const refused = await cli.against(server, ['call', 'read_file', `path=${file}`]);
    expect([refused.code, textOf(refused)]).toEqual([1, `${file} is outside the folder`]);
  }
  const unknown = await cli.against(server, ['send', 'prompts/list']);
  expect([unknown.code, unknown.json.error.code]).toEqual([1, -32601]);
});
