/** A server on the 2.x SDK, which speaks both eras. `--modern-only` refuses the legacy one; `--delay` starts slowly. */
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const { values: flags } = parseArgs({ options: { delay: { type: 'string' }, 'modern-only': { type: 'boolean' } } });

function createServer() {
  const server = new McpServer(
    { name: 'modern', version: '2.0.0' },
    { capabilities: { logging: {} }, instructions: 'Add numbers.' },
  );
  server.registerTool(
    'add',
    {
      description: 'Adds two numbers.',
      inputSchema: z.object({ a: z.number(), b: z.number() }),
      outputSchema: z.object({ sum: z.number() }),
    },
    ({ a, b }) => ({ content: [{ type: 'text', text: `The sum is ${a + b}` }], structuredContent: { sum: a + b } }),
  );
  server.registerResource('policy', 'docs://policy', {}, (uri) => ({
    contents: [{ uri: uri.href, text: 'Be kind.' }],
  }));
  return server;
}

await sleep(Number(flags.delay ?? 0));
serveStdio(createServer, { legacy: flags['modern-only'] ? 'reject' : 'serve' });
