import { expectAccessible } from './support/axe.ts';
import { event, everythingServer, expect, json, modernServer, plainServer, test } from './support/http.ts';
import { everything, faulty, modern, tasks } from './support/servers.ts';

test.describe.configure({ mode: 'parallel' });

for (const transport of ['stdio', 'Streamable HTTP', 'HTTP+SSE']) {
  test(`every feature of server-everything works over ${transport}`, async ({ ui, serve }) => {
    const { origin } = await serve(everythingServer());
    await ui.launch(transport === 'stdio' ? everything() : `${origin}/${transport === 'HTTP+SSE' ? 'sse' : 'mcp'}`);
    if (transport === 'HTTP+SSE') await expect(ui.handshake).toContainText('HTTP+SSE');
    await expect(ui.region('Overview')).toContainText('Instructions');

    await ui.open('Resources', 'Dynamic Blob Resource');
    await ui.field('resourceId').fill('3');
    await expect(ui.field('Will be read')).toHaveText('"demo://resource/dynamic/blob/3"');
    await ui.button('Read').click();
    await expect(ui.outcome).toContainText('Resource 3: This is a base64 blob');
    await ui.open('Resources', 'features.md');
    await ui.button('Subscribe').click();
    await expect(ui.outcome).toContainText('# Everything Server');

    await ui.open('Prompts', 'completable-prompt');
    await ui.field('department').fill('Eng');
    await ui.button('Engineering').click();
    await ui.field('name').click();
    await ui.button('Alice').click();
    await ui.button('Get').click();
    await expect(ui.outcome).toContainText(/user.*Alice.*Engineering/s);

    await ui.call('trigger-elicitation-request');
    await ui.question.getByLabel('name', { exact: true }).fill('Test Name');
    await ui.call('get-tiny-image');
    await expect(ui.outcome.getByRole('img', { name: 'Returned by the server' })).toBeVisible();
    await ui.button('Accept').click();
    await ui.openTool('trigger-elicitation-request');
    await expect(ui.outcome).toContainText('Test Name');

    await ui.call('trigger-url-elicitation', { url: 'x-test://hello' });
    await expect(ui.question).toContainText('opens only https links');
    await expectAccessible(ui.page, 'URL elicitation');
    await ui.button('Decline').click();
    await expect(ui.outcome).toContainText('declined to open');

    for (const tool of ['trigger-sampling-request', 'trigger-sampling-request-async']) {
      await ui.call(tool, { prompt: 'Say something' });
      await expect(ui.question).toContainText('Say something');
      await ui.field("The model's reply").fill('Something said');
      await ui.button('Reply').click();
      await expect(ui.outcome).toContainText('Something said');
    }

    await ui.openTool('simulate-research-query');
    await ui.field('ambiguous').selectOption('true');
    await ui.call('simulate-research-query', { topic: 'python' });
    await ui.question.getByRole('combobox').selectOption({ index: 2 });
    await ui.button('Accept').click();
    await expect(ui.outcome).toContainText('Research Report');

    await ui.button('Edit').click();
    await ui.page.getByText('What Tapline announces').click();
    await ui.page.getByLabel('Root folders').fill('file:///srv/data');
    await ui.button('Save').click();
    await ui.filter('"file:///srv/data" method:roots/list');
    await expect(ui.rows()).toHaveCount(1);
    await ui.field('Log level').selectOption('debug');
    await ui.call('toggle-subscriber-updates');
    await ui.filter('method:resources/updated,logging/setLevel');
    await expect(ui.rows().nth(1)).toContainText('features.md');
    await ui.filter('tool:trigger-elicitation-request');
    await expect(ui.rows()).toHaveText([/tools\/call/, /└ elicitation\/create.*accept/]);
  });
}

for (const transport of ['stdio', 'HTTP']) {
  test(`modern rounds, subscriptions and cancelling work over ${transport}`, async ({ ui, serve }) => {
    const state = { policy: 'Be kind.', wasCancelled: false };
    await ui.launch(transport === 'stdio' ? modern() : (await serve(modernServer(state))).url);
    await expect(ui.page.locator('header img')).toBeVisible();
    await ui.call('deploy');
    await expect(ui.outcome).toContainText('needs input');
    await expect(ui.field('replicas')).toHaveValue('2');
    await ui.field('env').selectOption('live');
    await ui.button('Accept').click();
    await ui.button('Call scale').click();
    await ui.field('count').fill('5');
    await ui.button('Reply').click();
    await expect(ui.outcome).toContainText(/^.*ok.*"input":\{"count":5\}/s);

    await ui.button('Run').click();
    await expect(ui.question).toBeVisible();
    await ui.button('Cancel').click();
    await expect(ui.outcome).toContainText('cancelled');
    await expect(ui.question).toBeHidden();

    await ui.open('Resources', 'policy');
    await ui.button('Subscribe').click();
    await expect(ui.outcome).toContainText('Be kind.');
    await ui.call('amend', { line: 'Be quick.' });
    await ui.open('Resources', 'policy');
    await ui.tab('Changes').click();
    await expect(ui.outcome).toContainText('+ Be quick.');

    await ui.call('wait');
    await ui.button('Cancel').click();
    await expect(ui.outcome).toContainText('The request was cancelled');
    if (transport === 'HTTP') await expect.poll(() => state.wasCancelled).toBe(true);
    await ui.filter('is:error');
    await expect(ui.page.getByText('No rows match')).toBeVisible();
  });
}

test('a task of the extension takes input, and another is cancelled', async ({ ui }) => {
  await ui.launch(tasks());
  await ui.call('report');
  await ui.field('year').fill('2026');
  await ui.button('Accept').click();
  await expect(ui.outcome).toContainText('Report for 2026');
  await ui.call('forever');
  await expect(ui.outcome).toContainText('Still at it');
  await ui.button('Cancel').click();
  await expect(ui.outcome).toContainText('The request was cancelled');
  await ui.filter('method:tasks/cancel');
  await expect(ui.rows()).toHaveText([/└ tasks\/cancel/]);
});

test('the composer completes params from the protocol, and sends any method or bytes', async ({ ui }) => {
  await ui.launch(faulty());
  await ui.tab('Compose').click();
  await ui.field('Method name').fill('logging/setLevel');
  await ui.page.locator('.monaco-editor').click();
  await ui.page.keyboard.type('{');
  await expect(async () => {
    await ui.page.keyboard.press('Control+Space');
    await expect(ui.page.locator('.suggest-widget')).toContainText('level', { timeout: 1000 });
  }).toPass();
  await ui.page.keyboard.press('Escape');
  await ui.field('Method name').fill('acme/unknown');
  await ui.button('Send').click();
  await expect(ui.outcome).toContainText('Method not found');
  await ui.button('Hex').click();
  await ui.page.locator('.monaco-editor').click();
  await ui.page.keyboard.insertText(Buffer.from('{"id":"x","method":"ping"}').toString('hex'));
  await ui.button('Send').click();
  await expect(ui.outcome).toContainText(/lacks "jsonrpc".*result/s);
});

test('an HTTP row shows its heads, its timing and a verdict on each mirrored header', async ({ ui, serve }) => {
  const { url } = await serve(modernServer());
  await ui.launch(url);
  await ui.button('Edit').click();
  await ui.field('Header 1 name').fill('Mcp-Name');
  await ui.field('Header 1 value').fill('other');
  await ui.button('Save').click();
  await expect(ui.sidebar('Captures')).toHaveCount(1);
  await ui.call('add');
  await expect(ui.outcome).toContainText(/Mcp-Method.*matches the body.*Mcp-Name.*other, but the body has add/s);
  await ui.button('show in timeline').click();
  await ui.tab('Headers').click();
  await expect(ui.field('Request head')).toContainText('POST /mcp HTTP/1.1');
  await expect(ui.field('Response head')).toContainText('400');
  await expectAccessible(ui.page, 'headers');
  await ui.button('Copy as curl').click();
  await expect
    .poll(() => ui.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain("--header 'Mcp-Name: other'");
  await ui.tab('Timing').click();
  await expect(ui.region('Details')).toContainText(/First byte.*Reply/s);
});

test('a half-migrated result, an error page and a lost session are each named', async ({ ui, serve }) => {
  const half = await serve(({ message: { id, method } }, response) =>
    json(response, {
      jsonrpc: '2.0',
      id,
      result:
        method === 'tools/list'
          ? { tools: [{ name: 'a', inputSchema: { type: 'object' } }] }
          : { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
    }),
  );
  await ui.launch(half.url);
  await ui.rows('tools/list').click();
  await expect(ui.region('Details')).toContainText('resultType, ttlMs, cacheScope');

  const answers = [502, 404, 200];
  const flaky = plainServer(
    ({ message: { id } }, response) => {
      const status = answers.shift()!;
      response
        .writeHead(status, { 'content-type': status === 200 ? 'text/event-stream' : 'text/html' })
        .end(status === 200 ? event({ id, result: { content: [] } }) : '<title>Oops</title>');
    },
    () => ({ 'mcp-session-id': `s${answers.length}` }),
  );
  await ui.launch((await serve(flaky)).url);
  await ui.call('ping');
  await expect(ui.outcome).toContainText(/HTTP 502.*HTML page titled "Oops"/s);
  await ui.button('Run').click();
  await expect(ui.outcome).toContainText('no longer knows session s3');
  await ui.button('Run').click();
  await expect(ui.outcome).toContainText(/ok · /);
  await ui.filter('method:initialize is:request');
  await expect(ui.rows()).toHaveCount(2);
});
