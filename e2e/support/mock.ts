import fs from 'node:fs';
import path from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdioTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttpTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { test as base, expect } from './cli.ts';
import { CLI } from './servers.ts';

export const CLIENTS = ['1.x', '2.x legacy', '2.x modern'] as const;
export type ClientKind = (typeof CLIENTS)[number];

const capabilities = { elicitation: { form: {} }, sampling: { tools: {} }, roots: {} };

/** A real client. `to` is a URL, or the arguments of `tapline`. */
async function connect(kind: ClientKind, to: string | string[], home: string, name: string) {
  const user = { answer: { action: 'accept', content: { env: 'live', name: 'Zoë' } } as any };
  const heard: { method: string; params?: any }[] = [];
  const replying = (method: string, result: () => object) => async () => (heard.push({ method }), result() as any);
  const handlers = [
    ['elicitation/create', ElicitRequestSchema, () => user.answer],
    [
      'sampling/createMessage',
      CreateMessageRequestSchema,
      () => ({ model: 'm', role: 'assistant', content: { type: 'text', text: 'Go' } }),
    ],
    ['roots/list', ListRootsRequestSchema, () => ({ roots: [] })],
  ] as const;
  const isOld = kind === '1.x';
  const info = { name, version: '1' };
  const client: any = isOld
    ? new OldClient(info, { capabilities })
    : new Client(info, { capabilities, versionNegotiation: { mode: kind === '2.x modern' ? 'auto' : 'legacy' } });
  for (const [method, schema, result] of handlers)
    client.setRequestHandler(isOld ? schema : method, replying(method, result));
  client.fallbackNotificationHandler = async (notification: any) => void heard.push(notification);
  await client.connect(
    typeof to === 'string'
      ? new (isOld ? OldHttpTransport : StreamableHTTPClientTransport)(new URL(to))
      : new (isOld ? OldStdioTransport : StdioClientTransport)({
          command: process.execPath,
          args: [CLI, ...to],
          env: { TAPLINE_HOME: home },
          stderr: 'ignore',
        }),
  );
  const call = async (tool: string, args: object = {}, options?: object) =>
    client.callTool({ name: tool, arguments: args }, ...(isOld ? [undefined] : []), options);
  const text = async (...args: Parameters<typeof call>): Promise<string> =>
    (await call(...args)).content.map((block: any) => block.text).join('\n');
  return { client, call, text, heard, user };
}

export type Host = Awaited<ReturnType<typeof connect>>;

export const test = base.extend<{
  host(kind: ClientKind, to: string | string[], name?: string): Promise<Host>;
  /** Starts `tapline ARGS --listen 0`. */
  listen(...args: string[]): Promise<{ url: string; output: { stderr: string } }>;
  /** Writes a capture of `[from, message, more fields]`, a millisecond apart. */
  capture(frames: [from: string, message: string | object, fields?: object][]): string;
}>({
  host: async ({ home }, use) => {
    const hosts: Host[] = [];
    await use(async (kind, to, name = 'host') => hosts[hosts.push(await connect(kind, to, home, name)) - 1]!);
    await Promise.all(hosts.map(({ client }) => client.close()));
  },
  listen: async ({ cli }, use) => {
    const runs: ReturnType<typeof cli.start>[] = [];
    await use(async (...args) => {
      const run = cli.start([...args, '--listen', '0']);
      runs.push(run);
      const address = () => /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(run.output.stderr)?.[0];
      await expect.poll(() => address() ?? run.output.stderr).toMatch(/^http:/);
      return { url: address()!, output: run.output };
    });
    await Promise.all(runs.map(({ child, done }) => child.kill() && done));
  },
  capture: ({ scratch }, use) =>
    use((frames) => {
      const file = path.join(scratch, 'written.tapline');
      const records = frames.map(([from, message, fields], t) => {
        const raw = typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message });
        return JSON.stringify({ t, from, kind: 'frame', conn: 1, raw, ...fields });
      });
      fs.writeFileSync(file, ['{"tapline":1,"name":"shop"}', ...records, ''].join('\n'));
      return file;
    }),
});

export const toolCall = (id: number | string, name: string, args?: object, more?: object) => ({
  id,
  method: 'tools/call',
  params: { name, arguments: args, ...more },
});
export const said = (id: number | string, text: string) => ({ id, result: { content: [{ type: 'text', text }] } });

export { expect };
