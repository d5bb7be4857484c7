import path from 'node:path';
import { textOf } from './support/cli.ts';
import { CLIENTS, expect, type Host, said, test, toolCall } from './support/mock.ts';
import { everything, modern, tasks } from './support/servers.ts';

test.describe.configure({ mode: 'parallel' });

const methodsIn = ({ heard }: Host, pattern: RegExp) =>
  heard.map(({ method }) => method).filter((one) => pattern.test(one));

async function useEverything(host: Host) {
  const { client, call, text } = host;
  const { tools } = await client.listTools();
  return {
    server: [client.getServerVersion(), client.getInstructions()],
    tools: tools.map(({ name, inputSchema }: any) => [name, inputSchema]),
    sum: await text('get-sum', { a: 2, b: 3 }),
    weather: (await call('get-structured-content', { location: 'Chicago' })).structuredContent,
    toggles: [await text('toggle-subscriber-updates'), await text('toggle-subscriber-updates')],
    elicited: await text('trigger-elicitation-request'),
    sampled: await text('trigger-sampling-request', { prompt: 'hi' }),
    asked: methodsIn(host, /^(elicitation|sampling)/),
    prompt: (await client.getPrompt({ name: 'args-prompt', arguments: { city: 'Oslo' } })).messages,
    resource: (await client.readResource({ uri: 'demo://resource/dynamic/text/1' })).contents,
  };
}

async function useModern(host: Host) {
  const { client, call, text, user } = host;
  const policy = async () => (await client.readResource({ uri: 'docs://policy' })).contents[0].text;
  const seen = {
    server: [client.getServerVersion().name, client.getInstructions()],
    tools: (await client.listTools()).tools.map(({ name }: any) => name),
    sum: (await call('add', { a: 2, b: 3 })).structuredContent,
    policies: [await policy(), await text('amend', { line: 'Be brief.' }), await policy(), await policy()],
    deployed: await text('deploy'),
  };
  user.answer = { action: 'decline' };
  return {
    ...seen,
    declined: await text('deploy'),
    asked: methodsIn(host, /^(elicitation|sampling|roots)/).toSorted(),
  };
}

for (const [name, server, recorder, use] of [
  ['server-everything', everything(), '1.x', useEverything],
  ['a modern server', modern(), '2.x modern', useModern],
] as const)
  test(`a capture of ${name} gives every client what the server gave, over both transports`, async ({
    host,
    listen,
    scratch,
  }) => {
    const file = path.join(scratch, 'tapped.tapline');
    const real = await host(recorder, ['tap', '--record', file, '--', ...server]);
    // This client probes a second process, whose handshake is not in the capture.
    if (recorder === '2.x modern') await real.client.discover();
    const expected = await use(real);
    await real.client.close();
    const { url, output } = await listen('mock', file);
    const tryMock = async (kind: (typeof CLIENTS)[number], to: string | string[]) => {
      const mocked = await host(kind, to);
      if (kind !== '1.x') expect(`2.x ${mocked.client.getProtocolEra()}`).toBe(kind);
      expect(await use(mocked), `${kind} with ${to}`).toEqual(expected);
    };
    await Promise.all(CLIENTS.flatMap((kind) => [tryMock(kind, ['mock', file]), tryMock(kind, url)]));
    expect(output.stderr).not.toContain('Missed');
  });

test("the user's answer chooses the recording, and one that was never given is a miss", async ({
  host,
  listen,
  scratch,
}) => {
  const file = path.join(scratch, 'tapped.tapline');
  await useModern(await host('2.x modern', ['tap', '--record', file, '--', ...modern()]));
  const { url } = await listen('mock', file);
  for (const kind of CLIENTS) {
    const { user, text } = await host(kind, url);
    user.answer = { action: 'decline' };
    expect(await text('deploy')).toBe('not deployed: decline');
    user.answer = { action: 'accept', content: { env: 'test', name: 'Zoë' } };
    await expect(text('deploy')).rejects.toThrow(/No recording has this answer.*tools\/call deploy/);
  }
});

test('HTTP clients keep their own places, and the last answer repeats', async ({ capture, host, listen }) => {
  const file = capture(
    ['one', 'two'].flatMap((word, id) => [
      ['client', toolCall(id, 'next')],
      ['server', said(id, word)],
    ]),
  );
  const { url } = await listen('mock', file);
  const hosts = await Promise.all(CLIENTS.flatMap((kind) => [host(kind, url, 'a'), host(kind, url, 'b')]));
  for (const word of ['one', 'two', 'two']) for (const { text } of hosts) expect(await text('next')).toBe(word);
  // The capture has no handshake and no list.
  for (const { client } of hosts) {
    expect([client.getServerVersion().name, client.getServerCapabilities()]).toEqual(['shop', { tools: {} }]);
    expect((await client.listTools()).tools).toEqual([{ name: 'next', inputSchema: { type: 'object' } }]);
  }
});

test('a change reaches a client of either era in its own way', async ({ capture, host, listen }) => {
  const file = capture([
    ['client', { id: 0, method: 'initialize', params: {} }],
    [
      'server',
      {
        id: 0,
        result: {
          protocolVersion: '2025-06-18',
          capabilities: { tools: { listChanged: true } },
          serverInfo: { name: 's', version: '1' },
        },
      },
    ],
    ['client', toolCall(1, 'unlock')],
    ['server', { method: 'notifications/tools/list_changed' }],
    ['server', said(1, 'unlocked')],
  ]);
  const { url } = await listen('mock', file);
  for (const kind of CLIENTS) {
    const one = await host(kind, url);
    if (kind === '2.x modern') await one.client.listen({ toolsListChanged: true });
    await one.call('unlock');
    await expect.poll(() => methodsIn(one, /changed/)).toEqual(['notifications/tools/list_changed']);
  }
});

test('a task is a task in its own era, and a plain call in the other', async ({ cli, host, listen }) => {
  const cases = [
    [tasks(), ['call', 'report', '--elicit', '{"year":2026}'], 'Report for 2026', '2025-11-25'],
    [
      everything(),
      ['call', 'simulate-research-query', 'topic=python', 'ambiguous=true', '--elicit', '{"interpretation":"snake"}'],
      'snake',
      '2026-07-28',
    ],
  ] as const;
  const [, legacyUrl] = await Promise.all(
    cases.map(async ([server, args, outcome, other]) => {
      const real = await cli.against(server, [...args]);
      expect(textOf(real)).toContain(outcome);
      const { url } = await listen('mock', real.file);
      const own = other === '2026-07-28' ? '2025-11-25' : '2026-07-28';
      for (const revision of [own, other]) {
        const mocked = await cli.against(url, [...args, '--protocol', revision]);
        expect([textOf(mocked), JSON.stringify(mocked.records).includes('taskId')]).toEqual([
          textOf(real),
          revision === own,
        ]);
      }
      return url;
    }),
  );
  const { client, user } = await host('1.x', legacyUrl!);
  user.answer = { action: 'accept', content: { interpretation: 'snake' } };
  const params = { name: 'simulate-research-query', arguments: { topic: 'python', ambiguous: true } };
  const events = [];
  for await (const event of client.experimental.tasks.callToolStream(params, undefined, { task: { ttl: 5 } }))
    events.push(event);
  expect([events[0].type, events.at(-1).result.content[0].text]).toEqual([
    'taskCreated',
    expect.stringContaining('snake'),
  ]);
});
