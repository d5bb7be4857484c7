import fs from 'node:fs';
import path from 'node:path';
import { expect, sentIn } from './support/cli.ts';
import { test } from './support/http.ts';
import { everything, faulty, listed, modern } from './support/servers.ts';

const described = { description: 'Reads one file from the project folder.', annotations: { readOnlyHint: true } };
const tool = (name: string, properties: object = {}, rest: object = {}) => ({
  name,
  ...described,
  inputSchema: { type: 'object', properties, ...rest },
});
const errorsOf = ({ json }: { json: any }) => json.findings.filter(({ severity }: any) => severity === 'error');

test('real servers raise no error, and no tool is called', async ({ cli }) => {
  for (const server of [everything(), modern()]) {
    const result = await cli.against(server, ['check']);
    expect([result.code, errorsOf(result)]).toEqual([0, []]);
    expect(sentIn(result.records).map(({ method }) => method)).toContain('tools/list');
    expect(sentIn(result.records).map(({ method }) => method)).not.toContain('tools/call');
    expect((await cli.run(['check', result.file, '--json'])).json).toEqual(result.json);
  }
});

test('a rejection fails the check for a named target, or at a lower level, unless it is silenced', async ({
  cli,
  scratch,
}) => {
  const server = listed(scratch, [tool('files.read')]);
  expect((await cli.against(server, ['check'])).code).toBe(0);
  expect((await cli.against(server, ['check', '--fail-on', 'warning'])).code).toBe(1);
  expect((await cli.against(server, ['check', '--for', 'gemini'])).code).toBe(0);
  const named = await cli.against(server, ['check', '--for', 'gemini,openai']);
  expect([named.code, errorsOf(named)]).toMatchObject([
    1,
    [{ tool: 'files.read', pointer: '/name', targets: ['openai'] }],
  ]);
  const [{ rule }] = errorsOf(named);
  expect((await cli.against(server, ['check', '--for', 'openai', '--silence', `${rule}:files.read`])).code).toBe(0);

  const run = (...args: string[]) => cli.run(['check', 'tools.json', '--for', 'openai', ...args]);
  expect((await run()).stdout).toMatch(/openai +0 +0 +1\n.*files\.read.*Fix: .*1 error/s);
  expect((await run('--format', 'sarif')).json.runs[0].results[0]).toMatchObject({ ruleId: rule, level: 'error' });
  expect((await run('--format', 'junit')).stdout).toContain('failures="1"');
  expect((await run('--export', 'anthropic')).json.tools[0].input_schema.type).toBe('object');
  for (const wrong of [
    ['--for', 'openia'],
    ['--silence', 'no/such'],
    ['--against', 'missing.json'],
  ])
    expect((await run(...wrong)).code).toBe(2);
});

test('--against tells a breaking change from a compatible one', async ({ cli, scratch }) => {
  const properties = { path: { type: 'string' } };
  const before = await cli.against(listed(scratch, [tool('read', properties)]), ['list']);
  const compare = (tools: object[]) => cli.against(listed(scratch, tools), ['check', '--against', before.file]);
  expect((await compare([tool('read', properties), tool('more')])).code).toBe(0);
  const broken = await compare([tool('read', properties, { required: ['path'] })]);
  expect([broken.code, errorsOf(broken)]).toMatchObject([
    1,
    [{ tool: 'read', rule: expect.stringMatching(/^contract\//) }],
  ]);

  const unlisted = await cli.against(faulty(), ['send', 'ping']);
  expect(await cli.run(['check', unlisted.file, '--against', before.file])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no list of tools'),
  });
});

test('a catastrophic pattern and an exploding reference end in findings', async ({ cli, scratch }) => {
  const $defs = Object.fromEntries(
    Array.from({ length: 40 }, (_, n) => [
      `d${n}`,
      n === 39 ? { type: 'string' } : { allOf: [0, 1].map(() => ({ $ref: `#/$defs/d${n + 1}` })) },
    ]),
  );
  const server = listed(scratch, [
    tool('pattern', { q: { type: 'string', pattern: '^(a+)+$' } }),
    tool('bomb', { q: { $ref: '#/$defs/d0' } }, { $defs }),
  ]);
  for (const name of ['pattern', 'bomb']) {
    const { file } = await cli.against(server, ['call', name, `q=${'a'.repeat(60)}!`]);
    const { findings } = (await cli.run(['check', file, '--json'])).json;
    expect(
      findings.filter((one: any) => one.tool === name && one.rule.startsWith('schema/') && one.severity !== 'note'),
    ).toHaveLength(1);
  }
});

test('what could not be checked does not pass', async ({ cli, scratch }) => {
  const good = await cli.against(faulty(), ['list']);
  const looping = await cli.against(faulty('--cursor', 'repeat'), ['check', '--against', good.file]);
  expect([looping.code, errorsOf(looping)]).toEqual([
    1,
    expect.arrayContaining([expect.objectContaining({ rule: 'launch/list-failed' })]),
  ]);
  expect(looping.stdout).not.toContain('contract/');

  const codeOf = async (name: string, text: string) => {
    fs.writeFileSync(path.join(scratch, name), text);
    return (await cli.run(['check', name])).code;
  };
  const deep = `${'{"items":'.repeat(20_000)}{}${'}'.repeat(20_000)}`;
  expect(await codeOf('empty.tapline', '{"tapline":1}\n')).toBe(2);
  expect(await codeOf('damaged.tapline', '{"tapline":1}\n{"t":1,"fr\n')).toBe(1);
  expect(await codeOf('cursor.json', '{"result":{"tools":[],"nextCursor":null}}')).toBe(1);
  expect(await codeOf('deep.json', `[{"name":"a","inputSchema":{"type":"object","properties":{"a":${deep}}}}]`)).toBe(
    0,
  );
});

// The rules know an event by its words, so these run the real engine.
test('each way of failing to connect is put down to its own rule', async ({ cli, serve }) => {
  const answering = async (status: number, type = 'text/plain', body = 'no') =>
    (await serve((_, response) => response.writeHead(status, { 'content-type': type }).end(body))).url;
  const script = (code: string) => [process.execPath, '-e', code];
  const targets = [
    ['no-such-command-anywhere'],
    [process.execPath, 'missing.js'],
    script('process.exit(3)'),
    faulty('--needs', 'DEMO_KEY'),
    faulty('--banner', '> demo@1.0.0 start'),
    await answering(404),
    await answering(406),
    await answering(421),
    await answering(403, 'text/html', '<html><title>Attention Required</title>blocked</html>'),
  ];
  const rules = [];
  for (const target of targets)
    rules.push(
      errorsOf(await cli.against(target, ['check'], { env: { DEMO_KEY: 'set' } }))
        .map(({ rule }: any) => rule)
        .join(),
    );
  expect(rules).toEqual(
    [
      'not-on-path',
      'wrong-folder',
      'early-exit',
      'variable-not-passed',
      'stdout-text',
      'wrong-url',
      'not-acceptable',
      'host-not-allowed',
      'block-page',
    ].map((name) => `launch/${name}`),
  );
});

test('a server that will not start gets the same fix from every command', async ({ cli, scratch }) => {
  fs.writeFileSync(path.join(scratch, 'server.cjs'), 'require("left-out")');
  const server = [process.execPath, 'server.cjs'];
  const checked = await cli.against(server, ['check']);
  const [{ fix }] = errorsOf(checked);
  expect([checked.code, fix]).toEqual([3, expect.stringContaining('npm')]);
  expect((await cli.run(['list', '--', ...server])).stderr).toContain(`Fix: ${fix}`);
});
