/** A server of both eras that mints handles. Each flag stands for a change to its code. */
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const { values: given } = parseArgs({ options: { edits: { type: 'string' }, log: { type: 'string' } } });
const edits = given.edits && fs.existsSync(given.edits) ? JSON.parse(fs.readFileSync(given.edits, 'utf8')) : {};
const { word = 'open', founded = '1999-04-01T09:00:00Z', owner = '0b0e5f6c-7d0b-4c55-9a53-3f1e0c2d4a11' } = edits;

const baskets = new Map();
let lastOrder = edits.firstOrder ?? 0;
let release;
const released = new Promise((resolve) => (release = resolve));
const asText = (text) => ({ content: [{ type: 'text', text }] });
const asData = (data) => ({ ...asText(JSON.stringify(data)), structuredContent: data });

serveStdio(() => {
  const server = new McpServer({ name: 'shop', version: edits.version ?? '1.0.0' });
  const tool = (name, readOnlyHint, shape, run) =>
    name !== edits.without &&
    server.registerTool(name, { inputSchema: z.object(shape), annotations: { readOnlyHint } }, (args, context) => {
      if (given.log) fs.appendFileSync(given.log, `${name} ${JSON.stringify(args)}\n`);
      if (name === edits.crashIn) process.exit(7);
      return name === edits.failIn ? { ...asText('Out of order'), isError: true } : run(args, context);
    });
  tool('status', true, {}, () =>
    asData({ state: word, founded, owner, now: new Date().toISOString(), probe: randomUUID() }),
  );
  tool('create_basket', false, {}, () => {
    const id = randomUUID();
    baskets.set(id, []);
    return asText(`Basket ${id} expires at ${new Date(Date.now() + 3_600_000).toISOString()}`);
  });
  tool('read_basket', true, { basket: z.string() }, ({ basket }) =>
    baskets.has(basket) ? asData({ basket, items: [] }) : { ...asText('No such basket'), isError: true },
  );
  tool('place_order', false, {}, () => asData({ id: ++lastOrder }));
  tool('track', true, { order_id: z.int(), user_id: z.int() }, ({ order_id, user_id }) =>
    asText(`${order_id === lastOrder ? 'On its way' : 'Unknown order'} for the user number${'!'.repeat(user_id)}`),
  );
  tool('sign_in', true, { key: z.string() }, ({ key }) =>
    asText(key === process.env.SHOP_KEY ? 'Welcome' : 'Wrong key'),
  );
  tool('cancel_order', false, { order_id: z.int() }, () => asData({ password: edits.password ?? 'hunter2-first' }));
  tool('wait', true, {}, () => released.then(() => asText('released')));
  tool('release', true, {}, () => (release(), asText('done')));
  tool('greet', true, {}, (_, { mcpReq: { inputResponses } }) =>
    inputResponses?.who
      ? asText(`Hello, ${inputResponses.who.content?.name}`)
      : inputRequired({
          inputRequests: {
            who: inputRequired.elicit({
              message: edits.question ?? 'Your name?',
              requestedSchema: z.object({ name: z.string() }),
            }),
          },
        }),
  );
  return server;
});
