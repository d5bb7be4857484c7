import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SecretScanner } from './scanner.ts';

function scanned(texts: string[], method: 'text' | 'line' | 'head' = 'text') {
  const scanner = new SecretScanner();
  for (const text of texts) scanner[method](text);
  scanner.startMasking();
  return { texts: texts.map((text) => scanner[method](text)), masked: scanner.masked };
}

const GITHUB = `ghp_${'a1B2'.repeat(9)}`;
const JWT = `${btoa('{"alg":"HS256"}')}.${btoa('{"sub":"123456"}').replace(/=/g, '')}.c2lnbmF0dXJl`;
const KEY_LINES = ['-----BEGIN PRIVATE KEY-----', 'MIIEv/QI'.repeat(8), 'Zm9vYmFy+A==', '-----END PRIVATE KEY-----'];

test.each([
  [`use ${GITHUB}.`, 'use [masked:token].', '1 GitHub token'],
  [`\x1b[32m${GITHUB}`, '\x1b[32m[masked:token]', '1 GitHub token'],
  [`got ${JWT}`, 'got [masked:jwt]', '1 JWT'],
  [KEY_LINES.join('\n'), `${KEY_LINES[0]}\n[masked:private-key]\n${KEY_LINES[3]}`, '1 private key'],
  ['curl -H "Authorization: Bearer abc123def456"', 'curl -H "Authorization: Bearer [masked:bearer]"', '1 bearer token'],
  ['postgres://app:s3/cret@db/x', 'postgres://app:[masked:url.password]@db/x', '1 URL password'],
  ['/cb?code=a1b2c3d4e5&state=7', '/cb?code=[masked:code]&state=7', '1 credential'],
  ['DB_PASSWORD=hun(ter2 node x', 'DB_PASSWORD=[masked:DB_PASSWORD] node x', '1 password'],
  ["{'client_secret': 'open sesame'}", "{'client_secret': '[masked:client_secret]'}", '1 credential'],
  ['{"n":1.0, "apiKey" : "abc"}', '{"n":1.0, "apiKey" : "[masked:apiKey]"}', '1 key'],
  ['{"password":12345678}', '{"password":"[masked:password]"}', '1 password'],
  ['{"name":"API_KEY","value":"abc"}', '{"name":"API_KEY","value":"[masked:API_KEY]"}', '1 key'],
  ['["--token","a1b2c3d4"]', '["--token","[masked:token]"]', '1 token'],
  [
    String.raw`{"text":"{\"password\":\"a\\\"b\",\"n\":1.0}"}`,
    String.raw`{"text":"{\"password\":\"[masked:password]\",\"n\":1.0}"}`,
    '1 password',
  ],
  [`{"blob":"${btoa('SECRET=a1b2c3d4')}"}`, `{"blob":"${btoa('SECRET=[masked:SECRET]')}"}`, '1 credential'],
  [`{"password":"mine ${GITHUB}"}`, '{"password":"[masked:password]"}', '1 password'],
])('masks %j', (text, expected, kind) => {
  expect(scanned([text])).toEqual({ texts: [expected], masked: [kind] });
});

test.each([
  '{"_meta":{"progressToken":"a1b2c3d4e5f6"},"pageToken":"a1b2c3d4e5f6","next_token":"a1b2c3d4e5f6","max_tokens":"100000000"}',
  `{"nextCursor":"${JWT}"}`,
  '{"properties":{"password":{"type":"string","description":"Your password: keep it safe"}},"required":["password","username"]}',
  '{"key":"user:12345678","token":"USDC","credentials":"include","PWD":"/home/ann1/work","secret":true,"token_type":"Bearer"}',
  '{"x-api-key":"[REDACTED]","password":"[masked:PASSWORD]","apiKey":"${API_KEY}"}',
  'Invalid token: expired. Use Bearer authentication. const token = lexer.next(); f(api_key=self.api_key)',
  'http://localhost:3000/@scope/name sk-learn-compatible-estimator mailto:ann@example.com',
])('leaves %s', (text) => {
  expect(scanned([text])).toEqual({ texts: [text], masked: [] });
});

test('a secret goes wherever it recurs, under a label that no other has', () => {
  const { texts, masked } = scanned(['saw p%40ss-w0rd1 and [masked:password]', '{"password":"p@ss-w0rd1"}']);
  expect(texts).toEqual(['saw [masked:password.2] and [masked:password]', '{"password":"[masked:password.2]"}']);
  expect(masked).toEqual(['1 password']);
});

test('so does each of very many', () => {
  const secrets = Array.from({ length: 500 }, (_, n) => `v"alue-${n}-of-many`);
  const { texts, masked } = scanned(
    secrets.flatMap((secret) => [JSON.stringify({ say: `it is\n${secret}.` }), JSON.stringify({ secret })]),
  );
  expect(texts.join()).not.toContain('of-many');
  expect(masked).toEqual(['500 credentials']);
});

test('a private key goes line by line', () => {
  expect(scanned([...KEY_LINES, 'ready'], 'line').texts.join(' ')).toBe(
    `${KEY_LINES[0]} [masked:private-key] [masked:private-key.2] ${KEY_LINES[3]} ready`,
  );
});

test('a head loses its credentials, and keeps the attributes of a cookie', () => {
  const head = `GET /?key=a1b2c3d4e5 HTTP/1.1\r\nAuthorization: Basic ${btoa('ann:opensesame')}\r\nSet-Cookie: sid=a1; Domain=shop.test\r\nX-Token: abc\r\nMcp-Session-Id: a1b2c3d4e6`;
  expect(scanned([head, 'opensesame'], 'head').texts).toEqual([
    'GET /?key=[masked:key] HTTP/1.1\r\nAuthorization: Basic [masked:Authorization]\r\nSet-Cookie: sid=[masked:Set-Cookie]; Domain=shop.test\r\nX-Token: [masked:X-Token]\r\nMcp-Session-Id: a1b2c3d4e6',
    '[masked:Authorization.2]',
  ]);
});

test('JSON stays valid, and a password never survives in it', () => {
  const secret = fc.string({ unit: 'binary' }).map((rest) => `pw4711xy${rest}`);
  fc.assert(
    fc.property(fc.jsonValue(), secret, (other, password) => {
      const [text] = scanned([
        JSON.stringify({ other, echo: `is ${password}`, text: JSON.stringify({ password }) }),
      ]).texts;
      expect(JSON.parse(text!).other).toEqual(JSON.parse(JSON.stringify(other)));
      expect(text).not.toContain('pw4711xy');
    }),
  );
});
