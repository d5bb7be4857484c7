/** Writes down one exchange of an HTTP tap, in the records that Tapline's own requests leave. */
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { HttpPart, Side } from '../../../shared/capture/record.ts';
import type { JsonObject } from '../../../shared/json/value.ts';
import type { Message } from '../../../shared/protocol/message.ts';
import type { Header } from '../../../shared/servers/settings.ts';
import type { WireLine } from '../capture/digest.ts';
import type { Failure } from '../failure.ts';
import { carriesMessage, MAX_ERROR_BODY_BYTES, type ServerEvent, startOf, textOfEvent } from '../http/bodies.ts';
import { contentTypeOf, pairsOf } from '../http/heads.ts';
import { BodyLog } from './body-log.ts';
import { messagesIn } from './envelopes.ts';
import type { HttpLog } from './http-log.ts';
import { type Lane, opensConnection } from './lane.ts';

/** After these a client sends the same request again: signed in, or to another address. */
const RETRIED = new Set([307, 308, 401, 403]);

export class ExchangeLog {
  private readonly began: number;
  private readonly ms: Record<string, number> = {};
  private readonly socket: object;
  private readonly requestBody: BodyLog;
  private responseBody: BodyLog | undefined;
  /** The first cause of its end, when that was not orderly. */
  private cut: { by: 'host' | 'server' | 'tap'; failure?: Failure } | undefined;
  // The rest is known only once the recording has come this far.
  private lane!: Lane;
  private exchange = 0;
  private messages: Message[] = [];
  private text: string | undefined;
  private status = 0;
  private isResumable = false;
  private holdsStream = false;
  private isAltered = false;

  constructor(
    private readonly log: HttpLog,
    private readonly request: IncomingMessage,
    private readonly path: string,
    private readonly headers: Header[],
  ) {
    this.began = log.tape.now();
    this.socket = request.socket;
    this.requestBody = new BodyLog(log.tape, request, { onEnd: (...args) => this.recordRequest(...args) });
  }

  connecting(socket: Socket): void {
    socket.once('connect', () => this.mark('connect')).once('secureConnect', () => this.mark('tls'));
  }

  answered(answer: IncomingMessage): void {
    const address = answer.socket.remoteAddress;
    this.mark('firstByte');
    this.requestBody.end();
    this.log.tape.later((t) => this.recordHead(answer, address, t));
    const isStream = answer.statusCode! < 300 && contentTypeOf(answer.headers) === 'text/event-stream';
    this.responseBody = new BodyLog(this.log.tape, answer, {
      onEvent: isStream ? (event, t) => this.recordEvent(event, t) : undefined,
      onEnd: (...args) => this.recordEnd(...args),
    });
    answer.on('error', () => this.cutShort({ by: 'server' }));
  }

  failed(failure: Failure): void {
    this.cutShort({ by: 'server', failure });
  }

  abandoned(): void {
    this.cutShort({ by: 'host' });
  }

  cutByTap(): void {
    this.cutShort({ by: 'tap' });
    this.inOrder(() => this.messages.forEach(({ id }) => this.lane.open.delete(id)));
  }

  inOrder(step: (conn: number, t: number) => void): void {
    this.log.tape.later((t) => void step(this.lane.conn, t));
  }

  /** Once the recording has caught up. */
  requestWith(id: string): Message | undefined {
    return this.messages.find((message) => message.id === id);
  }

  /** A breakpoint or a fault changed the host's message, so the server is not to blame if no reply comes. */
  altered({ type, id }: Message, isKeptBack: boolean): void {
    this.isAltered = true;
    if (isKeptBack && type === 'request') this.inOrder(() => this.lane.open.delete(id));
  }

  private mark(moment: string): void {
    this.ms[moment] = Number((this.log.tape.now() - this.began).toFixed(3));
  }

  private cutShort(cut: ExchangeLog['cut']): void {
    if (this.cut) return;
    this.cut = this.log.isStopped ? { by: 'tap' } : cut;
    this.requestBody.end();
    if (this.responseBody) this.responseBody.end();
    else this.log.tape.later((t) => this.recordEnd([], t, undefined));
  }

  private write(
    t: number,
    from: Side,
    channel: WireLine['channel'],
    chunks: Buffer[],
    fields?: WireLine['fields'],
  ): void {
    const { lane, exchange } = this;
    this.log.tape.line({ t, conn: lane.conn, from, channel, chunks, end: '\n', fields: { exchange, ...fields } });
  }

  private writePart(t: number, from: Side, part: HttpPart, text: string, data?: JsonObject): void {
    this.write(t, from, 'http', [Buffer.from(text)], { part, data: data && this.log.tape.masker.value(data) });
  }

  /** Latin-1 keeps bytes that are not UTF-8. */
  private writeBody(t: number, from: Side, chunks: Buffer[]): void {
    const safe = this.log.concealed(startOf(chunks, MAX_ERROR_BODY_BYTES).toString('latin1'));
    if (safe) this.write(t, from, 'http', [Buffer.from(safe, 'latin1')], { part: 'body' });
  }

  private recordRequest(chunks: Buffer[], t: number, flaw: string | undefined): void {
    const { log, path } = this;
    const { method, headers } = this.request;
    log.learnSecrets(path, this.headers);
    const carried = method === 'POST' && !flaw ? messagesIn(chunks) : undefined;
    const isFrame = carried !== undefined && (carried.messages[0]!.type !== 'invalid' || this.request.url === '/mcp');
    if (isFrame) ({ messages: this.messages, text: this.text } = carried);
    const [message] = this.messages;
    const isStream = method === 'GET' && headers.accept?.includes('text/event-stream') === true;
    const opensStream = isStream && !headers['mcp-protocol-version'] && !headers['mcp-session-id'];
    const lane = (this.lane = log.lanes.find({
      path,
      headers,
      socket: this.socket,
      opensStream,
      message,
      text: this.text,
    }));
    if (opensStream) lane.isListening = true;
    if (message || (opensStream && lane.conn === 1)) log.announce(lane, t, !opensStream && !opensConnection(message));
    this.exchange = log.tape.newExchange();

    const stranded = lane.stranded.get(message?.id);
    const retried = stranded?.text !== undefined && stranded.text === this.text ? stranded.exchange : undefined;
    if (retried) lane.stranded.delete(message!.id);
    else if (isFrame) this.write(t, 'client', 'message', chunks);
    for (const one of this.messages) lane.fromClient(one);
    const shown = log.concealed(path);
    this.writePart(t, 'client', 'head', log.head(`${method} ${shown} HTTP/1.1`, this.headers), {
      url: log.url.origin + shown,
      of: retried ?? lane.events.get(headers['last-event-id']),
      optional: (method !== 'POST' && !opensStream) || undefined,
    });
    if (!isFrame) this.writeBody(t, 'client', chunks);
    if (flaw) this.writePart(t, 'tapline', 'error', `The request ${flaw}. It was passed on, but is not all recorded.`);
  }

  private recordHead(answer: IncomingMessage, address: string | undefined, t: number): void {
    const { httpVersion, statusCode: status = 0, statusMessage, rawHeaders, headers } = answer;
    this.status = status;
    const head = this.log.head(`HTTP/${httpVersion} ${status} ${statusMessage}`, pairsOf(rawHeaders));
    this.writePart(t, 'server', 'head', head, {
      status,
      ms: this.ms,
      address,
    });
    const session = headers['mcp-session-id'];
    if (session && this.messages[0]?.method === 'initialize') this.log.lanes.bind(session, this.lane);
  }

  private recordFrame(chunks: Buffer[], messages: Message[], t: number, sse?: string): void {
    this.write(t, 'server', 'message', chunks, { sse });
    for (const message of messages) this.lane.fromServer(message, this.messages[0]?.id);
  }

  private recordEvent(event: ServerEvent, t: number): void {
    const { log, lane } = this;
    if (event.id) lane.events.set(event.id, this.exchange);
    this.isResumable ||= Boolean(event.id) && !lane.isModern;
    if (carriesMessage(event))
      return this.recordFrame(
        event.data,
        messagesIn(event.data)?.messages ?? [],
        t,
        event.otherLines.join('\n') || undefined,
      );
    this.writePart(t, 'server', 'sse', log.concealed(textOfEvent(event)));
    const [address, base] = [Buffer.concat(event.data).toString(), log.url.origin + this.path];
    if (event.event !== 'endpoint' || this.request.method !== 'GET' || !URL.canParse(address, base)) return;
    const { pathname, search } = new URL(address, base);
    this.holdsStream = true;
    log.lanes.bind((lane.postPath = pathname + search), lane);
    log.announce(lane, t, false);
    const text = `The server speaks HTTP+SSE, and takes messages at ${pathname}.`;
    log.tape.event(lane.conn, 'connect', text, { transport: 'HTTP+SSE', detail: 'chosen by the host' }, t);
  }

  private recordEnd(chunks: Buffer[], t: number, flaw: string | undefined): void {
    const { log, lane, cut, status } = this;
    const messages = this.messages.length > 0 && !flaw ? messagesIn(chunks)?.messages : undefined;
    if (messages && (status < 300 || messages[0]!.type === 'error')) this.recordFrame(chunks, messages, t);
    else this.writeBody(t, 'server', chunks);
    if (cut?.by === 'tap') return;
    const fault = this.faultOf(flaw);
    if (fault) this.writePart(t, 'tapline', 'error', fault);
    if (this.request.method === 'GET') lane.isListening = false;
    for (const { type, id, method } of this.messages)
      if (type === 'request' && lane.open.has(id)) this.recordUnanswered(id, method!, fault, t);

    const endsSession = this.request.method === 'DELETE' && status >= 200 && status < 300;
    if (!endsSession && !this.holdsStream) return;
    log.lanes.forget(lane.postPath ?? this.request.headers['mcp-session-id']);
    const isHosts = endsSession || cut?.by === 'host';
    log.disconnect(lane, t, isHosts ? 'The host ended the session.' : 'The server dropped its event stream.', !isHosts);
  }

  private faultOf(flaw: string | undefined): string | undefined {
    if (flaw) return `The response ${flaw}. It was passed on, but is not all recorded.`;
    if (this.cut?.by !== 'server') return undefined;
    return this.cut.failure?.message ?? 'The connection was dropped in the middle of the response.';
  }

  private recordUnanswered(id: string | undefined, method: string, fault: string | undefined, t: number): void {
    const { lane, status, exchange } = this;
    const isAccepted = status > 0 && status < 300;
    if (isAccepted && lane.postPath) return;
    lane.stranded.set(id, { exchange, text: RETRIED.has(status) ? this.text : undefined });
    const cancelled = this.cut?.by === 'host';
    if (RETRIED.has(status) || this.isResumable) return;
    const text = cancelled
      ? `The host closed the response to ${method}.`
      : (fault ?? `The server answered ${method} with HTTP ${status}, and no reply.`);
    // A host posts to a server of HTTP+SSE before it tries that transport.
    const attempt = method === 'initialize' && (status === 404 || status === 405);
    this.log.tape.event(
      lane.conn,
      this.isAltered ? 'breakpoint' : 'unanswered',
      text,
      { id, cancelled: cancelled || undefined, attempt: attempt || undefined },
      t,
    );
  }
}
