/** A listener that only this machine can reach, and that no page of another site can use. */
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { reasonOf, UsageError } from '../failure.ts';

/** Any port, because a tunnel or a dev container may forward from another. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

export const isLoopbackHost = (host = ''): boolean => LOOPBACK_HOST.test(host);

function refusalOf({ host, origin }: http.IncomingHttpHeaders): string | undefined {
  if (!isLoopbackHost(host)) return 'its Host header is not 127.0.0.1, localhost or [::1]';
  if (origin !== undefined && !isLoopbackHost(/^https?:\/\/(.*)$/.exec(origin)?.[1]))
    return 'its Origin header is not on 127.0.0.1, localhost or [::1]';
  return undefined;
}

const LISTEN_ERRORS: Record<string, string> = {
  EADDRINUSE: 'it is in use. Choose another, or 0 for any free one',
  EACCES: 'permission is denied. Choose one above 1023',
};

/** Port 0 takes any free one. Closing ends open connections too. */
export async function listenOnLoopback(
  port: number,
  handler: http.RequestListener,
): Promise<{ port: number; close(): Promise<void> }> {
  // A client may keep an idle connection, or a slow upload, for as long as it likes.
  const options = { requestTimeout: 0, keepAliveTimeout: 0, requireHostHeader: false, maxHeaderSize: 1_000_000 };
  const server = http.createServer(options, (request, response) => {
    const refusal = refusalOf(request.headers);
    if (!refusal) return handler(request, response);
    response
      .writeHead(403, { 'content-type': 'text/plain; charset=utf-8' })
      .end(`Tapline refused this request: ${refusal}.\n`);
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const reason = LISTEN_ERRORS[(error as NodeJS.ErrnoException).code ?? ''] ?? reasonOf(error);
    throw new UsageError(`Could not listen on port ${port}: ${reason}.`);
  }
  return {
    port: (server.address() as AddressInfo).port,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
