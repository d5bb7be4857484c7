/** The loopback listener that the browser comes back to. It lives only while a sign-in is under way. */
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { isLoopbackName } from '../../../shared/links.ts';
import { DEFAULT_REDIRECT_URI } from '../../../shared/servers/settings.ts';
import { Failure, reasonOf } from '../failure.ts';
import { hostnameOf, resolveHost } from '../http/addresses.ts';

export interface Callback {
  redirectUri: string;
  /** The query of the first redirect with this state. Any other, as from an old tab, is refused and goes to `onStray`. */
  expect(state: string, onStray: (params: URLSearchParams) => void): Promise<URLSearchParams>;
  close(): void;
}

const HEADERS = { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store', connection: 'close' };

const WRONG_STATE =
  'This answer has the wrong state, so it is not for the sign-in that Tapline is waiting on. Close this tab, and use the newest one.';

/** With no URI set, a busy port gives way to any free one. */
export async function listenForCallback(configured: string | undefined): Promise<Callback> {
  const text = configured ?? DEFAULT_REDIRECT_URI;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' || !isLoopbackName(url.hostname)) {
    throw new Failure('auth', `The redirect URI must be http:// on localhost, 127.0.0.1 or [::1], and ${text} is not.`);
  }
  let waiting:
    | { state: string; arrive(params: URLSearchParams): void; onStray(params: URLSearchParams): void }
    | undefined;
  const expect: Callback['expect'] = (state, onStray) =>
    new Promise((arrive) => (waiting = { state, arrive, onStray }));
  const handle: http.RequestListener = ({ headers, url: path = '' }, response) => {
    const asked = URL.canParse(path, url.href) ? new URL(path, url) : undefined;
    const isRedirect =
      asked?.pathname === url.pathname && (asked.searchParams.has('code') || asked.searchParams.has('error'));
    // A redirect is a navigation, which names no origin. A script's request does.
    if (headers.host !== url.host || (headers.origin ?? 'null') !== 'null' || !isRedirect)
      return void response.writeHead(404, HEADERS).end('Not found');
    if (asked.searchParams.get('state') !== waiting?.state) {
      waiting?.onStray(asked.searchParams);
      return void response.writeHead(400, HEADERS).end(WRONG_STATE);
    }
    response
      .writeHead(200, HEADERS)
      .end('Tapline has the answer. You can close this tab.', () => waiting!.arrive(asked.searchParams));
  };

  const servers: http.Server[] = [];
  const close = (): void => servers.forEach((server) => server.close().closeAllConnections());
  const listen = async (address: string, port: number): Promise<void> => {
    const server = http.createServer(handle);
    await once(server.listen(port, address), 'listening');
    servers.push(server);
    url.port = String((server.address() as AddressInfo).port);
  };
  const [first, ...others] = await resolveHost(hostnameOf(url));
  try {
    await listen(first!.address, Number(url.port || 80)).catch((error: unknown) =>
      configured ? Promise.reject(error) : listen(first!.address, 0),
    );
  } catch (error) {
    throw new Failure('auth', `Could not listen for the redirect on ${url.host}: ${reasonOf(error)}.`);
  }
  // A browser may try either family for localhost, and a machine may lack one.
  for (const { address } of others) await listen(address, Number(url.port || 80)).catch(() => {});
  return { redirectUri: configured && !/:0(?:\/|$)/.test(configured) ? configured : url.href, expect, close };
}
