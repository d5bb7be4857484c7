import { event, expect, modernServer, plainServer, test } from './support/http.ts';

test.describe.configure({ mode: 'parallel' });

test('a subscription outlasts an outage, and what changed meanwhile is read', async ({ ui, serve }) => {
  const state = { policy: 'Be kind.' };
  const modern = modernServer(state);
  let refused: number | undefined;
  const { url, server } = await serve((seen, response, request) => {
    if (refused === undefined) return modern(seen, response, request);
    refused++;
    return response.writeHead(502).end();
  });
  await ui.launch(url);
  await ui.open('Resources', 'policy');
  await ui.button('Subscribe').click();
  await expect(ui.outcome).toContainText('Be kind.');
  await ui.tab('Timeline').click();
  await expect(ui.rows('closed the stream')).toContainText('cancelled');
  await expect(ui.rows('gave up')).toHaveCount(0);

  refused = 0;
  server.closeAllConnections();
  await expect(ui.rows('notifications do not arrive')).toHaveCount(1);
  await expect.poll(() => refused).toBeGreaterThanOrEqual(3);
  state.policy = 'Be patient.';
  refused = undefined;
  await ui.open('Resources', 'policy');
  await expect(ui.outcome).toContainText('Be patient.');
  await ui.filter('method:subscriptions/listen is:error');
  await expect(ui.rows('no reply').first()).toBeVisible();
});

test("a question closes when its call's stream drops", async ({ ui, serve }) => {
  const params = { message: 'Name?', requestedSchema: { type: 'object', properties: {} } };
  const { url, server } = await serve(
    plainServer((_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(event({ id: 'q', method: 'elicitation/create', params })),
    ),
  );
  await ui.launch(url);
  await ui.call('ping');
  await expect(ui.question).toBeVisible();
  server.closeAllConnections();
  await expect(ui.question).toBeHidden();
});
