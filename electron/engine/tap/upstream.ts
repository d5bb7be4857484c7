/** The way from the HTTP tap to its server: the same trust and the same proxy as Tapline's own requests. */
import http from 'node:http';
import { type Header, headerProblem, type HttpTarget } from '../../../shared/servers/settings.ts';
import { type Failure, UsageError } from '../failure.ts';
import { hostnameOf, lookupBy, resolveHost } from '../http/addresses.ts';
import { networkFailure } from '../http/causes.ts';
import { basicAuthorization, headerIf, overlay } from '../http/headers.ts';
import { pairsOf } from '../http/heads.ts';
import { proxyFor } from '../http/proxy.ts';
import { plainAgent, secureRoute } from '../http/routes.ts';

export interface Upstream {
  url: URL;
  /** The host's headers in their order and spelling, with the server's Host and any that were configured. */
  headersFor(request: Pick<http.IncomingMessage, 'rawHeaders'>): Header[];
  send(method: string, path: string, headers: Header[]): http.ClientRequest;
  explain(error: Error): Failure;
  close(): void;
}

export async function openUpstream(target: HttpTarget): Promise<Upstream> {
  const problem = target.headers.map(headerProblem).find(Boolean);
  if (problem) throw new UsageError(problem);
  const url = new URL(target.url);
  const proxy = proxyFor(url);
  const isSecure = url.protocol === 'https:';
  const relay = isSecure ? undefined : proxy;
  const route = isSecure ? await secureRoute(url, target.tls, proxy) : { agent: plainAgent() };
  const { request: start } = isSecure ? await import('node:https') : http;
  const peer = { host: hostnameOf(relay ?? url), port: (relay ?? url).port || (isSecure ? 443 : 80) };
  const options = {
    ...route,
    ...peer,
    lookup: lookupBy(resolveHost),
    autoSelectFamily: true,
    maxHeaderSize: 1_000_000,
  };
  const logins = [
    ...headerIf('Authorization', basicAuthorization(url)),
    ...headerIf('Proxy-Authorization', relay && basicAuthorization(relay)),
  ];
  const configured = overlay(logins, target.headers);
  return {
    url,
    headersFor({ rawHeaders }) {
      const own = pairsOf(rawHeaders).map(([name, value]): Header => [name, /^host$/i.test(name) ? url.host : value]);
      return configured.length > 0 ? overlay(own, configured) : own;
    },
    send: (method, path, headers) =>
      start({
        ...options,
        method,
        path: relay ? url.origin + path : path,
        headers: headers.flat() as unknown as http.OutgoingHttpHeaders,
      }),
    explain: (error) => networkFailure(error, url, proxy, ''),
    close: () => route.agent.destroy(),
  };
}
