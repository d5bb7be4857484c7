/** Servers on loopback, in the test's own process. All of them close when the test ends. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { createModernServer } from '../servers/modern-server.js';
import { test as base } from './cli.ts';

export interface Seen {
  method: string;
  path: string;
  headers: http.IncomingHttpHeaders;
  body: string;
  /** The body, if it is JSON. */
  message: any;
}

export type Handler = (seen: Seen, response: http.ServerResponse, request: http.IncomingMessage) => unknown;

export interface Served {
  origin: string;
  /** The MCP endpoint. */
  url: string;
  seen: Seen[];
  server: http.Server;
}

export type Serve = (handler: Handler, options?: { host?: string; tls?: https.ServerOptions }) => Promise<Served>;

const cleanups: (() => unknown)[] = [];

export const test = base.extend<{ serve: Serve }>({
  serve: async ({}, use) => {
    await use(async (handler, { host = '127.0.0.1', tls } = {}) => {
      const seen: Seen[] = [];
      const server = (tls ? https.createServer(tls) : http.createServer()).on('request', async (request, response) => {
        const body = await text(request);
        const one = {
          method: request.method!,
          path: request.url!,
          headers: request.headers,
          body,
          message: /^\{.*\}$/.test(body) ? JSON.parse(body) : undefined,
        };
        seen.push(one);
        await handler(one, response, request);
      });
      await once(server.listen(0, host), 'listening');
      cleanups.push(() => server.close().closeAllConnections());
      const origin = `${tls ? 'https' : 'http'}://${host === '127.0.0.1' ? host : 'localhost'}:${(server.address() as any).port}`;
      return { origin, url: `${origin}/mcp`, seen, server };
    });
    for (const cleanup of cleanups.splice(0)) await cleanup();
  },
});

export const json = (response: http.ServerResponse, body: unknown, status = 200, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

export const event = (message: object) => `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;
export const textResult = (value: string) => ({ content: [{ type: 'text', text: value }] });

/** The least that a legacy server can do. `onCall` answers tools/call in its own way. */
export const plainServer =
  (onCall?: Handler, headers = () => ({})): Handler =>
  (seen, response, request) => {
    const { id, method, params } = seen.message ?? {};
    const reply = (result: object) => json(response, { jsonrpc: '2.0', id, result }, 200, headers());
    if (seen.method !== 'POST') return response.writeHead(404).end();
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'initialize')
      return reply({
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'plain', version: '1' },
      });
    if (method === 'tools/list') return reply({ tools: [{ name: 'ping', inputSchema: { type: 'object' } }] });
    if (method === 'tools/call') return onCall ? onCall(seen, response, request) : reply(textResult('pong'));
    return json(
      response,
      { jsonrpc: '2.0', id: null, error: { code: -32000, message: 'Server not initialized' } },
      400,
    );
  };

/** server-everything on Streamable HTTP at /mcp, and on HTTP+SSE at /sse. */
export function everythingServer(): Handler {
  const sessions = new Map<unknown, any>();
  const connect = async (transport: any) => {
    const { server, cleanup } = createEverything();
    cleanups.push(() => (cleanup(transport.sessionId), server.close()));
    await server.connect(transport);
    return transport;
  };
  return async ({ method, path, headers, message }, response, request) => {
    if (path.startsWith('/messages'))
      return sessions.get(path.split('=')[1]).handlePostMessage(request, response, message);
    if (path === '/sse' && method === 'GET') {
      const transport = new SSEServerTransport('/messages', response);
      sessions.set(transport.sessionId, transport);
      return connect(transport);
    }
    if (path !== '/mcp') return response.writeHead(path === '/sse' ? 405 : 404).end();
    const transport =
      sessions.get(headers['mcp-session-id']) ??
      (await connect(
        new StreamableHTTPServerTransport({
          sessionIdGenerator: randomUUID,
          onsessioninitialized: (id) => void sessions.set(id, transport),
        }),
      ));
    return transport.handleRequest(request, response, message);
  };
}

export function modernServer(state: { policy: string; wasCancelled?: boolean } = { policy: 'Be kind.' }): Handler {
  const handler = createMcpHandler(() =>
    createModernServer(state, (uri: string) => handler.notify.resourceUpdated(uri)),
  );
  cleanups.push(() => handler.close());
  return async ({ method, path, headers, body }, response) => {
    const gone = new AbortController();
    response.on('close', () => response.writableFinished || gone.abort());
    const answer = await handler.fetch(
      new Request(`http://${headers.host}${path}`, {
        method,
        headers: headers as any,
        body: body || undefined,
        signal: gone.signal,
      }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    if (answer.body)
      Readable.fromWeb(answer.body as any)
        .on('error', () => {})
        .pipe(response);
    else response.end();
  };
}

export { expect } from '@playwright/test';
