/** Resolves a host's name, and tells a private address from a public one. */
import type { LookupAddress } from 'node:dns';
import dns from 'node:dns/promises';
import net from 'node:net';

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

const BOTH_LOOPBACKS: LookupAddress[] = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

export const hostnameOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

/** A local server may listen on either family, whatever the hosts file says of localhost. */
export const resolveHost: Resolver = async (hostname) =>
  /(?:^|\.)localhost$/.test(hostname) ? BOTH_LOOPBACKS : dns.lookup(hostname, { all: true });

/** For a socket with `autoSelectFamily`, which asks for every address. */
export const lookupBy =
  (resolver: Resolver): net.LookupFunction =>
  (hostname, _options, done) =>
    void resolver(hostname).then(
      (addresses) => done(null, addresses),
      (error: NodeJS.ErrnoException) => done(error, []),
    );

const PRIVATE_RANGES =
  '0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 ::/127 fc00::/7 fe80::/10';

const familyOf = (address: string): 'ipv4' | 'ipv6' => (net.isIPv6(address) ? 'ipv6' : 'ipv4');

export function isPrivate({ address }: LookupAddress): boolean {
  const ranges = new net.BlockList();
  for (const [base, bits] of PRIVATE_RANGES.split(' ').map((range) => range.split('/')))
    ranges.addSubnet(base!, Number(bits), familyOf(base!));
  return ranges.check(address, familyOf(address));
}
