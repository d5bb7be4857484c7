/** A public server must not steer Tapline to a private address unasked, by a redirect or through its metadata. */
import type { LookupAddress } from 'node:dns';
import { Failure } from '../failure.ts';
import { hostnameOf, isPrivate, resolveHost, type Resolver } from './addresses.ts';

export class AddressGuard {
  private readonly resolved = new Map<string, Promise<LookupAddress[] | undefined>>();
  private readonly verdicts = new Map<string, Promise<boolean>>();

  constructor(
    private readonly server: URL,
    private readonly confirm: (question: string) => Promise<boolean>,
    private readonly resolver: Resolver = resolveHost,
  ) {}

  /**
   * The addresses to connect to. A name is resolved once, so it cannot change after its check.
   * Undefined when it does not resolve here, which leaves it to a proxy.
   */
  async admit(url: URL): Promise<LookupAddress[] | undefined> {
    const addresses = await this.resolve(url);
    const inner = addresses?.find(isPrivate);
    if (!inner || url.origin === this.server.origin || (await this.resolve(this.server))?.every(isPrivate))
      return addresses;
    const question = `${this.server.host} is a public server, and it leads to ${url.origin}, which is at the private address ${inner.address}.`;
    if (!this.verdicts.has(url.origin)) this.verdicts.set(url.origin, this.confirm(`${question} Follow it?`));
    if (await this.verdicts.get(url.origin)) return addresses;
    throw new Failure('auth', `${question} Tapline did not follow it.`);
  }

  private resolve(url: URL): Promise<LookupAddress[] | undefined> {
    const hostname = hostnameOf(url);
    if (!this.resolved.has(hostname))
      this.resolved.set(
        hostname,
        this.resolver(hostname).catch(() => undefined),
      );
    return this.resolved.get(hostname)!;
  }
}
