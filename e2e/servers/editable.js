/** The server that an agent is writing: a test's own small file calls this, and is edited between runs. */
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const asText = (text) => ({ content: [{ type: 'text', text }] });

export function serveShop({ price, onOrder = () => {} }) {
  serveStdio(() => {
    const server = new McpServer({ name: 'shop', version: '1.0.0' });
    const inputSchema = z.object({ count: z.number() });
    const quote = { description: 'Prices some items.', inputSchema, annotations: { readOnlyHint: true } };
    server.registerTool('quote', quote, ({ count }) => asText(`${price(count)} EUR`));
    server.registerTool('order', { description: 'Orders some.', inputSchema }, () => (onOrder(), asText('ordered')));
    server.registerPrompt('greet', { argsSchema: z.object({ who: z.string() }) }, ({ who }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Hello ${who}` } }],
    }));
    return server;
  });
}
