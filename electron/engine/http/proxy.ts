import { getProxyForUrl } from 'proxy-from-env';
import { Failure } from '../failure.ts';

/** The proxy that the variables name for a URL. One that Tapline cannot speak to is refused before it is sent anything. */
export function proxyFor(url: URL): URL | undefined {
  const text = getProxyForUrl(url.href);
  if (!text) return undefined;
  const refuse = (what: string): Failure =>
    new Failure(
      'connect',
      `The proxy variables name ${what}. Set ${url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY'} to an http:// proxy, or add ${url.hostname} to NO_PROXY.`,
    );
  // The text is not shown, since it may hold a password.
  if (!URL.canParse(text)) throw refuse('something that is not a URL');
  const proxy = new URL(text);
  const shown = `${proxy.protocol}//${proxy.host}`;
  if (proxy.protocol === 'http:' || (proxy.protocol === 'https:' && url.protocol === 'https:')) return proxy;
  if (proxy.protocol === 'https:') throw refuse(`${shown}, and Tapline uses such a proxy only for https:// servers`);
  throw refuse(
    `${proxy.protocol.startsWith('socks') ? 'the SOCKS proxy ' : ''}${shown}, which Tapline does not support`,
  );
}
