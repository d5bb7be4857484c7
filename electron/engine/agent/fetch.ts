/** The fetch that both SDKs are given: it takes the proxy, and puts a compatible server's errors where they look. */
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { addAbortSignal, Readable } from 'node:stream';
import { asObject, asString, isObject, tryParse } from '../../../shared/json/value.ts';
import { type Header, httpTarget } from '../../../shared/servers/settings.ts';
import { Failure } from '../failure.ts';
import { pairsOf } from '../http/heads.ts';
import { isLoopbackHost } from '../http/loopback.ts';
import { proxyFor } from '../http/proxy.ts';
import { openUpstream } from '../tap/upstream.ts';

/** A local model is reached directly: its key is sent in the clear, and a proxy would read it. */
export const modelProxy = (url: URL): URL | undefined => (isLoopbackHost(url.host) ? undefined : proxyFor(url));

async function fetchByProxy(url: URL, { method = 'GET', headers, body, signal }: RequestInit): Promise<Response> {
  const upstream = await openUpstream(httpTarget(url.href));
  const bytes = Buffer.from(asString(body) ?? '');
  const own: Header[] = [['Host', url.host], ['Content-Length', `${bytes.length}`], ...new Headers(headers)];
  const request = upstream.send(method, url.pathname + url.search, upstream.headersFor({ rawHeaders: own.flat() }));
  request.on('close', upstream.close).on('error', () => {});
  const [response] = (await once(request.end(bytes), 'response', { signal: signal! }).catch((error: unknown) => {
    request.destroy();
    throw error;
  })) as [IncomingMessage];
  const stream = Readable.toWeb(addAbortSignal(signal!, response)) as ReadableStream;
  return new Response(stream, { status: response.statusCode, headers: pairsOf(response.rawHeaders) });
}

export async function modelFetch(input: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const url = new URL(input as string);
  const response = await (modelProxy(url) ? fetchByProxy(url, init) : fetch(url, { ...init, redirect: 'manual' }));
  if (!response.headers.get('content-type')?.includes('json')) return response;
  const text = await response.text();
  const value = tryParse(text);
  // Gemini's endpoint puts its error in a list.
  const body: unknown = Array.isArray(value) ? value[0] : value;
  const { error } = asObject(body);
  // LM Studio answers a wrong path with 200.
  if (response.ok && error)
    throw new Failure(
      'http',
      `${url.host} answered with an error: ${asString(asObject(error).message ?? error) ?? text}\nCheck the API and the base URL.`,
    );
  if (response.ok || !isObject(body)) return new Response(text, response);
  // An SDK drops whatever is not under `error`, as vLLM's `message` and FastAPI's `detail` are.
  return new Response(JSON.stringify(error ? body : { error: body }), response);
}
