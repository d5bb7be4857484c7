/** One HTTP exchange at a time, on node:http, so that heads are recorded exactly as they cross. */
import { setMaxListeners } from 'node:events';
import http from 'node:http';
import type { Socket } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import type { HttpPart, Side } from '../../../shared/capture/record.ts';
import type { JsonObject } from '../../../shared/json/value.ts';
import type { Header, HttpTarget } from '../../../shared/servers/settings.ts';
import type { Recorder } from '../capture/recorder.ts';
import { Failure } from '../failure.ts';
import { VERSION } from '../version.ts';
import type { AddressGuard } from './address-guard.ts';
import { hostnameOf, lookupBy, resolveHost, type Resolver } from './addresses.ts';
import { decoderFor } from './bodies.ts';
import { networkFailure } from './causes.ts';
import type { Delivery } from './delivery.ts';
import { basicAuthorization, headerIf, overlay } from './headers.ts';
import { contentTypeOf, HeadWriter, pairsOf } from './heads.ts';
import { proxyFor } from './proxy.ts';
import { plainAgent, type Route, secureRoute } from './routes.ts';
import { chainOf } from './trust.ts';

export interface HttpRequest {
  url: URL;
  method: string;
  headers: Header[];
  body?: Buffer;
  /** Given when the body is already on record as a frame of this exchange. */
  exchange?: number;
  /** The exchange that this one continues. */
  of?: number;
  purpose?: string;
  /** A refusal is no fault. */
  optional?: boolean;
  signal?: AbortSignal;
  delivery?: Delivery;
}

export interface HttpResponse {
  exchange: number;
  url: URL;
  status: number;
  statusText: string;
  headers: http.IncomingHttpHeaders;
  contentType: string;
  /** Decompressed, if the server compressed it unasked. */
  body: Readable;
}

const pathOf = (url: URL): string => url.pathname + url.search;

export class HttpClient {
  private readonly plain = plainAgent();
  private readonly secure = new Map<string, Promise<Route>>();
  private readonly heads: HeadWriter;
  private readonly closing = new AbortController();

  constructor(
    private readonly target: HttpTarget,
    private readonly recorder: Recorder,
    private readonly conn: number,
    private readonly guard: AddressGuard,
  ) {
    this.heads = new HeadWriter(recorder.masker);
    setMaxListeners(0, this.closing.signal);
  }

  record(exchange: number, from: Side, part: HttpPart, content: string | Buffer, data?: JsonObject): void {
    const { recorder, conn } = this;
    const fields = { exchange, part, data: data && recorder.masker.value(data) };
    recorder.line({
      t: recorder.now(),
      conn,
      from,
      channel: 'http',
      chunks: [Buffer.from(content)],
      end: '\n',
      fields,
    });
  }

  /** Settles when the response's head has arrived. */
  async send(request: HttpRequest): Promise<HttpResponse> {
    const { url, method, body, of, purpose, optional } = request;
    request.delivery?.throwIfWithdrawn();
    const exchange = request.exchange ?? this.recorder.newExchange();
    const proxy = proxyFor(url);
    const isRelayed = proxy !== undefined && url.protocol === 'http:';
    const own: Header[] = [
      ['Host', url.host],
      ['User-Agent', `tapline/${VERSION}`],
      ['Connection', 'keep-alive'],
    ];
    const headers = overlay(overlay(own, request.headers), [
      ...headerIf('Content-Length', body && String(body.length)),
      ...headerIf('Proxy-Authorization', isRelayed ? basicAuthorization(proxy) : undefined),
    ]);
    const path = (isRelayed ? url.origin : '') + pathOf(url);

    const shownUrl = this.heads.concealed('', url.origin + pathOf(url));
    const shownHead = this.heads.text(`${method} ${this.heads.concealed('', path)} HTTP/1.1`, headers);
    this.record(exchange, 'client', 'head', shownHead, { url: shownUrl, of, purpose, optional, proxy: proxy?.host });
    try {
      const head = { path, headers: headers.flat() as unknown as http.OutgoingHttpHeaders };
      return await this.perform(request, exchange, head, proxy);
    } catch (error) {
      if (error instanceof Failure && error.stage !== 'cancelled')
        this.record(exchange, 'tapline', 'error', error.message);
      throw error;
    }
  }

  close(): void {
    this.closing.abort();
    this.plain.destroy();
    for (const route of this.secure.values())
      route.then(
        ({ agent }) => agent.destroy(),
        () => {},
      );
  }

  private async perform(
    request: HttpRequest,
    exchange: number,
    head: http.RequestOptions,
    proxy: URL | undefined,
  ): Promise<HttpResponse> {
    const { url, method, body, delivery } = request;
    const checked = await this.guard.admit(url);
    const isSecure = url.protocol === 'https:';
    const peer = proxy && !isSecure ? proxy : url;
    // A name that did not resolve for its check is not given a second chance to.
    const asChecked: Resolver = async () =>
      checked ?? Promise.reject(Object.assign(new Error('not found'), { code: 'ENOTFOUND' }));
    const route = isSecure ? await this.secureRoute(url, proxy) : { agent: this.plain };
    const { request: start } = isSecure ? await import('node:https') : http;
    const signal = AbortSignal.any([this.closing.signal, ...(request.signal ? [request.signal] : [])]);
    const options = {
      ...head,
      ...route,
      method,
      host: hostnameOf(peer),
      port: peer.port || (isSecure ? 443 : 80),
      lookup: lookupBy(proxy ? resolveHost : asChecked),
      autoSelectFamily: true,
      signal,
    };

    delivery?.throwIfWithdrawn();
    const began = performance.now();
    const since = (): number => Number((performance.now() - began).toFixed(3));
    const ms: Record<string, number> = {};
    let chain = '';
    return new Promise((resolve, reject) => {
      const outgoing = start(options);
      outgoing.on('socket', (socket: Socket) => {
        const leave = (): void => void (delivery && (delivery.isWithServer = true));
        if (socket.connecting) socket.prependOnceListener(isSecure ? 'secureConnect' : 'connect', leave);
        else leave();
        if (outgoing.reusedSocket) return;
        socket.once('connect', () => (ms.connect = since())).once('secureConnect', () => (ms.tls = since()));
        // Once a certificate is refused, the socket no longer has it.
        socket.prependOnceListener('secure', () => (chain = chainOf(socket as TLSSocket)));
      });
      outgoing.on('error', (error) =>
        reject(
          signal.aborted
            ? new Failure('cancelled', 'The request was cancelled.')
            : networkFailure(error, url, proxy, ms.tls ? '' : chain),
        ),
      );
      outgoing.on('response', (response) =>
        resolve(this.received(response, url, exchange, { ...ms, firstByte: since() })),
      );
      outgoing.end(body);
    });
  }

  private received(response: http.IncomingMessage, url: URL, exchange: number, ms: JsonObject): HttpResponse {
    const { statusCode: status = 0, statusMessage: statusText = '', rawHeaders, headers } = response;
    const head = this.heads.text(`HTTP/${response.httpVersion} ${status} ${statusText}`, pairsOf(rawHeaders));
    this.record(exchange, 'server', 'head', head, { status, ms, address: response.socket.remoteAddress });
    const decoder = decoderFor(headers);
    const body = (decoder ? pipeline(response, decoder, () => {}) : response).on('error', () => {});
    return { exchange, url, status, statusText, headers, contentType: contentTypeOf(headers), body };
  }

  /** The client certificate is a credential, so only the server's own origin is shown it. */
  private secureRoute(url: URL, proxy: URL | undefined): Promise<Route> {
    const files = this.target.tls;
    const isOwn = url.origin === new URL(this.target.url).origin;
    if (!this.secure.has(url.origin))
      this.secure.set(url.origin, secureRoute(url, isOwn ? files : { ca: files.ca }, proxy));
    return this.secure.get(url.origin)!;
  }
}
