import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { CLI, ROOT } from './servers.ts';

export type Use = (
  call: (name: string, args?: Record<string, unknown>) => Promise<any>,
  client: Client,
) => Promise<unknown>;

/** A capture of a real client's session, made with a tap. */
export async function recorded(folder: string, name: string, server: string[], use: Use, env = {}) {
  const file = path.join(folder, `${name}.tapline`);
  const client = new Client(
    { name: 'host', version: '1' },
    { capabilities: { elicitation: {}, sampling: {}, roots: {} } },
  );
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: 'accept', content: { name: 'Ada' } }));
  client.setRequestHandler(CreateMessageRequestSchema, () => ({
    model: 'm',
    role: 'assistant',
    content: { type: 'text', text: 'Sampled' },
  }));
  client.setRequestHandler(ListRootsRequestSchema, () => ({
    roots: [{ uri: 'file:///recorded', name: 'Recorded root' }],
  }));
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'tap', '--record', file, '--', ...server],
      env: { TAPLINE_HOME: path.join(folder, 'tap-home'), ...env },
      stderr: 'ignore',
    }),
  );
  await use((tool, args = {}) => client.callTool({ name: tool, arguments: args }), client);
  await client.close();
  return file;
}

export function shopIn(folder: string) {
  const [edits, log] = ['edits.json', 'calls.log'].map((name) => path.join(folder, name));
  return {
    command: [process.execPath, path.join(ROOT, 'e2e/servers/shop.js'), '--edits', edits, '--log', log],
    /** Also forgets the calls so far. */
    edit(changes: object) {
      fs.writeFileSync(edits, JSON.stringify(changes));
      fs.writeFileSync(log, '');
    },
    calls: () => fs.readFileSync(log, 'utf8'),
  };
}

export const shopping: Use = async (call, client) => {
  await client.listTools();
  await call('status');
  const basket = /Basket (\S+)/.exec((await call('create_basket')).content[0].text)![1];
  await call('read_basket', { basket });
  const { id } = (await call('place_order')).structuredContent;
  await call('track', { order_id: id, user_id: 1 });
  await call('greet');
};
