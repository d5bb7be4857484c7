/**
 * All that the HTTP tap changes. Its `/mcp` is the server's URL, and any other path is the same path on the server's
 * origin. An address that would lead the host past the tap is turned into the tap's own.
 */
import { JsonSpan } from '../../../shared/json/span.ts';
import { tryParse } from '../../../shared/json/value.ts';

export const ENDPOINT = '/mcp';
/** Reaches the server's own `/mcp`, when that is not the URL that is tapped. */
const ESCAPE = '/.upstream';
const WELL_KNOWN = /^(\/\.well-known\/[\w-]+)\/mcp$/;
const RESOURCE_METADATA = /(?<=resource_metadata=")[^"]+/;
const MAX_METADATA_PATHS = 100;

export class Addressing {
  private readonly metadataPaths = new Set<string>();

  constructor(readonly upstream: URL) {}

  /** The path and query to ask the server for. */
  toServer(asked: string): string {
    const { pathname, search } = this.upstream;
    if (asked === ENDPOINT) return pathname + search;
    if (asked.startsWith(`${ENDPOINT}?`))
      return `${pathname}${search ? `${search}&` : '?'}${asked.slice(ENDPOINT.length + 1)}`;
    if (asked.startsWith(ESCAPE + ENDPOINT)) return asked.slice(ESCAPE.length);
    // OAuth's discovery puts the endpoint's path after the well-known one.
    const wellKnown = this.metadataPaths.has(asked) ? undefined : WELL_KNOWN.exec(asked)?.[1];
    return wellKnown ? wellKnown + pathname.replace(/\/$/, '') : asked;
  }

  /** An address in the response to `asked`, a URL on the tap. It stays as it is if it already leads the right way. */
  toHost(address: string, asked: URL): string {
    const base = this.upstream.origin + this.toServer(asked.pathname + asked.search);
    const meant = URL.canParse(address, base) ? new URL(address, base) : undefined;
    if (meant?.origin !== this.upstream.origin) return address;
    const path = meant.pathname + meant.search;
    const reached = new URL(address, asked);
    if (reached.origin === asked.origin && this.toServer(reached.pathname + reached.search) === path) return address;
    if (path === this.toServer(ENDPOINT)) return asked.origin + ENDPOINT + meant.hash;
    return asked.origin + (this.toServer(path) === path ? path : ESCAPE + path) + meant.hash;
  }

  challengeToHost(challenge: string, asked: URL): string {
    return challenge.replace(RESOURCE_METADATA, (address) => {
      const meant = URL.canParse(address) ? new URL(address) : undefined;
      if (meant?.origin !== this.upstream.origin || this.metadataPaths.size >= MAX_METADATA_PATHS) return address;
      this.metadataPaths.add(meant.pathname + meant.search);
      return asked.origin + meant.pathname + meant.search;
    });
  }

  isResourceMetadata(asked: string): boolean {
    return asked.startsWith('/.well-known/oauth-protected-resource') || this.metadataPaths.has(asked);
  }

  /** A host refuses metadata for any address but the one that it uses. What it would refuse without the tap stays wrong. */
  metadataToHost(body: Buffer, asked: URL): Buffer {
    const text = body.toString();
    const span = tryParse(text) === undefined ? undefined : JsonSpan.of(text).get('resource');
    const resource = span?.string && URL.canParse(span.string) ? new URL(span.string) : undefined;
    const { origin, pathname } = this.upstream;
    if (resource?.origin !== origin || !`${pathname}/`.startsWith(resource.pathname.replace(/\/?$/, '/'))) return body;
    return Buffer.from(text.slice(0, span!.start) + JSON.stringify(asked.origin + ENDPOINT) + text.slice(span!.end));
  }
}
