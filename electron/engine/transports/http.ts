/** Streamable HTTP in both eras, and the older HTTP+SSE. */
import type { Evidence } from '../../../shared/capture/record.ts';
import { clip } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { parseFrame } from '../../../shared/protocol/message.ts';
import { mirroredHeaders } from '../../../shared/protocol/mirrored-headers.ts';
import { MODERN_REVISION } from '../../../shared/protocol/revisions.ts';
import { concealTarget } from '../../../shared/secrets/conceal.ts';
import { type Header, headerProblem, type HttpTarget } from '../../../shared/servers/settings.ts';
import { Authorizer, type SignInPatience } from '../auth/authorizer.ts';
import type { LoginStore } from '../auth/login.ts';
import type { Recorder } from '../capture/recorder.ts';
import { asFailure, Failure } from '../failure.ts';
import { AddressGuard } from '../http/address-guard.ts';
import { statusFailure } from '../http/causes.ts';
import { Delivery } from '../http/delivery.ts';
import { Endpoint, headerWarnings } from '../http/endpoint.ts';
import { headerIf, POST_HEADERS } from '../http/headers.ts';
import { HttpClient, type HttpRequest, type HttpResponse } from '../http/http-client.ts';
import { within } from '../waiting.ts';
import { HttpReplies, isEventStream, type Stream } from './http-replies.ts';
import { HttpStreams, STREAM_HEADERS } from './http-streams.ts';
import { isSessionLost } from './session-loss.ts';
import type { OnLost, Transport, TransportListener } from './transport.ts';

/** Some servers send no head for their stream until its first event. */
const STREAM_HEAD_WAIT_MS = 300;
const FAREWELL_MS = 1000;

export class HttpTransport implements Transport {
  readonly authorizer: Authorizer;
  private readonly endpoint: Endpoint;
  private readonly replies: HttpReplies;
  private readonly streams: HttpStreams;
  private readonly closing = new AbortController();
  private readonly deliveries = new Map<string, Delivery>();
  private readonly notices = new Set<Promise<unknown>>();
  private version: string | undefined;
  /** Where HTTP+SSE takes its messages. */
  private postUrl: URL | undefined;
  /** Requests wait for `initialized` to be taken and the server's stream to open, or they could overtake both. */
  private sessionReady: Promise<unknown> = Promise.resolve();
  private sessionStream = new AbortController();
  private closed: Promise<void> | undefined;

  constructor(
    target: HttpTarget,
    logins: LoginStore,
    readonly conn: number,
    private readonly recorder: Recorder,
    private readonly listener: TransportListener,
    patience?: SignInPatience,
  ) {
    const { url } = concealTarget(target).target;
    recorder.event(conn, 'connect', url, { url });
    const problem = target.headers.map(headerProblem).find(Boolean);
    if (problem) throw new Failure('connect', problem);
    for (const warning of headerWarnings(target)) listener.warn(warning);
    const confirm = async (question: string): Promise<boolean> =>
      'result' in (await listener.ask({ kind: 'confirm', question }, this.closing.signal));
    const client = new HttpClient(target, recorder, conn, new AddressGuard(new URL(target.url), confirm));
    this.authorizer = new Authorizer({
      target,
      logins,
      client,
      recorder,
      conn,
      listener,
      patience,
      signal: this.closing.signal,
    });
    this.endpoint = new Endpoint(target, client, this.authorizer, (text) => recorder.masker.text(text), listener.warn);
    this.replies = new HttpReplies(this.endpoint, recorder, conn, listener);
    this.streams = new HttpStreams(this.endpoint, this.replies, () => this.versionHeader(), listener.warn);
  }

  /** The revision that later messages name in their header. */
  agreeOn(version: string | undefined): void {
    this.version = version && /^[!-~]+$/.test(version) ? version : undefined;
  }

  send(bytes: Buffer, onLost?: OnLost): void {
    if (this.closed) return;
    const { recorder, conn } = this;
    const exchange = recorder.newExchange();
    recorder.line({
      t: recorder.now(),
      conn,
      from: 'client',
      channel: 'message',
      chunks: [bytes],
      end: '\n',
      fields: { exchange },
    });
    this.listener.screen(bytes, (passed) => this.write(passed, exchange, onLost, bytes));
  }

  /** What a breakpoint made of `original` still gets that request's reply, or its failure. */
  write(bytes: Buffer, exchange: number = this.recorder.newExchange(), onLost?: OnLost, original?: Buffer): void {
    if (this.closed) return;
    const text = bytes.toString();
    const own = parseFrame(text)?.messages[0];
    const mirrored = own ? mirroredHeaders(JsonSpan.of(text), this.listener.inputSchemaOf) : [];
    const message = own ?? (original === bytes ? undefined : parseFrame(String(original))?.messages[0]);
    const stream: Stream = {
      label: message?.method ?? 'the message',
      requestId: message?.type === 'request' ? message.id : undefined,
    };
    const delivery = new Delivery();
    if (stream.requestId) this.deliveries.set(stream.requestId, delivery);
    if (message?.method === 'initialize') this.forgetSession();
    const headers = [...POST_HEADERS, ...(mirrored.length > 0 ? mirrored : this.versionHeader())];
    const request = {
      url: this.postUrl ?? this.endpoint.url,
      method: 'POST',
      headers,
      body: bytes,
      exchange,
      signal: delivery.abort.signal,
      delivery,
    };
    const done = this.sessionReady
      .then(() => this.post(request, stream))
      .catch(asFailure)
      .then((failure) => this.conclude(stream, failure, onLost));
    if (stream.requestId) return;
    this.notices.add(done);
    void done.then(() => this.notices.delete(done));
    if (message?.method === 'notifications/initialized')
      this.sessionReady = within(FAREWELL_MS, done).then(() => this.postUrl ?? this.openSessionStream());
  }

  withdraw(id: string): 'unsent' | 'closed' | undefined {
    const delivery = this.deliveries.get(id);
    const isUnsent = delivery?.isWithServer === false;
    // Even one that is with the server may yet be refused, and must then not be tried again.
    if (delivery) delivery.isWithdrawn = true;
    // In the modern era, closing a request's stream is how it is cancelled.
    if (!isUnsent && this.version !== MODERN_REVISION) return undefined;
    delivery?.abort.abort();
    return isUnsent ? 'unsent' : 'closed';
  }

  recentOutput(): Evidence[] {
    return [];
  }

  /** Switches to HTTP+SSE: opens its stream, and waits to be told where to post. */
  async useEventStream(timeoutMs: number): Promise<void> {
    const { url } = this.endpoint;
    const response = await this.endpoint.send({
      url,
      method: 'GET',
      headers: STREAM_HEADERS,
      purpose: 'trying HTTP+SSE',
    });
    if (!isEventStream(response)) throw statusFailure('GET', await this.endpoint.refusalOf(response));
    const stream: Stream = { label: 'HTTP+SSE' };
    const announced = new Promise<string>((resolve) => (stream.onEndpoint = resolve));
    const ended = this.replies.read(response, stream, 0);
    const path = await within(timeoutMs, Promise.race([announced, ended]));
    if (typeof path !== 'string' || !URL.canParse(path, response.url.href))
      throw new Failure('http', 'GET opened an event stream, but no endpoint event came on it.');
    const postUrl = new URL(path, response.url);
    if (postUrl.origin !== response.url.origin)
      throw new Failure(
        'connect',
        `The endpoint event names ${postUrl.origin}, and hosts post only to the stream's own origin, ${response.url.origin}.`,
      );
    this.postUrl = postUrl;
    this.recorder.event(
      this.conn,
      'connect',
      `The server speaks HTTP+SSE, and takes messages at ${postUrl.pathname}.`,
      { transport: 'HTTP+SSE', detail: 'after POST was refused' },
    );
    void ended.then(() => (this.closed ??= this.end('dropped its event stream', false)));
  }

  close(reason: string): Promise<void> {
    if (!this.closed) this.recorder.event(this.conn, 'close', reason);
    return (this.closed ??= this.end('was disconnected', true));
  }

  private versionHeader(): Header[] {
    return headerIf('MCP-Protocol-Version', this.version);
  }

  private forgetSession(): void {
    this.endpoint.setSession();
    this.version = undefined;
    this.sessionStream.abort();
    this.sessionStream = new AbortController();
  }

  /** Gives what to say if the request is still unanswered, and nothing when all is well. */
  private async post(request: HttpRequest, stream: Stream): Promise<Failure | undefined> {
    const { sessionId } = this.endpoint;
    const sentAt = performance.now();
    const response = await this.endpoint.send(request);
    if (stream.label === 'initialize') this.endpoint.setSession(response);
    if (sessionId && (response.status === 404 || response.status === 400)) {
      const lost = await this.lostSession(response, stream, sessionId);
      if (lost) return lost;
    }
    if (response.status < 300) this.streams.serverAnswered();
    // An HTTP+SSE server may open its stream for a POST too, and then never answers on it.
    stream.onEndpoint = () => response.body.destroy();
    const failure = await this.replies.read(response, stream, sentAt);
    if (response.status < 300 && (!stream.requestId || this.postUrl)) return undefined;
    const canResume = this.version !== MODERN_REVISION && stream.lastEventId && failure.stage === 'http';
    if (!canResume) return failure;
    const signal = AbortSignal.any([request.signal!, this.closing.signal]);
    return (await this.streams.resume(stream, response.exchange, signal)) ?? failure;
  }

  private async lostSession(
    response: HttpResponse,
    { label, requestId }: Stream,
    sessionId: string,
  ): Promise<Failure | undefined> {
    const bytes = await this.endpoint.peek(response);
    if (!isSessionLost(response.status, bytes.toString(), requestId)) return undefined;
    const body = (await this.endpoint.refusalOf(response, bytes)).body.trim();
    const flaw =
      response.status === 400
        ? ' It answered 400 where the specification requires 404, so a host will not know to start a new one.'
        : '';
    return new Failure(
      'session',
      `The server no longer knows session ${sessionId} (HTTP ${response.status}), so ${label} was not carried out.${flaw}`,
      body ? [['Body', clip(body, 600)]] : [],
    );
  }

  private conclude({ requestId, label, isAnswered }: Stream, failure: Failure | undefined, onLost?: OnLost): void {
    if (requestId) this.deliveries.delete(requestId);
    if (!failure || failure.stage === 'cancelled' || this.closed) return;
    if (onLost && !isAnswered) onLost(failure, requestId);
    else if (requestId) this.listener.fail(requestId, failure);
    else this.listener.warn(isAnswered ? `The server refused ${label}.` : failure.message);
  }

  private openSessionStream(): Promise<unknown> {
    if (this.closed) return Promise.resolve();
    const signal = AbortSignal.any([this.sessionStream.signal, this.closing.signal]);
    return within(STREAM_HEAD_WAIT_MS, this.streams.listen(signal));
  }

  private async end(how: string, requested: boolean): Promise<void> {
    const { endpoint } = this;
    const farewell = async (): Promise<void> => {
      await Promise.all(this.notices);
      if (!requested || !endpoint.sessionId) return;
      const request = { url: endpoint.url, method: 'DELETE', headers: this.versionHeader() };
      const response = await endpoint.send({ ...request, purpose: 'ending the session', optional: true }, false);
      await endpoint.refusalOf(response);
    };
    this.closing.abort();
    await within(
      FAREWELL_MS,
      farewell().catch(() => {}),
    );
    endpoint.client.close();
    await this.recorder.caughtUp();
    this.listener.ended({ event: 'disconnect', how, brief: 'dropped', requested, evidence: [], startUpEvidence: [] });
  }
}
