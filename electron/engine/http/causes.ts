/** Names the cause of a failed connection or a refused request. */
import type { Evidence } from '../../../shared/capture/record.ts';
import { clip } from '../../../shared/format.ts';
import { Failure } from '../failure.ts';

export function networkFailure(error: NodeJS.ErrnoException, url: URL, proxy: URL | undefined, chain: string): Failure {
  const code = error.code ?? '';
  const { host } = proxy ?? url;
  const who = proxy ? `the proxy ${host}` : host;
  const evidence: Evidence[] = chain ? [['Certificate chain', chain]] : [];
  if (proxy)
    evidence.push(['Proxy', `It comes from the proxy variables. Add ${url.hostname} to NO_PROXY to go direct.`]);
  const fail = (message: string, stage: 'connect' | 'http' = 'connect'): Failure =>
    new Failure(stage, `${message} (${code || error.message}).`, evidence);

  if (code === 'ECONNREFUSED')
    return fail(`Could not connect to ${who}: the connection was refused, so nothing is listening on that port`);
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    return fail(`Could not connect to ${who}: the name does not resolve`);
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return fail(`The certificate of ${url.host} is for another name`);
  if (code === 'CERT_HAS_EXPIRED' || code === 'CERT_NOT_YET_VALID')
    return fail(`The certificate of ${url.host} is not valid today`);
  if (/SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET)|CERT_/.test(code))
    return fail(`The certificate of ${url.host} is not signed by a trusted authority. Give this server its CA file`);
  if (/CERTIFICATE_REQUIRED|BAD_CERTIFICATE|UNKNOWN_CA/.test(code))
    return fail(`${url.host} wants a client certificate that it trusts`);
  if (code === 'EPROTO' || /WRONG_VERSION|PACKET_LENGTH/.test(code))
    return fail(`The TLS handshake with ${url.host} failed. It may speak plain http://`);
  if (code.startsWith('HPE_')) return fail(`${who} did not answer in valid HTTP`);
  if (code === 'ECONNRESET' || code === 'EPIPE')
    return fail(`The connection was dropped: ${who} closed it before answering`, 'http');
  return fail(`Could not reach ${who}: ${error.message}`);
}

const ADVICE: Record<number, string> = {
  401: 'The server wants credentials.',
  403: 'The server refuses this client, its credentials or its Host header.',
  404: 'Check the path: most servers listen on /mcp, and older ones on /sse.',
  405: 'That URL does not take this method. Check the path.',
  406: 'The server wants Accept to name both application/json and text/event-stream. If the request did, a proxy has changed it.',
  407: 'The proxy wants credentials. Put them in its URL.',
  413: 'The request is too large for the server, or for a proxy in front of it.',
  421: "The Host header is not on the server's list of allowed hosts.",
  429: 'The server is limiting the rate of requests.',
  502: 'A proxy answered, because it could not reach the server behind it.',
  503: 'The server is not ready, or a proxy could not reach it.',
  504: 'A proxy gave up waiting for the server behind it.',
};

export interface Refusal {
  status: number;
  statusText: string;
  contentType: string;
  url: string;
  /** Already masked. */
  body: string;
  /** Where a redirect that was not followed leads. Already masked. */
  location?: string;
}

export const adviceFor = (status: number | undefined): string => ADVICE[status ?? 0] ?? '';

const isPage = ({ contentType, body }: Refusal): boolean =>
  contentType.includes('html') || /^\s*<(?:!doctype|html)/i.test(body);

function contentOf(refusal: Refusal): string {
  const { status, contentType, body } = refusal;
  const title = /<title>([^<]*)/i.exec(body)?.[1]?.trim();
  if (isPage(refusal)) return title ? `, with an HTML page titled "${clip(title, 100)}"` : ', with an HTML page';
  if (status >= 300) return '';
  return body ? `, with ${contentType || 'a body'}` : ', with no body';
}

function adviceOn(refusal: Refusal): string {
  const { status, location } = refusal;
  if (status < 300)
    return isPage(refusal) ? 'This looks like a web page, not an MCP endpoint.' : 'A request needs a JSON-RPC reply.';
  if (!location) return adviceFor(status);
  return `It points to ${clip(location, 300)}, and a ${status} is not followed with the same request. If that is the endpoint, use it directly.`;
}

/** For a response that holds no JSON-RPC reply. */
export function statusFailure(what: string, refusal: Refusal): Failure {
  const { status, statusText, url, body } = refusal;
  const evidence: Evidence[] = [['URL', url]];
  if (body.trim()) evidence.push(['Body', clip(body.trim(), 600)]);
  const message = `The server answered ${what} with HTTP ${status} ${statusText}${contentOf(refusal)}. ${adviceOn(refusal)}`;
  return Object.assign(new Failure('http', message.trim(), evidence), { status });
}
