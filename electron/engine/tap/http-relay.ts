/** One exchange of an HTTP tap, from the host to the server and back. */
import type http from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { messageOf } from '../../../shared/format.ts';
import type { Header } from '../../../shared/servers/settings.ts';
import type { Gate } from '../breakpoints/gate.ts';
import { HttpWire, type TapSessions } from '../breakpoints/http-wire.ts';
import type { Valve } from '../breakpoints/valve.ts';
import { overlay, POST_HEADERS } from '../http/headers.ts';
import { contentTypeOf, pairsOf } from '../http/heads.ts';
import type { Addressing } from './addressing.ts';
import { ExchangeLog } from './exchange-log.ts';
import type { HttpLog } from './http-log.ts';
import { endpointRewriter, wholeRewriter } from './rewriters.ts';
import type { Upstream } from './upstream.ts';

export interface Tap {
  upstream: Upstream;
  addressing: Addressing;
  log: HttpLog;
  gate: Gate;
  sessions: TapSessions;
}

const NOT_HTTP = "The server's answer is not valid HTTP";

const isPlain = ({ headers }: http.IncomingMessage): boolean =>
  (headers['content-encoding'] ?? 'identity') === 'identity';

const withoutLength = (headers: Header[]): Header[] =>
  headers.filter(([name]) => !/^(?:content-length|transfer-encoding)$/i.test(name));

const sizedFor = (body: Buffer, headers: Header[]): Header[] => [
  ...withoutLength(headers),
  ['Content-Length', String(body.length)],
];

export function refuse(response: http.ServerResponse, status: number, text: string): void {
  if (response.headersSent) return void response.destroy();
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`Tapline's tap: ${text}\n`);
}

export class Relay {
  private readonly path: string;
  private readonly headers: Header[];
  private readonly exchange: ExchangeLog;
  private readonly wire: HttpWire;
  private outgoing: http.ClientRequest | undefined;
  private valve: Valve | undefined;
  /** Where HTTP+SSE takes the messages of this stream's session. */
  private postPath: string | undefined;

  constructor(
    private readonly tap: Tap,
    private readonly request: http.IncomingMessage,
    private readonly response: http.ServerResponse,
  ) {
    const { addressing, upstream, log, gate, sessions } = tap;
    // The gate cannot look into a compressed body.
    const mustRead = gate.isActive || addressing.isResourceMetadata(request.url!);
    this.path = addressing.toServer(request.url!);
    this.headers = overlay(upstream.headersFor(request), mustRead ? [['Accept-Encoding', 'identity']] : []);
    const isScreened = gate.isActive && request.method === 'POST' && isPlain(request);
    if (!isScreened) request.pipe(this.open(this.headers));
    this.exchange = new ExchangeLog(log, request, this.path, this.headers);
    this.wire = new HttpWire(gate, log.tape, this.exchange, sessions.of(request), response, (body) => this.post(body));
    response.on('close', () => {
      this.valve?.destroy();
      if (response.writableFinished) return;
      this.exchange.abandoned();
      this.wire.abandon();
      this.outgoing?.destroy();
    });
    if (!isScreened) return;
    void this.wire.screenRequest(request, (body, isAltered) =>
      this.guarded(400, 'This request cannot be passed on', () =>
        this.open(isAltered ? sizedFor(body, this.headers) : this.headers).end(body),
      ),
    );
  }

  private get asked(): URL {
    return new URL(`http://${this.request.headers.host}${this.request.url}`);
  }

  private guarded(status: number, lead: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      refuse(this.response, status, `${lead}: ${messageOf(error)}`);
    }
  }

  private open(headers: Header[]): http.ClientRequest {
    const { request, response } = this;
    const outgoing = (this.outgoing = this.tap.upstream.send(request.method!, this.path, headers));
    let isAnswered = false;
    outgoing.on('socket', (socket) => outgoing.reusedSocket || this.exchange.connecting(socket));
    outgoing.on('response', (answer) => {
      isAnswered = true;
      // The log listens first, so that a frame is on record before the gate speaks of it.
      this.exchange.answered(answer);
      this.guarded(502, NOT_HTTP, () => this.passBack(answer));
    });
    return outgoing.on('error', (error) => {
      request.resume();
      if (isAnswered || response.destroyed) return;
      const failure = this.tap.upstream.explain(error);
      // A server that hangs up is passed on as just that.
      if (failure.stage === 'http') response.destroy();
      else refuse(response, 502, failure.message);
      this.exchange.failed(failure);
    });
  }

  /** A reply to a request of the server's, with the session and the credentials of the stream that it came on. */
  private post(body: Buffer): void {
    const kept = this.headers.filter(([name]) => !/^(?:mcp-(?:method|name|param)|last-event-id)/i.test(name));
    this.tap.upstream
      .send('POST', this.postPath ?? this.path, sizedFor(body, overlay(kept, POST_HEADERS)))
      .on('response', (answer) => answer.on('error', () => {}).resume())
      .on('error', () => {})
      .end(body);
  }

  private rewriterFor(answer: http.IncomingMessage): Transform | undefined {
    const { request } = this;
    const { addressing, sessions } = this.tap;
    if (request.method !== 'GET' || !isPlain(answer)) return undefined;
    const { asked } = this;
    if (addressing.isResourceMetadata(request.url!))
      return wholeRewriter((body) => addressing.metadataToHost(body, asked));
    if (contentTypeOf(answer.headers) !== 'text/event-stream' || request.headers['mcp-session-id']) return undefined;
    return endpointRewriter((address) => {
      const own = addressing.toHost(address, asked);
      if (!URL.canParse(own, asked.href)) return own;
      const { pathname, search } = new URL(own, asked);
      this.postPath = addressing.toServer(pathname + search);
      sessions.set(pathname + search, { calls: this.wire.session.calls, stream: this.valve });
      return own;
    });
  }

  private passBack(answer: http.IncomingMessage): void {
    const { request, response, wire } = this;
    const { addressing, gate } = this.tap;
    const headers = pairsOf(answer.rawHeaders).map(([name, value]): Header => {
      if (/^location$/i.test(name)) return [name, addressing.toHost(value, this.asked)];
      return [name, /^www-authenticate$/i.test(name) ? addressing.challengeToHost(value, this.asked) : value];
    });
    const writeHead = (sent: Header[]): http.ServerResponse =>
      response.writeHead(answer.statusCode!, answer.statusMessage, sent.flat());
    response.sendDate = false;
    answer.on('end', () => answer.rawTrailers.length > 0 && response.addTrailers(pairsOf(answer.rawTrailers)));
    const type = isPlain(answer) ? contentTypeOf(answer.headers) : undefined;
    if (gate.isActive && request.method === 'POST' && type === 'application/json')
      return void wire.screenResponse(answer, (body, isAltered) =>
        this.guarded(502, NOT_HTTP, () => writeHead(isAltered ? sizedFor(body, headers) : headers).end(body)),
      );
    // A stream may be open for hours, and the gate armed at any time.
    if (type === 'text/event-stream' && (gate.isActive || !answer.headers['content-length'])) this.valve = wire.valve();
    const stages = [this.rewriterFor(answer), this.valve].filter((stage) => stage !== undefined);
    writeHead(stages.length > 0 ? headers.filter(([name]) => !/^content-length$/i.test(name)) : headers);
    // The head leaves with the first bytes of the body if they came with it, and at once if they did not.
    setImmediate(() => response.writableEnded || response.flushHeaders());
    // What came before the cut still goes out, and the host then sees the same cut.
    answer.on('error', () => setImmediate(() => response.socket?.destroySoon()));
    stages.reduce<Readable>((source, stage) => source.pipe(stage), answer).pipe(response);
  }
}
