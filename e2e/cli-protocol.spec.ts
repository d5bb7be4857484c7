import { eventsIn, expect, sentIn, test, textOf } from './support/cli.ts';
import { faulty, modern } from './support/servers.ts';

test.describe.configure({ mode: 'parallel' });

for (const probe of ['unknown', 'invalid', 'empty', 'silent', 'exit']) {
  test(`a legacy server that meets the probe with "${probe}" is reached`, async ({ cli }) => {
    const { json, records } = await cli.against(faulty('--probe', probe), ['list']);
    expect(json.protocolVersion).toBe('2025-11-25');
    expect(eventsIn(records, 'launch')).toHaveLength(probe === 'exit' ? 2 : 1);
    expect(records.filter(({ kind }) => kind === 'stderr')).toHaveLength(probe === 'invalid' ? 8000 : 0);
  });
}

for (const [name, server, version] of [
  ['dual-era', modern('--delay', '3500'), '2026-07-28'],
  ['modern-only', modern('--delay', '3500', '--modern-only'), '2026-07-28'],
  ['legacy', faulty('--delay', '3500'), '2025-11-25'],
] as const) {
  test(`a slow start is not taken for silence: ${name}`, async ({ cli }) => {
    const { json, code } = await cli.against(server, ['list']);
    expect([code, json.protocolVersion, json.tools.length > 0]).toEqual([0, version, true]);
  });
}

test('a pinned revision is used without a probe, and a mismatch is named', async ({ cli }) => {
  const pinned = await cli.against(modern(), ['list', '--protocol', '2025-03-26']);
  expect([pinned.json.protocolVersion, sentIn(pinned.records)[0].method]).toEqual(['2025-03-26', 'initialize']);
  expect((await cli.against(faulty('--version', '2024-11-05'), ['list', '--protocol', '2025-06-18'])).stderr).toContain(
    'the server chose 2024-11-05',
  );
  const refusals: [string[], string, string][] = [
    [faulty(), '2026-07-28', 'does not seem to speak 2026-07-28'],
    [modern('--modern-only'), '2025-11-25', 'It supports 2026-07-28'],
    [faulty('--probe', 'future'), 'auto', 'The server supports "2031-01-01"'],
  ];
  for (const [server, protocol, cause] of refusals) {
    expect(await cli.against(server, ['list', '--protocol', protocol])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining(cause),
    });
  }
});

test('a reply is understood however it is framed, and recorded as it came', async ({ cli }) => {
  const reply = (id: number) =>
    `{"jsonrpc":"2.0","id":${id},"result":{"content":[{"type":"text","text":"understood"}]}}`;
  const cases = {
    glued: [
      { kind: 'noise', raw: 'ready', end: '' },
      { kind: 'frame', raw: reply(4) },
    ],
    bom: [{ kind: 'frame', raw: `\ufeff${reply(4)}`, end: '\r\n' }],
    unterminated: [{ kind: 'frame', raw: reply(4), end: '' }],
    batch: [{ kind: 'frame', raw: expect.stringContaining(`,${reply(4)}]`) }],
  };
  for (const [tool, expected] of Object.entries(cases)) {
    const result = await cli.against(faulty(), ['call', tool]);
    expect(textOf(result)).toBe('understood');
    expect(result.records.filter(({ from }) => from === 'server').slice(3)).toMatchObject(expected);
  }
  const latin1 = await cli.against(faulty(), ['call', 'latin1']);
  expect(textOf(latin1)).toBe('caf\ufffd');
  expect(Buffer.from(latin1.records.find(({ base64 }) => base64).base64, 'base64').toString('latin1')).toContain(
    'café',
  );
});

test('a server that logs our requests to stdout still works', async ({ cli }) => {
  const result = await cli.against(faulty('--quote', '--banner', 'Starting'), ['call', 'echo', 'text=hi']);
  expect([textOf(result), result.stderr]).toEqual(['hi', expect.stringContaining('printed text to stdout')]);
});

test("a server's own request is answered, even with id 0", async ({ cli }) => {
  expect(JSON.parse(textOf(await cli.against(faulty(), ['call', 'ask']))).id).toBe(0);
});

test('a crash gives the exit code or signal, the last stderr and the call in flight', async ({ cli }) => {
  expect(await cli.against(faulty(), ['call', 'crash'])).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/exited with code 3 during tools\/call crash[^]*ZeroDivisionError/),
  });
  if (process.platform === 'win32') return;
  expect((await cli.against(faulty(), ['call', 'crash', 'signal=SIGKILL'])).stderr).toContain(
    'was killed by SIGKILL during tools/call crash',
  );
  expect((await cli.against(faulty(), ['call', 'close_stdout'])).stderr).toContain(
    'closed its stdout during tools/call close_stdout',
  );
});

test('a reply that cannot be accepted is told apart from a hang', async ({ cli }) => {
  const cases: [string[], string][] = [
    [['malformed'], 'reply to tools/call malformed is not valid JSON'],
    [['no_id'], 'is an error with no id: Parse error'],
    [['spread'], 'spread over several lines'],
    [['string_id'], 'came with the id "4", a string'],
    [['deep', 'levels=100000'], 'nested more than 1,000 levels'],
    [['large', 'bytes=260000000'], 'over 256 MB'],
  ];
  for (const [args, cause] of cases) {
    expect(await cli.against(faulty(), ['call', ...args, '--timeout', '1000'])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining(cause),
    });
  }
});

test('progress extends a timeout, and silence ends in a cancellation', async ({ cli }) => {
  expect(textOf(await cli.against(faulty(), ['call', 'slow', 'steps=25', 'pause=200', '--timeout', '4']))).toBe(
    'finished',
  );
  const hung = await cli.against(faulty(), ['call', 'hang', '--timeout', '4']);
  expect(hung).toMatchObject({ code: 3, stderr: expect.stringContaining('tools/call hang timed out') });
  expect(sentIn(hung.records).at(-1)).toMatchObject({ method: 'notifications/cancelled', params: { requestId: 4 } });
});

test('a reply that is understood but wrong gets a warning', async ({ cli }) => {
  expect(await cli.against(faulty(), ['call', 'no_result'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('needs "result" or "error"'),
  });
  expect((await cli.against(faulty(), ['call', 'bom'])).stderr).toMatch(/byte order mark[^]*CRLF/);
  expect((await cli.against(faulty('--version', '1999-01-01'), ['list'])).stderr).toContain(
    '1999-01-01, which does not exist',
  );
});
