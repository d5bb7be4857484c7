/** A tool call as something to run elsewhere. Each masked secret becomes a variable. */
import { indent, tokensOf } from '../json/write.ts';
import { callParams } from '../protocol/calls.ts';
import { isRounded } from '../schema/problems.ts';
import { PLACEHOLDER, variableOf } from '../secrets/masker.ts';
import { shellWord } from './command-line.ts';
import type { ServerSettings, Target } from './settings.ts';

export interface CallToCopy {
  settings: ServerSettings;
  tool: string;
  /** JSON text. */
  args: string;
  isModern: boolean;
  /** The server speaks HTTP+SSE. */
  isSse: boolean;
}

const flagOf = (key: string): string =>
  `--${key === 'privateKeyFile' ? 'client-key' : key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

function targetWords(target: Target): string[] {
  if (target.transport === 'stdio') {
    const variables = Object.entries(target.env).flatMap(([name, value]) => ['--env', `${name}=${value}`]);
    return [
      '--cwd',
      target.cwd,
      ...variables,
      ...(target.inheritEnv ? ['--inherit-env'] : []),
      '--',
      target.command,
      ...target.args,
    ];
  }
  const flags = Object.entries({ ...target.tls, ...target.oauth }).flatMap(([key, value]) =>
    value ? [flagOf(key), value] : [],
  );
  return [
    '--url',
    target.url,
    ...target.headers.flatMap(([name, value]) => ['--header', `${name}: ${value}`]),
    ...flags,
  ];
}

export function asCommand({ settings: { target, protocol }, tool, args }: CallToCopy): string {
  // `call` would read such a name as a flag.
  const request = tool.startsWith('-')
    ? ['send', 'tools/call', '--params', callParams(tool, args)]
    : ['call', tool, '--args', args];
  return ['tapline', ...request, ...(protocol === 'auto' ? [] : ['--protocol', protocol]), ...targetWords(target)]
    .map(shellWord)
    .join(' ');
}

interface Language {
  variable(name: string): string;
  /** Any token but a string. */
  literal(token: string): string;
  key(code: string, isPlain: boolean): string;
}

const TYPESCRIPT: Language = {
  variable: (name) => `process.env.${name}!`,
  literal: (token) => token,
  // Outside brackets, "__proto__" would set the prototype and never be sent.
  key: (code, isPlain) => (isPlain && code !== '"__proto__"' ? code : `[${code}]`),
};

const PYTHON_TOKENS: Record<string, string> = { true: 'True', false: 'False', null: 'None', ',': ', ', ':': ': ' };
const PYTHON: Language = {
  variable: (name) => `os.environ["${name}"]`,
  literal: (token) => PYTHON_TOKENS[token] ?? token,
  key: (code) => code,
};

/** A JSON string is a string in both languages too. A placeholder in it becomes a read of the environment. */
function codeOf(json: string, language: Language): string {
  let output = '';
  let copied = 0;
  const tokens = [...tokensOf(json)];
  for (const [index, [token, start]] of tokens.entries()) {
    output += json.slice(copied, start);
    copied = start + token.length;
    if (!token.startsWith('"')) {
      output += language.literal(token);
      continue;
    }
    const parts = (JSON.parse(token) as string).split(PLACEHOLDER);
    const code =
      parts
        .flatMap((part, at) => (at % 2 === 1 ? language.variable(variableOf(part)) : part ? JSON.stringify(part) : []))
        .join(' + ') || '""';
    output += tokens[index + 1]?.[0] === ':' ? language.key(code, parts.length === 1) : code;
  }
  return output;
}

export function asTypeScript({ settings: { target }, tool, args, isModern, isSse }: CallToCopy): string {
  const code = (json: string): string => codeOf(indent(json), TYPESCRIPT);
  const value = (data: unknown): string => code(JSON.stringify(data));
  const httpKind = isSse ? 'SSEClientTransport' : 'StreamableHTTPClientTransport';
  const kind = target.transport === 'stdio' ? 'StdioClientTransport' : httpKind;
  const options =
    target.transport === 'stdio'
      ? value({ command: target.command, args: target.args, cwd: target.cwd, env: target.env }).replace(
          '\n  "env": {',
          (start) => (target.inheritEnv ? `${start} ...(process.env as Record<string, string>),` : start),
        )
      : `new URL(${value(target.url)}), ${value({ requestInit: { headers: Object.fromEntries(target.headers) } })}`;
  return [
    `import { Client${target.transport === 'stdio' ? '' : `, ${kind}`} } from "@modelcontextprotocol/client";`,
    ...(target.transport === 'stdio' ? [`import { ${kind} } from "@modelcontextprotocol/client/stdio";`] : []),
    '',
    `const client = new Client({ name: "my-client", version: "1.0.0" }${isModern ? ', { versionNegotiation: { mode: "auto" } }' : ''});`,
    `await client.connect(new ${kind}(${options}));`,
    ...([...tokensOf(args)].some(([token]) => isRounded(token))
      ? ['// JavaScript will round the integers above 2^53 in these arguments.']
      : []),
    `const result = await client.callTool(${code(callParams(tool, args))});`,
    'console.log(JSON.stringify(result, null, 2));',
    'await client.close();',
    '',
  ].join('\n');
}

const inPython = (data: unknown): string => codeOf(JSON.stringify(data), PYTHON);

function pythonTransport(target: Target, isSse: boolean): [imports: string, call: string] {
  if (target.transport === 'stdio') {
    const env = target.inheritEnv ? `{**os.environ, **${inPython(target.env)}}` : inPython(target.env);
    return [
      'stdio import StdioServerParameters, stdio_client',
      `stdio_client(StdioServerParameters(command=${inPython(target.command)}, args=${inPython(target.args)}, cwd=${inPython(target.cwd)}, env=${env}))`,
    ];
  }
  const [url, headers] = [inPython(target.url), inPython(Object.fromEntries(target.headers))];
  if (isSse) return ['sse import sse_client', `sse_client(${url}, headers=${headers})`];
  return [
    'streamable_http import create_mcp_http_client, streamable_http_client',
    `streamable_http_client(${url}, http_client=create_mcp_http_client(headers=${headers}))`,
  ];
}

export function asPython({ settings: { target }, tool, args, isModern, isSse }: CallToCopy): string {
  const [imports, transport] = pythonTransport(target, isSse);
  // Only from the tool's schema does the SDK learn which arguments go in headers too.
  const listing = isModern && target.transport === 'http' ? '\n        await session.list_tools()' : '';
  const body = `from mcp import ClientSession
from mcp.client.${imports}


async def main():
    transport = ${transport}
    async with transport as (read, write, *_), ClientSession(read, write) as session:
        await session.${isModern ? 'discover()  # Needs mcp 2 or later.' : 'initialize()'}${listing}
        result = await session.call_tool(${inPython(tool)}, ${codeOf(args, PYTHON)})
        print(result.model_dump_json(indent=2, by_alias=True, exclude_none=True))


asyncio.run(main())
`;
  return `import asyncio\n${body.includes('os.environ') ? 'import os\n' : ''}\n${body}`;
}
