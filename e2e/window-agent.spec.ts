import fs from 'node:fs';
import { callOf, ERRANDS, fillModel, KEY, say, setModel, test, turn } from './support/models-window.ts';
import { resultsIn } from './support/models.ts';
import { everything, filesUnder, listed, modern } from './support/servers.ts';
import { expect } from './support/window.ts';

const TOKEN = 'tok-9f8e7d6c5b4a3210';
const EXACT = '{"id":9007199254740993,"ratio":1.0}';
const onDisk = (home: string) =>
  filesUnder(home)
    .map((file) => fs.readFileSync(file, 'latin1'))
    .join('\n');

for (const api of ['anthropic', 'openai-chat'] as const) {
  test(`${api}: the loop carries every kind of call and result`, async ({ open, model, home }) => {
    const standIn = await model(api, { key: KEY });
    const ui = await open({ args: ['--env', `API_TOKEN=${TOKEN}`, '--', ...ERRANDS] });
    await ui.tab('Agent').click();
    await setModel(ui, standIn, { Key: KEY, 'System prompt': 'Be brief.' });
    await ui.field('hang').uncheck();
    expect(standIn.seen).toEqual([]);

    const plain = ['fail', 'refuse', 'structured', 'leak', 'huge', 'picture', 'hang'].map((name): [string, string] => [
      name,
      '',
    ]);
    standIn.script.push(
      {
        thinking: 'Try them all.',
        text: 'Looking **now**. <img src=x>',
        calls: [['echo', EXACT.replace(',', ',\n')], ...plain, ['fail', '{"id":']],
      },
      { calls: [['notes_write', '{"id":"x"}']] },
      {
        calls: [
          ['notes_write', '{"id":2}'],
          ['echo', ''],
        ],
        isCutOff: true,
      },
      { text: 'All done.' },
    );
    await say(ui, 'Run the errands');
    await expect(turn(ui, 1)).toContainText('Looking now. <img src=x>');
    await expect(turn(ui, 1)).toContainText(/(tool_use|tool_calls) · 100 tokens in, 20 out/);
    await expect(callOf(ui, 'notes.write')).toContainText("The arguments break the tool's schema");
    await expect(callOf(ui, 'huge')).toContainText('cut off after 50,000 characters');
    await expect(callOf(ui, 'leak')).toContainText('the token is [masked:API_TOKEN]');

    const [first, second] = standIn.seen;
    expect(first!.raw).toContain('Be brief.');
    expect(first!.raw).not.toContain('"hang"');
    expect(resultsIn(second!)).toEqual([
      EXACT,
      'no such note',
      'The server answered with a JSON-RPC error: {"code":-32602,"message":"Bad params"}',
      '{"count":3}',
      'the token is [masked:API_TOKEN]',
      `${'word '.repeat(10_000).slice(0, -1)}…\n\n[Tapline cut this off after 50,000 characters.]`,
      api === 'anthropic' ? '' : 'The result is in the images that follow.',
      'The call was not made: there is no tool named hang.',
      expect.stringContaining('The call was not made: its arguments are not valid JSON'),
    ]);
    for (const kept of ['Try them all.', 'iVBORw0KGgo', ':9007199254740993,']) expect(second!.raw).toContain(kept);

    await ui.field('Message').fill('And then?');
    await ui.page.reload();
    await ui.tab('Agent').click();
    await expect(ui.field('Message')).toHaveValue('And then?');
    await expect(ui.field('hang')).not.toBeChecked();
    expect(onDisk(home)).not.toContain('written');
    await ui.button('Deny').click();
    await expect(turn(ui, 3)).toContainText('The reply was cut off');
    await ui.button('Approve').click();
    await expect(turn(ui, 4)).toContainText('All done.');
    expect(resultsIn(standIn.seen[3]!).slice(-3)).toEqual([
      'The user denied this call, so it was not made.',
      'written',
      'The call was not made: its arguments were cut off by the limit on tokens.',
    ]);
    await expect(ui.field('Total')).toHaveText('4 turns · 12 calls · 400 tokens in, 80 out');

    await callOf(ui, 'notes.write').getByRole('button', { name: 'Show in timeline' }).click();
    await expect(ui.page.getByRole('row', { selected: true })).toContainText('notes.write');
    await expect(ui.rows(/Turn 4 of small/)).toContainText('100 tokens in, 20 out');
    for (const secret of [KEY, TOKEN])
      expect(onDisk(home) + standIn.seen.map(({ raw }) => raw).join()).not.toContain(secret);
  });

  test(`${api}: limits, overloads, Stop, the cap and a dead server leave a conversation that goes on`, async ({
    open,
    model,
    home,
  }) => {
    const standIn = await model(api, { isReasoning: true });
    const limit = (seconds: number) => ({
      status: 429,
      type: 'rate_limit_error',
      message: 'Slow down',
      headers: { 'retry-after': `${seconds}` },
    });
    const ui = await open({ args: ['--', ...ERRANDS] });
    await ui.tab('Agent').click();
    await setModel(ui, standIn, { 'Cap on turns': '2' });

    standIn.script.push(
      { text: 'Lost words', ending: 'overloaded' },
      { ...limit(0), status: 529, message: 'Too busy' },
      limit(100),
    );
    await say(ui, 'Go');
    await expect(turn(ui, 1)).toContainText(
      /mid-stream: Overloaded.*HTTP 529: Too busy.*Trying again in \d+ s.*HTTP 429: Slow down/,
    );
    await expect(turn(ui, 1)).not.toContainText('Lost words');
    await ui.button('Stop the run').click();

    const failures = [
      [[limit(3600)], 'It asks for a wait of'],
      [Array.from({ length: 5 }, () => limit(0)), 'gave up after 5 tries'],
      [[{ text: 'Half', calls: [['die', '{}']], ending: 'drop' }], 'ended before the model had finished'],
    ] as [typeof standIn.script, string][];
    for (const [index, [steps, problem]] of failures.entries()) {
      standIn.script.push(...steps);
      await ui.button('Continue').click();
      await expect(turn(ui, index + 2)).toContainText(problem);
    }

    standIn.script.push(
      { text: 'So far', ending: 'hang' },
      {
        calls: [
          ['hang', '{}'],
          ['notes_write', '{}'],
        ],
      },
    );
    await ui.button('Continue').click();
    await expect(turn(ui, 5)).toContainText('So far');
    await ui.button('Stop the run').click();
    await expect.poll(() => standIn.seen.at(-1)!.isClosed).toBe(true);
    await say(ui, 'Again');
    await expect(callOf(ui, 'hang')).toContainText('Show in timeline');
    await expect(ui.button('Approve')).toBeVisible();
    await ui.button('Stop the run').click();
    await expect(callOf(ui, 'notes.write').getByRole('status')).toHaveText('cancelled');
    await expect.poll(() => onDisk(`${home}/captures`)).toContain('notifications/cancelled');

    standIn.script.push(
      { calls: [['echo', '{}']] },
      { calls: [['die', '{}']] },
      { text: 'It died.', hasNoUsage: true },
    );
    await say(ui, 'Once more');
    await expect(ui.page.getByRole('log')).toContainText('Stopped at the cap of 2 turns');
    await expect(callOf(ui, 'die')).toContainText(/no reply.*The server exited with code 7/);
    await ui.button('Not running. Start it').click();
    await ui.button('Continue').click();
    await expect(turn(ui, 9)).toContainText(
      api === 'anthropic' ? /100 tokens in.*It died/ : /tokens not reported.*It died/,
    );
    expect(standIn.seen.map(({ headers }) => headers.authorization).filter(Boolean)).toEqual([]);
    await ui.button('New conversation').click();
    await expect(ui.page.getByRole('log')).toBeHidden();
  });

  test(`${api}: only the typed key is sent, and only to its origin`, async ({ open, model, home }) => {
    const [standIn, other] = [await model(api, { key: KEY }), await model(api)];
    const env = Object.fromEntries(
      ['ANTHROPIC', 'OPENAI'].flatMap((vendor) => [
        ...['API_KEY', 'AUTH_TOKEN', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID', 'PROFILE'].map((name) => [
          `${vendor}_${name}`,
          'from-env',
        ]),
        [`${vendor}_CUSTOM_HEADERS`, 'X-Extra: from-env'],
        [`${vendor}_BASE_URL`, other.url],
      ]),
    );
    const ui = await open({ args: ['--', ...ERRANDS], env });
    await ui.tab('Agent').click();
    await fillModel(ui, standIn, { Key: 'sk-wrong-0123456789' });
    await ui.button('List models').click();
    await expect(ui.page.getByRole('dialog')).toContainText('HTTP 401: Incorrect API key provided: [masked:model-key]');
    await ui.field('Key').fill(KEY);
    await ui.button('List models').click();
    await ui.field("The endpoint's models").selectOption('large');
    await ui.button('Save').click();

    standIn.script.push({ status: 307, type: 'moved', message: '', headers: { location: `${other.url}/elsewhere` } });
    await say(ui, 'Hello');
    await expect(turn(ui, 1)).toContainText('Tapline follows no redirect');
    expect(standIn.seen.at(-1)!.body.model).toBe('large');
    expect(other.seen).toEqual([]);

    await setModel(ui, other);
    other.script.push({ text: 'Hello.' });
    await ui.button('Continue').click();
    await expect(turn(ui, 2)).toContainText('Hello.');
    expect(other.seen.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    expect(JSON.stringify([standIn.seen, other.seen])).not.toContain('from-env');
    expect(JSON.stringify(await ui.page.evaluate(`tapline.invoke('modelState', [])`)) + onDisk(home)).not.toContain(
      KEY,
    );
  });
}

test('tools of two servers get names of their own, and a rejected one is named', async ({ ui, model, scratch }) => {
  const standIn = await model('anthropic');
  const annotations = { readOnlyHint: true };
  await ui.launch(ERRANDS);
  await ui.launch(
    listed(scratch, [
      { name: 'echo', annotations, 'x-result': { content: [{ type: 'text', text: 'from the second' }] } },
      { name: 'either/or', inputSchema: { type: 'object', anyOf: [{}] } },
      { name: 'for-its-page', _meta: { ui: { visibility: ['app'] } } },
    ]),
  );
  await ui.tab('Agent').click();
  await setModel(ui, standIn);
  await ui.page.getByRole('checkbox', { name: 'errands' }).check();
  await say(ui, 'Echo twice');
  await expect(turn(ui, 1)).toContainText(/tools\.11\.custom.*The rejected tool is either\/or of listed/s);
  await ui.field('either/or').uncheck();
  standIn.script.push(
    {
      calls: [
        ['errands__echo', '{"id":1}'],
        ['listed__echo', '{}'],
      ],
    },
    { text: 'Both.' },
  );
  await ui.button('Continue').click();
  await expect(turn(ui, 3)).toContainText('Both.');
  expect(resultsIn(standIn.seen[2]!)).toEqual(['{"id":1}', 'from the second']);
  expect(standIn.seen[2]!.raw).not.toContain('for-its-page');
  await ui.button('Show in timeline').first().click();
  await expect(ui.page.getByRole('row', { selected: true })).toContainText('echo');
  await expect(ui.rows(/Turn 3 of small/)).toBeVisible();
});

test('the model drafts the reply to a sampling request of either era, after a click', async ({ ui, model }) => {
  const [anthropic, chat] = [await model('anthropic'), await model('openai-chat')];
  await ui.launch(everything());
  await ui.call('trigger-sampling-request', { prompt: 'Say something', maxTokens: '77' });
  await setModel(ui, anthropic, { 'System prompt': 'Not for servers' });
  expect(anthropic.seen).toEqual([]);
  anthropic.script.push({ text: 'Never ends', ending: 'hang' }, { text: 'Poor' }, { text: 'A draft' });
  await ui.field("The model's reply").fill('My own');
  await ui.button('Draft with small').click();
  await expect.poll(() => anthropic.seen.length).toBe(1);
  await ui.button('Stop drafting').click();
  await ui.button('Draft with small').click();
  await ui.button('Discard the draft').click();
  await expect(ui.field("The model's reply")).toHaveValue('My own');
  await ui.button('Draft with small').click();
  await expect(ui.field("The model's reply")).toHaveValue('A draft');
  expect(anthropic.seen[1]!.body).toMatchObject({ max_tokens: 77, system: 'You are a helpful test server.' });
  await ui.field("The model's reply").fill('A draft, edited');
  await ui.button('Reply').click();
  await expect(ui.outcome).toContainText(/small.*A draft, edited/s);

  await ui.launch(modern());
  await ui.call('deploy');
  await ui.question.getByRole('combobox').selectOption({ index: 1 });
  await ui.button('Accept').click();
  await setModel(ui, chat);
  chat.script.push({ calls: [['scale', '{"count": 3}']] });
  await ui.button('Draft with small').click();
  await expect(ui.question.getByRole('group', { name: 'Arguments' })).toHaveText('{"count":3}');
  expect(chat.seen[0]!.body).toMatchObject({ max_tokens: 50, tools: [{ function: { name: 'scale' } }] });
  await ui.button('Reply').click();
  await expect(ui.outcome).toContainText(/tool_use.*scale.*count.*3/s);
});

test('a long, empty or unparsed reply is shown for what it is, and a buried approval is a click away', async ({
  open,
  model,
}) => {
  const standIn = await model('openai-chat');
  const ui = await open({ args: ['--', ...ERRANDS] });
  await ui.tab('Agent').click();
  await setModel(ui, standIn);
  const long = `${'- an *item*\n'.repeat(2000)}${'word '.repeat(2000)}${'😀'.repeat(3)}${'x'.repeat(9000)}`;
  const echoes = Array.from({ length: 8 }, (): [string, string] => ['echo', '{}']);
  standIn.script.push(
    {},
    { text: '<tool_call>{"name":"echo"}</tool_call>' },
    { text: long, calls: [['notes_write', '{}'], ...echoes] },
  );
  await say(ui, 'Go');
  await expect(turn(ui, 1)).toContainText('gave no text and picked no tool');
  await ui.button('Continue').click();
  await expect(turn(ui, 2)).toContainText('wrote a call as text, so none was made');
  await say(ui, 'Again');
  await expect(ui.field('Given to the model')).toHaveCount(8);
  await expect.poll(async () => (await turn(ui, 3).textContent())!.endsWith(long)).toBe(true);
  await expect(ui.button('Approve')).not.toBeInViewport();
  await ui.button('1 call to decide on').click();
  await expect(ui.button('Approve')).toBeInViewport();
});
