/** A server on the 2.x SDK, which speaks both eras. */
import { setTimeout as sleep } from 'node:timers/promises';
import { inputRequired, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

const asText = (text) => ({ content: [{ type: 'text', text }] });

/** `onUpdate` tells subscribers, in the way of the transport that serves it. */
export function createModernServer(state = { policy: 'Be kind.' }, onUpdate = undefined) {
  const icons = [
    {
      src: `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="teal"/></svg>')}`,
    },
  ];
  const server = new McpServer(
    { name: 'modern', version: '2.0.0', icons },
    { capabilities: { logging: {}, resources: { subscribe: true } }, instructions: 'Add numbers.' },
  );
  server.registerTool(
    'add',
    {
      description: 'Adds two numbers.',
      inputSchema: z.object({ a: z.number(), b: z.number() }),
      outputSchema: z.object({ sum: z.number() }),
    },
    ({ a, b }) => ({ ...asText(`The sum is ${a + b}`), structuredContent: { sum: a + b } }),
  );
  server.registerTool(
    'route',
    { inputSchema: z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) }) },
    ({ region }) => asText(`routed to ${region}`),
  );
  server.registerTool('wait', { inputSchema: z.object({}) }, async (_, { mcpReq }) => {
    await sleep(60_000, undefined, { signal: mcpReq.signal }).catch(() => (state.wasCancelled = true));
    return asText('waited');
  });
  server.registerTool('amend', { inputSchema: z.object({ line: z.string() }) }, async ({ line }) => {
    state.policy += `\n${line}`;
    await (onUpdate ? onUpdate('docs://policy') : server.server.sendResourceUpdated({ uri: 'docs://policy' }));
    return asText('amended');
  });
  server.registerTool('deploy', { inputSchema: z.object({}) }, (_, { mcpReq: { inputResponses: given = {} } }) => {
    if (given.plan) return asText(JSON.stringify(given.plan.content));
    if (!given.confirm) {
      const requestedSchema = z.object({ env: z.enum(['test', 'live']), replicas: z.int().default(2) });
      return inputRequired({
        inputRequests: {
          confirm: inputRequired.elicit({ message: 'Deploy where?', requestedSchema }),
          roots: inputRequired.listRoots(),
        },
      });
    }
    if (given.confirm.action !== 'accept') return asText(`not deployed: ${given.confirm.action}`);
    const text = `Plan ${JSON.stringify(given.confirm.content)} in ${given.roots.roots.map(({ name }) => name)}`;
    const tools = [{ name: 'scale', inputSchema: { type: 'object', properties: { count: { type: 'integer' } } } }];
    return inputRequired({
      inputRequests: {
        plan: inputRequired.createMessage({
          messages: [{ role: 'user', content: { type: 'text', text } }],
          maxTokens: 50,
          tools,
        }),
      },
    });
  });
  server.registerResource('policy', 'docs://policy', {}, (uri) => ({
    contents: [{ uri: uri.href, text: state.policy }],
  }));
  return server;
}
