/** The pools of connections that requests go out on. */
import http from 'node:http';
import tls from 'node:tls';
import type { HttpTarget } from '../../../shared/servers/settings.ts';
import { hostnameOf } from './addresses.ts';
import { secureContextFor } from './trust.ts';

export interface Route extends Pick<tls.ConnectionOptions, 'secureContext' | 'checkServerIdentity'> {
  agent: http.Agent;
}

/** The timeout is below most servers' own, so that an idle socket is never reused just as it closes. */
const POOL = { keepAlive: true, timeout: 1500 };

export const plainAgent = (): http.Agent => new http.Agent(POOL);

export async function secureRoute(url: URL, files: HttpTarget['tls'], proxy: URL | undefined): Promise<Route> {
  return {
    secureContext: secureContextFor(files),
    // Through a proxy, Node does not know which address the certificate must name.
    checkServerIdentity: (_, certificate) => tls.checkServerIdentity(hostnameOf(url), certificate),
    agent: proxy
      ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, POOL)
      : new (await import('node:https')).Agent(POOL),
  };
}
