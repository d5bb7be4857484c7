/** An app's Content-Security-Policy, from the domains that its resource declares. */
import type { Evidence } from '../capture/record.ts';
import { clip } from '../format.ts';
import { asObject, isObject } from '../json/value.ts';
import { SANDBOX_FLAGS } from './extension.ts';

const KEYS = ['connectDomains', 'resourceDomains', 'frameDomains', 'baseUriDomains'] as const;
type DomainKey = (typeof KEYS)[number];

/** The specification's policy without `'self'`, which in a browser would be Tapline's address. */
const DIRECTIVES: [name: string, always: string[], key?: DomainKey][] = [
  ['default-src', []],
  ['script-src', ["'unsafe-inline'"], 'resourceDomains'],
  ['style-src', ["'unsafe-inline'"], 'resourceDomains'],
  ['img-src', ['data:'], 'resourceDomains'],
  ['media-src', ['data:'], 'resourceDomains'],
  ['font-src', [], 'resourceDomains'],
  ['connect-src', [], 'connectDomains'],
  ['frame-src', [], 'frameDomains'],
  ['base-uri', [], 'baseUriDomains'],
  ['object-src', []],
  ['form-action', []],
];

const MAX_DOMAINS = 100;
const MAX_DOMAIN_LENGTH = 300;
const SOURCE = /^(?:https?|wss?):\/\/((?:\*\.)?[a-z\d-]+(?:\.[a-z\d-]+)*)(?::(\d{1,5}|\*))?(?:\/[\w.~%@/-]*)?$/i;
/** Every name, and wildcard, under which a browser could reach the listener of `--browser`. */
const THIS_MACHINE = /(?:^|\.)localhost$|^(?:127|0|\*)(?:\.\d+)+$/i;

function refusalOf(source: string, ownPort: string): string | undefined {
  const [, host, port] = (source.length <= MAX_DOMAIN_LENGTH && SOURCE.exec(source)) || [];
  if (!host) return 'is not an http, https, ws or wss origin, such as https://*.example.com';
  const coversOwn = ownPort !== '' && (port === '*' || Number(port) === Number(ownPort));
  return coversOwn && THIS_MACHINE.test(host) ? "covers Tapline's own address" : undefined;
}

export interface Policy {
  directives: string[];
  domains: Record<DomainKey, string[]>;
  refused: Evidence[];
}

export function policyOf(csp: unknown, ownPort: string): Policy {
  const refused: Evidence[] = csp === undefined || isObject(csp) ? [] : [['csp', 'It must be an object.']];
  const allowed = (key: DomainKey): string[] => {
    const declared = asObject(csp)[key] ?? [];
    if (!Array.isArray(declared) || declared.length > MAX_DOMAINS) {
      refused.push([key, `It must be a list of up to ${MAX_DOMAINS} origins.`]);
      return [];
    }
    return declared.flatMap((domain: unknown) => {
      // Hosts serve apps over https, which is what a bare name means there.
      const source = typeof domain === 'string' ? domain.replace(/^(?!.*:\/\/)/, 'https://') : '';
      const refusal = refusalOf(source, ownPort);
      if (refusal) refused.push([key, `${clip(JSON.stringify(domain), MAX_DOMAIN_LENGTH)} ${refusal}.`]);
      return refusal ? [] : [source];
    });
  };
  const domains = Object.fromEntries(KEYS.map((key) => [key, allowed(key)])) as Policy['domains'];
  const directives = DIRECTIVES.map(
    ([name, always, key]) => `${name} ${[...always, ...(key ? domains[key] : [])].join(' ') || "'none'"}`,
  );
  return { directives: [...directives, `sandbox ${SANDBOX_FLAGS}`], domains, refused };
}

/** The list that would allow what a directive, such as `script-src-elem`, has blocked. */
export const domainKeyOf = (directive: string): DomainKey | undefined =>
  DIRECTIVES.find(([name]) => directive.startsWith(name))?.[2];
