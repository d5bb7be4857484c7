import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitCommandLine } from './command-line.ts';
import { httpTarget, type Target } from './settings.ts';
import { asCommand, asPython, asTypeScript } from './snippets.ts';

const stdio: Target = { transport: 'stdio', command: 'node', args: [], cwd: '/a', env: {}, inheritEnv: false };
const http = httpTarget('https://example.com/mcp');
http.headers.push(['Authorization', 'Bearer [masked:token]']);

const call = (args: string, target: Target = stdio, tool = 't', isSse = false) => ({
  settings: { name: 's', target, protocol: 'auto' as const, timeoutSeconds: 60 },
  tool,
  args,
  isModern: false,
  isSse,
});
const hostile = fc.string({
  unit: fc.constantFrom(...'\'"`$\\\n\r;&|#~ (){}*!é\u2028', '${x}', '" + ', ' + ""', '__proto__', '😀'),
  maxLength: 5,
});
const wordsOf = (line: string) =>
  splitCommandLine(line, { windows: false, home: '/home', variables: { TOKEN: 'a b' } }).args;

/** The value that the snippet passes to callTool. */
function paramsOf(snippet: string) {
  const source = /callTool\(([^]*)\);\nconsole/.exec(snippet)![1]!.replaceAll('TOKEN!', 'TOKEN');
  return JSON.stringify(new Function('process', `return ${source}`)({ env: { TOKEN: 'T' } }));
}

test('any text is one word of the command', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const args = JSON.stringify({ text });
      const words = wordsOf(asCommand(call(args, { ...stdio, args: [text], env: { A: text } }, text)));
      expect(words).toEqual(['call', text, '--args', args, '--cwd', '/a', '--env', `A=${text}`, '--', 'node', text]);
    }),
  );
});

test("a tool's name is never read as a flag", () => {
  expect(wordsOf(asCommand(call('{}', stdio, '--help'))).slice(0, 4)).toEqual([
    'send',
    'tools/call',
    '--params',
    '{"name":"--help","arguments":{}}',
  ]);
});

test('any text is data in TypeScript, with or without a secret in it', () => {
  fc.assert(
    fc.property(hostile, hostile, fc.boolean(), (key, text, hasSecret) => {
      const argsWith = (secret: string) =>
        JSON.stringify({ [key + (hasSecret ? secret : '')]: secret + text, ['__proto__']: text + secret });
      expect(paramsOf(asTypeScript(call(argsWith('[masked:token]'))))).toBe(
        `{"name":"t","arguments":${argsWith('T')}}`,
      );
    }),
  );
});

test('Python gets its own literals, and numbers as typed', () => {
  expect(asPython(call('{"a":[true,null,1.0,9007199254740993],"b":"null\\/\\ud83d\\ude00\\n"}'))).toContain(
    'call_tool("t", {"a": [True, None, 1.0, 9007199254740993], "b": "null/😀\\n"})',
  );
  expect(asTypeScript(call('{"a":9007199254740993}'))).toContain('will round');
});

test('a secret is read from the environment', () => {
  expect(wordsOf(asCommand(call('{}', http))).at(-1)).toBe('Authorization: Bearer a b');
  expect(asTypeScript(call('{}', http))).toContain('"Bearer " + process.env.TOKEN');
  expect(asPython(call('{}', http))).toMatch(/import os\n[^]*"Bearer " \+ os.environ\["TOKEN"\]/);
});

test('a server that inherits the environment does so in every snippet', () => {
  const inheriting = call('{}', { ...stdio, inheritEnv: true });
  expect(asCommand(inheriting)).toContain('--inherit-env');
  expect(asTypeScript(inheriting)).toContain('...(process.env');
  expect(asPython(inheriting)).toContain('**os.environ');
});

test('Python opens a session in the era that the server speaks', () => {
  expect(asPython(call('{}'))).toContain('session.initialize()');
  expect(asPython({ ...call('{}'), isModern: true })).toContain('session.discover()');
  expect(asPython({ ...call('{}', http), isModern: true })).toMatch(/discover[^]*list_tools[^]*call_tool/);
});

test('a server on HTTP+SSE gets that transport', () => {
  expect(asTypeScript(call('{}', http, 't', true))).toContain('new SSEClientTransport(');
  expect(asPython(call('{}', http, 't', true))).toContain('sse_client("https://example.com/mcp"');
});
