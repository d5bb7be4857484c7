import { sentIn, textOf } from './support/cli.ts';
import { expect, modernServer, test } from './support/http.ts';
import { everything, faulty, modern, tasks } from './support/servers.ts';

test.describe.configure({ mode: 'parallel' });

test('rounds of input are answered from flags, over both transports', async ({ cli, serve }) => {
  for (const server of [modern(), (await serve(modernServer())).url]) {
    const result = await cli.against(server, [
      'call',
      'deploy',
      '--elicit',
      '{"env":"live"}',
      '--sample',
      'Go ahead',
      '--root',
      'project',
    ]);
    expect(JSON.parse(textOf(result))).toEqual({ type: 'text', text: 'Go ahead' });
    expect(JSON.stringify(result.records)).toMatch(/Plan .*env.*live.*replicas.*2.* in project/);
    const shown = (await cli.run(['show', result.file, '--filter', 'tool:deploy'])).stdout;
    expect(shown).toMatch(/→ tools\/call +ok.*\n.*└ tools\/call .*asks: sampling.*\n.*└ tools\/call +ok.*\n$/);
  }
});

test('with no answer given, nothing waits', async ({ cli }) => {
  const dismissed = await cli.against(modern(), ['call', 'deploy']);
  expect([textOf(dismissed), dismissed.stderr]).toEqual(['not deployed: cancel', expect.stringContaining('--elicit')]);
  expect(await cli.against(modern(), ['call', 'deploy', '--elicit', '{"env":"live"}'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--sample'),
  });
  expect(await cli.against(everything(), ['call', 'trigger-sampling-request', 'prompt=hi'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--sample'),
  });
  expect((await cli.against(tasks(), ['call', 'nag', '--elicit', 'accept'])).stderr).toContain('after 50 rounds');
});

test("a legacy server's own requests are answered from the same flags", async ({ cli }) => {
  const said = async (...args: string[]) => (await cli.against(everything(), ['call', ...args])).stdout;
  expect(await said('trigger-elicitation-request', '--elicit', '{"name":"Test Name"}')).toContain('Test Name');
  expect(
    await said('trigger-url-elicitation', 'url=https://example.test/', 'errorPath=true', '--elicit', 'accept'),
  ).toContain('completed the URL elicitation');
  expect(await said('trigger-sampling-request-async', 'prompt=hi', '--sample', 'Polled for')).toContain('Polled for');
  expect(await said('get-roots-list', '--root', 'file:///srv/data')).toContain('file:///srv/data');
});

test('a task is started, polled and given input, in both forms', async ({ cli }) => {
  expect(textOf(await cli.against(tasks(), ['call', 'report', '--elicit', '{"year":2026}']))).toBe('Report for 2026');
  const legacy = await cli.against(everything(), [
    'call',
    'simulate-research-query',
    'topic=python',
    'ambiguous=true',
    '--elicit',
    '{"interpretation":"snake"}',
  ]);
  expect([textOf(legacy), legacy.stderr]).toEqual([
    expect.stringContaining('snake'),
    expect.stringContaining('input_required'),
  ]);
});

test('a task that stands still is cancelled by its own method', async ({ cli }) => {
  const { code, stderr, records } = await cli.against(tasks(), ['call', 'forever', '--timeout', '3']);
  expect([code, stderr, sentIn(records).at(-1).method]).toEqual([
    3,
    expect.stringContaining('has not changed for 3 s'),
    'tasks/cancel',
  ]);
});

test('the user chooses what Tapline announces', async ({ cli }) => {
  const { json, records } = await cli.against(everything(), [
    'list',
    '--capabilities',
    'sampling',
    '--client-name',
    'my-host',
    '--log-level',
    'error',
  ]);
  const sent = sentIn(records);
  expect(sent[1].params).toMatchObject({ capabilities: { sampling: {} }, clientInfo: { name: 'my-host' } });
  expect(Object.keys(sent[1].params.capabilities)).toEqual(['sampling']);
  expect(sent[3]).toMatchObject({ method: 'logging/setLevel', params: { level: 'error' } });
  expect(json.tools.map(({ name }) => name)).not.toContain('get-roots-list');
  expect((await cli.against(faulty(), ['call', 'flood', 'count=1', '--log-level', 'info'])).stderr).toContain(
    '[info] line 1',
  );
});

test('send expands a template, and sends raw text', async ({ cli }) => {
  const read = await cli.against(everything(), [
    'send',
    'resources/read',
    '--params',
    '{"uri":"demo://resource/dynamic/text/{id}"}',
    '--var',
    'id=7',
  ]);
  expect(read.json.contents[0].uri).toBe('demo://resource/dynamic/text/7');
  const text = '{ "id": 9007199254740991, "method":"ping", "jsonrpc":"2.0" }';
  const raw = await cli.against(faulty(), ['send', text, '--raw']);
  expect([raw.stdout, raw.records.findLast(({ from }) => from === 'client').raw]).toEqual([
    '{"jsonrpc":"2.0","id":9007199254740991,"result":{}}\n',
    text,
  ]);
});

test('a subscription prints what changed', async ({ cli, serve }) => {
  const { url, seen } = await serve(modernServer());
  const { child, output, done } = cli.start([
    'send',
    'subscriptions/listen',
    '--params',
    '{"notifications":{"resourceSubscriptions":["docs://policy"]}}',
    '--follow',
    '100',
    '--url',
    url,
  ]);
  await expect
    .poll(
      () => output.stdout.includes('acknowledged') && seen.some(({ message }) => message.method === 'resources/read'),
    )
    .toBe(true);
  await cli.against(url, ['call', 'amend', 'line=Be quick.']);
  await expect.poll(() => output.stdout).toContain('+ Be quick.');
  child.kill('SIGINT');
  await done;
});
