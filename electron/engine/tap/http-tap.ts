/** A proxy on loopback in front of one server. Each byte is passed on first, and recorded afterwards. */
import type http from 'node:http';
import type { Transform } from 'node:stream';
import { messageOf } from '../../../shared/format.ts';
import { isLoopbackName } from '../../../shared/links.ts';
import type { Header, HttpTarget } from '../../../shared/servers/settings.ts';
import { UsageError } from '../failure.ts';
import { contentTypeOf, pairsOf } from '../http/heads.ts';
import { overlay } from '../http/http-client.ts';
import { listenOnLoopback } from '../http/loopback.ts';
import { Addressing, ENDPOINT } from './addressing.ts';
import { ExchangeLog } from './exchange-log.ts';
import { HttpLog } from './http-log.ts';
import { type RecordingOptions, startRecording } from './recording.ts';
import { endpointRewriter, wholeRewriter } from './rewriters.ts';
import { openUpstream, type Upstream } from './upstream.ts';

export type HttpTapOptions = RecordingOptions & { target: HttpTarget };

export interface HttpTap {
  address: string;
  capture?: string;
  close(): Promise<void>;
}

const askedUrl = ({ headers, url }: http.IncomingMessage): URL => new URL(`http://${headers.host}${url}`);

function rewriterFor(
  request: http.IncomingMessage,
  { headers }: http.IncomingMessage,
  addressing: Addressing,
): Transform | undefined {
  if (request.method !== 'GET' || (headers['content-encoding'] ?? 'identity') !== 'identity') return undefined;
  const asked = askedUrl(request);
  if (addressing.isResourceMetadata(request.url!))
    return wholeRewriter((body) => addressing.metadataToHost(body, asked));
  if (contentTypeOf(headers) !== 'text/event-stream' || request.headers['mcp-session-id']) return undefined;
  return endpointRewriter((address) => addressing.toHost(address, asked));
}

function passBack(
  request: http.IncomingMessage,
  answer: http.IncomingMessage,
  response: http.ServerResponse,
  addressing: Addressing,
): void {
  const rewriter = rewriterFor(request, answer, addressing);
  const headers = pairsOf(answer.rawHeaders).flatMap(([name, value]) => {
    if (/^location$/i.test(name)) return [name, addressing.toHost(value, askedUrl(request))];
    if (/^www-authenticate$/i.test(name)) return [name, addressing.challengeToHost(value, askedUrl(request))];
    return rewriter && /^content-length$/i.test(name) ? [] : [name, value];
  });
  response.sendDate = false;
  response.writeHead(answer.statusCode!, answer.statusMessage, headers);
  // The head leaves with the first bytes of the body if they came with it, and at once if they did not.
  setImmediate(() => response.writableEnded || response.flushHeaders());
  answer.on('end', () => answer.rawTrailers.length > 0 && response.addTrailers(pairsOf(answer.rawTrailers)));
  // What came before the cut still goes out, and the host then sees the same cut.
  answer.on('error', () => setImmediate(() => response.socket?.destroySoon()));
  (rewriter ? answer.pipe(rewriter) : answer).pipe(response);
}

function refuse(response: http.ServerResponse, status: number, text: string): void {
  if (response.headersSent) return void response.destroy();
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`Tapline's tap: ${text}\n`);
}

function forward(
  request: http.IncomingMessage,
  response: http.ServerResponse,
  upstream: Upstream,
  addressing: Addressing,
  log: HttpLog,
): void {
  if (!request.url!.startsWith('/')) return refuse(response, 400, `Ask for a path, such as ${ENDPOINT}.`);
  const path = addressing.toServer(request.url!);
  const readable: Header[] = addressing.isResourceMetadata(request.url!) ? [['Accept-Encoding', 'identity']] : [];
  const headers = overlay(upstream.headersFor(request), readable);
  const outgoing = upstream.send(request.method!, path, headers);
  request.pipe(outgoing);
  const exchange = new ExchangeLog(log, request, path, headers);
  let isAnswered = false;
  outgoing.on('socket', (socket) => outgoing.reusedSocket || exchange.connecting(socket));
  outgoing.on('response', (answer) => {
    isAnswered = true;
    try {
      passBack(request, answer, response, addressing);
    } catch (error) {
      refuse(response, 502, `The server's answer is not valid HTTP: ${messageOf(error)}`);
    }
    exchange.answered(answer);
  });
  outgoing.on('error', (error) => {
    request.resume();
    if (isAnswered || response.destroyed) return;
    const failure = upstream.explain(error);
    // A server that hangs up is passed on as just that.
    if (failure.stage === 'http') response.destroy();
    else refuse(response, 502, failure.message);
    exchange.failed(failure);
  });
  response.on('close', () => {
    if (response.writableFinished) return;
    exchange.abandoned();
    outgoing.destroy();
  });
}

export async function tapHttp(port: number, options: HttpTapOptions): Promise<HttpTap> {
  const upstream = await openUpstream(options.target);
  const addressing = new Addressing(upstream.url);
  const listener = await listenOnLoopback(port, (request, response) => {
    try {
      forward(request, response, upstream, addressing, log);
    } catch (error) {
      refuse(response, 400, `This request cannot be passed on: ${messageOf(error)}`);
    }
  });
  if (isLoopbackName(upstream.url.hostname) && Number(upstream.url.port || 80) === listener.port) {
    await listener.close();
    throw new UsageError(
      `The tap would forward to itself. Listen on another port than the server's, ${listener.port}.`,
    );
  }
  const address = `http://127.0.0.1:${listener.port}${ENDPOINT}`;
  const recording = startRecording({ ...options, address });
  const log = new HttpLog(recording.tape, upstream.url);
  return {
    address,
    capture: recording.capture,
    async close() {
      log.stop();
      await listener.close();
      upstream.close();
      await recording.close();
    },
  };
}
