/** Serves a mock over Streamable HTTP, in both eras. Everything goes on the response of its request, so there is no GET stream. */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asObject } from '../../../shared/json/value.ts';
import { MAX_FRAME_BYTES } from '../../../shared/limits.ts';
import { type Message, parseFrame } from '../../../shared/protocol/message.ts';
import { eraOf, META, METHOD_NOT_FOUND, MODERN_ERROR_CODES } from '../../../shared/protocol/revisions.ts';
import { readBody } from '../http/bodies.ts';
import { listenOnLoopback } from '../http/loopback.ts';
import { errorReply, INVALID_REQUEST, type Mock, onOneLine, Session, TOO_LARGE } from './session.ts';

const ENDPOINT = '/mcp';
const SESSION_HEADER = 'mcp-session-id';
/** Few clients say goodbye, so past this many the one that was silent longest is forgotten. */
const MAX_SESSIONS = 10_000;

const sendJson = (response: ServerResponse, status: number, json: string): void =>
  void response.writeHead(status, { 'content-type': 'application/json' }).end(json);

const refuse = (response: ServerResponse, status: number, why: string): void =>
  sendJson(response, status, errorReply(INVALID_REQUEST, `Tapline mock: ${why}`));

function statusOf(reply: string, message: Message | undefined): number {
  if (!message || (message.type === 'invalid' && !reply.startsWith('['))) return 400;
  const code = eraOf(message.body) === 'modern' ? Number(JsonSpan.of(reply).get('error')?.get('code')?.raw) : undefined;
  if (code === METHOD_NOT_FOUND) return 404;
  return MODERN_ERROR_CODES.includes(code) ? 400 : 200;
}

class Endpoint {
  private readonly sessions = new Map<string, Session>();

  constructor(private readonly mock: Mock) {}

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const id = request.headers[SESSION_HEADER]?.toString();
    if (request.url?.replace(/\/?(?:\?.*)?$/, '') !== ENDPOINT)
      return refuse(response, 404, `The endpoint is ${ENDPOINT}.`);
    if (request.method === 'DELETE' && id !== undefined) {
      this.forget(id);
      return void response.end();
    }
    if (request.method !== 'POST')
      return refuse(response.setHeader('allow', 'POST, DELETE'), 405, 'Send messages by POST.');
    if (Number(request.headers['content-length']) > MAX_FRAME_BYTES) return sendJson(response, 413, TOO_LARGE);
    const { chunks, ending } = await readBody(request, MAX_FRAME_BYTES);
    if (ending !== 'whole') return void response.destroy();

    const text = Buffer.concat(chunks).toString();
    const frame = parseFrame(text);
    const first = frame?.messages[0];
    const session = this.sessionFor(first, id, request, response);
    if (!session) return refuse(response, 404, 'That session has ended. Send initialize again.');
    const closed = new AbortController();
    response.on('close', () => closed.abort());
    const openStream = (): ServerResponse =>
      response.headersSent
        ? response
        : response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
    const send = (message: string): void => void openStream().write(`event: message\ndata: ${onOneLine(message)}\n\n`);
    const reply = await session.receive(text, frame, { send, signal: closed.signal });
    if (reply !== undefined && !response.headersSent) return sendJson(response, statusOf(reply, first), reply);
    if (reply !== undefined) send(reply);
    (frame!.messages.some(({ type }) => type === 'request') ? openStream() : response.writeHead(202)).end();
  }

  /** A legacy client is known by its session. A modern one has none, and is known by what it calls itself. */
  private sessionFor(
    message: Message | undefined,
    id: string | undefined,
    { headers }: IncomingMessage,
    response: ServerResponse,
  ): Session | undefined {
    const opens = message?.method === 'initialize';
    const clientInfo = asObject(message?.body._meta)[META.clientInfo];
    const key = opens ? randomUUID() : (id ?? JSON.stringify([clientInfo, headers['user-agent']]));
    if (opens) response.setHeader(SESSION_HEADER, key);
    if (key === id && !this.sessions.has(key)) return undefined;
    const session = this.sessions.get(key) ?? new Session(this.mock);
    this.sessions.delete(key);
    if (this.sessions.set(key, session).size > MAX_SESSIONS) this.forget(this.sessions.keys().next().value!);
    return session;
  }

  private forget(key: string): void {
    this.sessions.get(key)?.close();
    this.sessions.delete(key);
  }
}

/** Gives the address. It serves until its thread ends. */
export async function serveHttp(mock: Mock, port: number): Promise<string> {
  const endpoint = new Endpoint(mock);
  const listener = await listenOnLoopback(port, (request, response) => {
    endpoint.handle(request, response).catch(() => response.destroy());
  });
  return `http://127.0.0.1:${listener.port}${ENDPOINT}`;
}
