import fc from 'fast-check';
import { expect, test } from 'vitest';
import { capabilitiesFor } from '../protocol/client-profile.ts';
import { APPS_EXTENSION } from './extension.ts';
import { policyOf } from './policy.ts';

const allowed = (domain: unknown): string[] => policyOf({ connectDomains: [domain] }, '4100').domains.connectDomains;

test.each(['https://*.example.com', 'wss://example.com:8443', 'http://localhost:5173', 'https://a.test/npm/b@1/'])(
  '%s is allowed',
  (domain) => expect(allowed(domain)).toEqual([domain]),
);

test.each([
  '*',
  'https:',
  'https://*',
  "'unsafe-eval'",
  'https://a.test; script-src *',
  'https://a.test,https://b.test',
  'https://a.test\n',
  'tapline://app',
  'tapline-sandbox://other',
  'http://127.0.0.1:4100',
  'ws://LOCALHOST:04100/api',
  'http://*.0.0.1:*',
  7,
])('%j is left out', (domain) => expect(allowed(domain)).toEqual([]));

test('no declaration adds a directive, a keyword or a second source', () => {
  const piece = fc.constantFrom('https://', 'a.test', '*', '.', ':', '1', '/', ' ', ';', ',', "'", '\r', '\n', '\t');
  fc.assert(
    fc.property(fc.string({ unit: piece }), (domain) => {
      const { domains, refused } = policyOf({ resourceDomains: [domain] }, '');
      expect(domains.resourceDomains.length + refused.length).toBe(1);
      expect(domains.resourceDomains.join('')).toMatch(/^(?:https:\/\/[^\s;,']+)?$/);
    }),
  );
});

test.each(['2025-06-18', '2026-07-28'])('in %s, only a client with every feature announces Apps', (revision) => {
  const recorded = { revision: '2025-11-25', info: {}, capabilities: {} };
  const announced = [undefined, { features: [] }, { recorded }].map((client) =>
    JSON.stringify(capabilitiesFor(client, revision)).includes(APPS_EXTENSION),
  );
  expect(announced).toEqual([true, false, false]);
});
