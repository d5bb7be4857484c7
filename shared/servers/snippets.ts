/** A tool call as something to run elsewhere. Each masked secret becomes a variable. */
import { indent, tokensOf } from '../json/write.ts';
import { isRounded } from '../schema/problems.ts';
import { variableOf } from '../secrets/masker.ts';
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
  return [
    'tapline',
    'call',
    tool,
    '--args',
    args,
    ...(protocol === 'auto' ? [] : ['--protocol', protocol]),
    ...targetWords(target),
  ]
    .map(shellWord)
    .join(' ');
}

/** A JSON string is a string in both languages too. A placeholder in it becomes a read of the environment. */
function withVariables(
  json: string,
  read: (name: string) => string,
  literal: (token: string) => string = (token) => token,
): string {
  let output = '';
  let copied = 0;
  for (const [token, start] of tokensOf(json)) {
    const text = token.startsWith('"') ? JSON.stringify(JSON.parse(token)) : literal(token);
    const joined = text.replace(/\[masked:([\w.-]+)\]/g, (_, label: string) => `" + ${read(variableOf(label))} + "`);
    output += json.slice(copied, start) + (joined === text ? text : joined.replace(/^"" \+ | \+ ""$/g, ''));
    copied = start + token.length;
  }
  return output;
}

export function asTypeScript({ settings: { target }, tool, args, isModern, isSse }: CallToCopy): string {
  const code = (json: string): string => withVariables(indent(json), (name) => `process.env.${name}`);
  const value = (data: unknown): string => code(JSON.stringify(data));
  const kind =
    target.transport === 'stdio'
      ? 'StdioClientTransport'
      : isSse
        ? 'SSEClientTransport'
        : 'StreamableHTTPClientTransport';
  const options =
    target.transport === 'stdio'
      ? value({ command: target.command, args: target.args, cwd: target.cwd, env: target.env })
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
    `const result = await client.callTool(${code(`{"name":${JSON.stringify(tool)},"arguments":${args}}`)});`,
    'console.log(JSON.stringify(result, null, 2));',
    'await client.close();',
    '',
  ].join('\n');
}

const PYTHON_LITERALS: Record<string, string> = { true: 'True', false: 'False', null: 'None' };

export function asPython({ settings: { target }, tool, args, isSse }: CallToCopy): string {
  const code = (json: string): string =>
    withVariables(
      json,
      (name) => `os.environ["${name}"]`,
      (token) => PYTHON_LITERALS[token] ?? (/^[,:]$/.test(token) ? `${token} ` : token),
    );
  const value = (data: unknown): string => code(JSON.stringify(data));
  const headers = target.transport === 'http' ? value(Object.fromEntries(target.headers)) : '';
  const [imports, transport] =
    target.transport === 'stdio'
      ? [
          'stdio import StdioServerParameters, stdio_client',
          `stdio_client(StdioServerParameters(command=${value(target.command)}, args=${value(target.args)}, cwd=${value(target.cwd)}, env=${value(target.env)}))`,
        ]
      : isSse
        ? ['sse import sse_client', `sse_client(${value(target.url)}, headers=${headers})`]
        : [
            'streamable_http import create_mcp_http_client, streamable_http_client',
            `streamable_http_client(${value(target.url)}, http_client=create_mcp_http_client(headers=${headers}))`,
          ];
  const body = `from mcp import ClientSession
from mcp.client.${imports}


async def main():
    transport = ${transport}
    async with transport as (read, write, *_), ClientSession(read, write) as session:
        await session.initialize()
        result = await session.call_tool(${value(tool)}, ${code(args)})
        print(result.model_dump_json(indent=2, by_alias=True, exclude_none=True))


asyncio.run(main())
`;
  return `import asyncio\n${body.includes('os.environ[') ? 'import os\n' : ''}\n${body}`;
}
