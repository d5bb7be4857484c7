import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concealTarget, isSecretName, revealTarget } from './conceal.ts';
import { Masker, unmaskJson } from './masker.ts';

const target = (args: string[], env = {}) => ({
  transport: 'stdio' as const,
  command: 'x',
  args,
  cwd: '/',
  env,
  inheritEnv: false,
});
const asciiOnly = (json: string) =>
  json.replace(/[^ -~]|[&<]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

test('a secret is masked however it is spelled, and the frame stays JSON', () => {
  const secrets = fc
    .string({ unit: fc.constantFrom(...'ab1"\\/&<+ é😀'), minLength: 4, maxLength: 60, size: 'max' })
    .map((middle) => `zq7${middle}x9k`);
  fc.assert(
    fc.property(secrets, (secret) => {
      const masker = new Masker({ KEY: secret });
      const frame = JSON.stringify({
        plain: `<${secret}>`,
        inner: JSON.stringify({ secret }),
        url: encodeURIComponent(secret),
      });
      for (const spelled of [frame, asciiOnly(frame), frame.replaceAll('/', '\\/')]) {
        expect(JSON.parse(masker.json(spelled))).toEqual({
          plain: '<[masked:KEY]>',
          inner: '{"secret":"[masked:KEY]"}',
          url: '[masked:KEY]',
        });
      }
      expect(JSON.parse(unmaskJson('"[masked:KEY]"', masker.secrets))).toBe(secret);
    }),
  );
});

test('a secret is found in base64 at any offset, and its placeholder gives that text back', () => {
  const secrets = fc
    .string({ unit: fc.constantFrom(...'a1?>~é'), minLength: 7, maxLength: 60 })
    .map((end) => `7${end}`);
  fc.assert(
    fc.property(secrets, fc.string(), fc.string(), (secret, before, after) => {
      const masker = new Masker(new Masker({ KEY: secret }).secrets);
      const bytes = new TextEncoder().encode(before + secret + after);
      const json = JSON.stringify(btoa(String.fromCharCode(...bytes)));
      expect(masker.json(json.replaceAll('/', '\\/'))).toContain('[masked:KEY.base64');
      expect(unmaskJson(masker.json(json), masker.secrets)).toBe(json);
      expect(Object.keys(masker.secrets)).toHaveLength(4);
    }),
  );
});

test('masking leaves the rest of a frame exactly as it was', () => {
  const masker = new Masker({ PIN: '12345678', NAME: 'newsletter' });
  expect(masker.json('{"a": 1.0, "pin":12345678,"b":"\\u0041 12345678"}')).toBe(
    '{"a": 1.0, "pin":"[masked:PIN]","b":"\\u0041 [masked:PIN]"}',
  );
  expect(masker.json('["\\newsletter"]')).toBe('["\\newsletter"]');
});

test('a short value is not hunted, and each line of a long one is', () => {
  expect(new Masker({ A: 'seven77' }).text('seven77')).toBe('seven77');
  const key = `first-line-of-key\n${'0123456789abcdef'.repeat(500)}`;
  expect(new Masker({ PEM: key }).text(key.split('\n').join(' | '))).toBe('[masked:PEM] | [masked:PEM]');
});

test('names are judged by their words', () => {
  expect(
    ['API_KEY', 'githubToken', 'client-secret', 'PGPASSWORD', 'MYSQL_PWD', 'Authorization'].filter(
      (name) => !isSecretName(name),
    ),
  ).toEqual([]);
  expect(
    ['PWD', 'MAX_TOKENS', 'AUTHOR', 'SSH_AUTH_SOCK', 'TOKEN_FILE', 'KEYBOARD', 'no-auth'].filter(isSecretName),
  ).toEqual([]);
});

test.each([
  [
    ['--token', 'abc'],
    ['--token', '[masked:token]'],
  ],
  [['--api-key=abcdefgh'], ['--api-key=[masked:api-key]']],
  [
    ['-e', 'GH_TOKEN=abcdefgh'],
    ['-e', 'GH_TOKEN=[masked:GH_TOKEN]'],
  ],
  [
    ['--header', 'Authorization: Bearer abcdefgh'],
    ['--header', 'Authorization: Bearer [masked:Authorization]'],
  ],
  [['postgres://me:p%40ss@db/x?sslmode=off'], ['postgres://me:[masked:url.password]@db/x?sslmode=off']],
  [['--url=https://h/x?a=1&access_token=abc'], ['--url=https://h/x?a=1&access_token=[masked:access_token]']],
  [
    ['--config', '{"apiKey":"abc","n":"1"}'],
    ['--config', '{"apiKey":"[masked:apiKey]","n":"1"}'],
  ],
  [
    ['--auth', 'none', '--port', '8080'],
    ['--auth', 'none', '--port', '8080'],
  ],
  [
    ['postgres://u:Ab3/xYz@db/x', 'http://h:80/@me'],
    ['postgres://u:[masked:url.password]@db/x', 'http://h:80/@me'],
  ],
  [['Server=x;Password=my own words;'], ['Server=x;Password=[masked:Password];']],
  [
    ['-c', 'export API_KEY="a b"; TOKEN=c node s --token d --key $K'],
    ['-c', 'export API_KEY="[masked:API_KEY]"; TOKEN=[masked:TOKEN] node s --token [masked:token] --key $K'],
  ],
  [
    ['--credentials', '/etc/creds.json', '--use-auth', 'serve'],
    ['--credentials', '/etc/creds.json', '--use-auth', 'serve'],
  ],
])('conceals %j, and can put it back', (args, expected) => {
  const concealed = concealTarget(target(args));
  expect(concealed.target.args).toEqual(expected);
  expect(revealTarget(concealed)).toEqual(target(args));
});

test("a variable's secret is concealed where it stands again without a name", () => {
  expect(concealTarget(target(['abcdefghij'], { TOKEN: 'abcdefghij' })).target).toEqual(
    target(['[masked:TOKEN]'], { TOKEN: '[masked:TOKEN]' }),
  );
});

test('an inherited key that is an ordinary word is not hunted, and real keys are', () => {
  const harmless = {
    SORT_KEY: 'description',
    PARTITION_KEY: 'created_at',
    CACHE_KEY: '2025-11-25',
    ROW_KEY: 'userId-v2',
  };
  const real = {
    API_KEY: 'description',
    LICENSE_KEY: 'properties',
    MAPS_KEY: 'a3f9c2e17b6d4058',
    MAIL_KEY: 'XkQpLmZrTnVbWsYd',
    SHOP_KEY: '550e8400-e29b-41d4-a716-446655440000',
    DB_PASSWORD: 'postgres',
  };
  expect(concealTarget(target([]), { ...harmless, ...real }).secrets).toEqual(real);
  expect(concealTarget(target([], harmless)).secrets).toEqual(harmless);
});

test('a plain word stays as the name of a member', () => {
  const masker = new Masker({ A: 'description', B: 'a3f9c2e17b6d4058' });
  expect(masker.json('{"description" :"description","a3f9c2e17b6d4058":1,"u:description@h":2}')).toBe(
    '{"description" :"[masked:A]","[masked:B]":1,"u:[masked:A]@h":2}',
  );
});

test.each([
  ['https://x.test/mcp?code=canary0123456789==', 'https://x.test/mcp?code=[masked:code_key]'],
  ['https://canary0123456789@x.test/repo', 'https://[masked:url.password]@x.test/repo'],
  ['admin:canary0123', 'admin:[masked:password]'],
  ...['https://x.test/?code=de', 'ssh://git@x.test/a', '1000:1000', 'node:node', 'C:\\py311\\server.py'].map(
    (plain) => [plain, plain],
  ),
])('the argument %s is stored as %s', (given, stored) => {
  const concealed = concealTarget(target(['-u', given]));
  expect(concealed.target.args).toEqual(['-u', stored]);
  expect(revealTarget(concealed).args).toEqual(['-u', given]);
});

test('a URL in place of a command is masked', () => {
  const url = 'http://x.test/?api_key=canary0123';
  expect(concealTarget({ ...target([]), command: url }).target.command).toBe('http://x.test/?api_key=[masked:api_key]');
});
