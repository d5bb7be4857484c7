/** One HTTP exchange at a time, on node:http, so that heads are recorded exactly as they cross. */
import { setMaxListeners } from 'node:events';
import http from 'node:http';
import type { LookupFunction, Socket } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import tls, { type SecureContext, type TLSSocket } from 'node:tls';
import zlib from 'node:zlib';
import type { HttpPart, Side } from '../../../shared/capture/record.ts';
import { percentDecode } from '../../../shared/format.ts';
import type { JsonObject } from '../../../shared/json/value.ts';
import { SecretFinder } from '../../../shared/secrets/conceal.ts';
import type { Header, HttpTarget } from '../../../shared/servers/settings.ts';
import type { Recorder } from '../capture/recorder.ts';
import { Failure } from '../failure.ts';
import { VERSION } from '../version.ts';
import type { AddressGuard } from './address-guard.ts';
import { hostnameOf, resolveHost } from './addresses.ts';
import { networkFailure } from './causes.ts';
import type { Delivery } from './delivery.ts';
import { proxyFor } from './proxy.ts';
import { chainOf, secureContextFor } from './trust.ts';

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

/** Below most servers' own limit, so that a socket is never reused just as it closes. */
const IDLE_SOCKET_MS = 1500;

/** A load balancer may set a new cookie on every response, and each one that is hunted slows the masking. */
const MAX_HUNTED_HEADERS = 500;

const DECODERS = new Map([
  ['gzip', zlib.createUnzip],
  ['deflate', zlib.createUnzip],
  ['br', zlib.createBrotliDecompress],
]);

/** Later headers replace earlier ones of the same name, but a name may repeat within one list. */
export function overlay(base: Header[], over: Header[]): Header[] {
  const names = new Set(over.map(([name]) => name.toLowerCase()));
  return [...base.filter(([name]) => !names.has(name.toLowerCase())), ...over];
}

export function basicAuthorization({ username, password }: URL): string | undefined {
  return username || password
    ? `Basic ${Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString('base64')}`
    : undefined;
}

const pathOf = (url: URL): string => url.pathname + url.search;

export class HttpClient {
  private readonly plain = new http.Agent({ keepAlive: true, timeout: IDLE_SOCKET_MS });
  private readonly secure = new Map<string, Promise<{ agent: http.Agent; secureContext: SecureContext }>>();
  private readonly hunted = new Set<string>();
  private readonly closing = new AbortController();

  constructor(
    private readonly target: HttpTarget,
    private readonly recorder: Recorder,
    private readonly conn: number,
    private readonly guard: AddressGuard,
  ) {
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
    const proxyLogin = isRelayed ? basicAuthorization(proxy) : undefined;
    const length: Header[] = body ? [['Content-Length', String(body.length)]] : [];
    const own: Header[] = [
      ['Host', url.host],
      ['User-Agent', `tapline/${VERSION}`],
      ['Connection', 'keep-alive'],
    ];
    const headers = overlay(overlay(own, request.headers), [
      ...length,
      ...(proxyLogin ? [['Proxy-Authorization', proxyLogin] as Header] : []),
    ]);
    const path = (isRelayed ? url.origin : '') + pathOf(url);

    const shownUrl = this.concealed('', url.origin + pathOf(url));
    this.record(exchange, 'client', 'head', this.headText(`${method} ${this.concealed('', path)} HTTP/1.1`, headers), {
      url: shownUrl,
      of,
      purpose,
      optional,
      proxy: proxy?.host,
    });
    try {
      return await this.perform(
        request,
        exchange,
        { path, headers: headers.flat() as unknown as http.OutgoingHttpHeaders },
        proxy,
      );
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
    const lookup: LookupFunction = (hostname, _options, done) => {
      // A name that did not resolve for its check is not given a second chance to.
      const found = proxy
        ? resolveHost(hostname)
        : checked
          ? Promise.resolve(checked)
          : Promise.reject(Object.assign(new Error('not found'), { code: 'ENOTFOUND' }));
      found.then(
        (addresses) => done(null, addresses),
        (error: NodeJS.ErrnoException) => done(error, []),
      );
    };
    const route = isSecure ? await this.secureRoute(url, proxy) : { agent: this.plain };
    const { request: start } = isSecure ? await import('node:https') : http;
    // Through a proxy, Node does not know which address the certificate must name.
    const checkServerIdentity: typeof tls.checkServerIdentity = (_, certificate) =>
      tls.checkServerIdentity(hostnameOf(url), certificate);
    const signal = AbortSignal.any([this.closing.signal, ...(request.signal ? [request.signal] : [])]);
    const options = {
      ...head,
      ...route,
      method,
      host: hostnameOf(peer),
      port: peer.port || (isSecure ? 443 : 80),
      lookup,
      autoSelectFamily: true,
      checkServerIdentity,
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
      outgoing.on('response', (response) => {
        const { statusCode: status = 0, statusMessage: statusText = '', rawHeaders, headers } = response;
        const pairs = rawHeaders.flatMap((name, index): Header[] =>
          index % 2 === 0 ? [[name, rawHeaders[index + 1]!]] : [],
        );
        const data = { status, ms: { ...ms, firstByte: since() }, address: response.socket.remoteAddress };
        this.record(
          exchange,
          'server',
          'head',
          this.headText(`HTTP/${response.httpVersion} ${status} ${statusText}`, pairs),
          data,
        );
        const decoder = DECODERS.get(headers['content-encoding'] ?? '');
        const stream = decoder ? pipeline(response, decoder(), () => {}) : response;
        const contentType = headers['content-type']?.split(';')[0]!.trim().toLowerCase() ?? '';
        resolve({ exchange, url, status, statusText, headers, contentType, body: stream.on('error', () => {}) });
      });
      outgoing.end(body);
    });
  }

  /** The client certificate is a credential, so only the server's own origin is shown it. */
  private secureRoute(url: URL, proxy: URL | undefined): Promise<{ agent: http.Agent; secureContext: SecureContext }> {
    const files = this.target.tls;
    const create = async (): Promise<{ agent: http.Agent; secureContext: SecureContext }> => {
      const secureContext = secureContextFor(url.origin === new URL(this.target.url).origin ? files : { ca: files.ca });
      const options = { keepAlive: true, timeout: IDLE_SOCKET_MS };
      const agent = proxy
        ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, options)
        : new (await import('node:https')).Agent(options);
      return { agent, secureContext };
    };
    if (!this.secure.has(url.origin)) this.secure.set(url.origin, create());
    return this.secure.get(url.origin)!;
  }

  /** Masks by position, so that a credential too short to hunt for is still kept off the disk. */
  private concealed(name: string, value: string): string {
    const finder = new SecretFinder();
    const masked = finder.conceal(name, this.recorder.masker.text(value));
    if (/authorization$/i.test(name)) {
      for (const [label, secret] of Object.entries(finder.secrets)) this.recorder.masker.add(label, secret);
    } else this.hunt(name, value);
    return masked;
  }

  /** A credential that a response hands out may be echoed in a later body. */
  private hunt(name: string, value: string): void {
    const isCookie = /^set-cookie$/i.test(name);
    if (!isCookie && !/(?:token|secret|api-?key)$/i.test(name)) return;
    // A cookie's attributes, such as its path, are no secret.
    const secret = isCookie ? /^[^=;]*=\s*"?([^;"]+)/.exec(value)?.[1]?.trim() : value;
    if (!secret || this.hunted.size >= MAX_HUNTED_HEADERS || this.hunted.has(secret)) return;
    this.hunted.add(secret);
    if (this.recorder.masker.text(secret) === secret) this.recorder.masker.add(name, secret);
  }

  private headText(firstLine: string, headers: Header[]): string {
    const lines = headers.map(
      ([name, value]) => `${name}: ${/^(?:mcp-|access-control-)/i.test(name) ? value : this.concealed(name, value)}`,
    );
    return [firstLine, ...lines].join('\r\n');
  }
}
