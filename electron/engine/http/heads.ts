/** Writes HTTP heads for the capture, with their credentials masked. */
import type { IncomingHttpHeaders } from 'node:http';
import { SecretFinder } from '../../../shared/secrets/conceal.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';
import type { Header } from '../../../shared/servers/settings.ts';

/** A load balancer may set a new cookie on every response, and each one that is hunted slows the masking. */
const MAX_HUNTED_HEADERS = 500;

export const pairsOf = (rawHeaders: string[]): Header[] =>
  rawHeaders.flatMap((name, index): Header[] => (index % 2 === 0 ? [[name, rawHeaders[index + 1]!]] : []));

export const contentTypeOf = (headers: IncomingHttpHeaders): string =>
  headers['content-type']?.split(';')[0]!.trim().toLowerCase() ?? '';

export class HeadWriter {
  private readonly hunted = new Set<string>();

  constructor(private readonly masker: Masker) {}

  /** Masks by position, so that a credential too short to hunt for is still kept off the disk. */
  concealed(name: string, value: string): string {
    const finder = new SecretFinder();
    const known = this.masker.text(value);
    // Its password may be known, and be found in the base64, but a Basic credential is one secret.
    const isPartlyKnown = /^basic /i.test(value) && !/^basic +\[masked:[^\]]+\]$/i.test(known);
    const masked = finder.conceal(name, isPartlyKnown ? value : known);
    if (/authorization$/i.test(name)) {
      for (const [label, secret] of Object.entries(finder.secrets)) this.masker.add(label, secret);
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
    if (this.masker.text(secret) === secret) this.masker.add(name, secret);
  }

  text(firstLine: string, headers: Header[]): string {
    const lines = headers.map(
      ([name, value]) => `${name}: ${/^(?:mcp-|access-control-)/i.test(name) ? value : this.concealed(name, value)}`,
    );
    return [firstLine, ...lines].join('\r\n');
  }
}
