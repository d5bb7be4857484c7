import { expect, test } from 'vitest';
import { read, serversIn } from '../../e2e/support/configs.ts';

const WORDS = ['${REGION}', '${UNSET:-us}', '$REGION', '${env:REGION}', '${workspaceFolder}', '~/a'];
const PLAIN = ['eu', 'us', '$REGION', '${env:REGION}', '[masked:workspaceFolder]', '~/a'];
const EDITOR = [...WORDS.slice(0, 3), 'eu', '/project', '/home/me/a'];

test.each([
  ['Claude Desktop', 'C:\\Users\\me\\AppData\\Roaming\\Claude\\claude_desktop_config.json', 'mcpServers', WORDS],
  ['Claude Code', '/project/.mcp.json', 'mcpServers', PLAIN],
  ['Cursor', '/project/.cursor/mcp.json', 'mcpServers', EDITOR],
  ['VS Code', '/project/.vscode/mcp.json', 'servers', EDITOR],
  ['VS Code', undefined, 'servers', EDITOR],
  ['Windsurf', '/home/me/.codeium/windsurf/mcp_config.json', 'mcpServers', EDITOR],
  ['Gemini CLI', '/home/me/.gemini/settings.json', 'mcpServers', PLAIN.with(2, 'eu')],
  ['Zed', '/home/me/.config/zed/settings.json', 'context_servers', WORDS],
  ['Inspector', '/home/me/.mcp-inspector/mcp.json', 'mcpServers', WORDS],
  ['MCP config', '/project/other.json', 'mcpServers', EDITOR.with(0, 'eu').with(1, 'us')],
])('%s, at %s, expands its own variables and no others', (host, file, key, args) => {
  const config = { [key]: { a: { command: 'run', args: WORDS } } };
  expect([read(config, file).host, serversIn(config, file)]).toMatchObject([
    host,
    [{ name: 'a', command: 'run', args }],
  ]);
});

test('a secret or an unset variable becomes a placeholder', () => {
  const env = { A: '${API_TOKEN}', B: '${UNSET}', C: '${constructor}', D: '${file:/home/me/key}' };
  const [server] = serversIn({ command: 'run', cwd: '${WHERE}/src', env });
  expect(server.env).toEqual({
    A: '[masked:API_TOKEN]',
    B: '[masked:UNSET]',
    C: '[masked:constructor]',
    D: '[masked:key]',
  });
  expect([server.cwd, server.secrets]).toEqual(['[masked:WHERE]/src', { API_TOKEN: 's3cret-value', key: 'from-file' }]);
});

test("Claude Code's servers for this project come first, each in its own folder", () => {
  const at = (command: string) => ({ mcpServers: { a: { command, args: ['${CLAUDE_PROJECT_DIR}'], timeout: 5000 } } });
  const config = { ...at('user'), projects: { '/other': at('other'), '/project': at('own') } };
  expect(serversIn(config, '/home/me/.claude.json')).toMatchObject([
    { name: 'a', command: 'own', args: ['/project'], timeoutSeconds: 5, inheritEnv: true },
    { name: 'a-2', command: 'user' },
    { name: 'a-3', command: 'other', cwd: '/other' },
  ]);
});

test("VS Code's comments, inputs and envFile are read", () => {
  const [server] = serversIn(`// Ours
    {"inputs": [{"id": "zone", "default": "a"}, {"id": "key", "password": true, "default": "x"}],
     "servers": {"a": {"command": "run", "args": ["\${input:zone}", "\${input:key}", 9007199254740993, 1.0],
       "cwd": "src", "envFile": "\${workspaceFolder}/.env", "env": {"B": "own", "C": null},},},}`);
  expect(server).toMatchObject({ args: ['a', '[masked:key]', '9007199254740993', '1.0'], cwd: '/project/src' });
  expect(server.env).toEqual({ A: 'file', B: 'own' });
});

test("Codex's forwarded variables and headers are read", () => {
  const toml = `model = "x"
    [mcp_servers.a]
    command = "run"
    args = ["\${REGION}"]
    env_vars = ["REGION"]
    env = { PORT = 80 }
    tool_timeout_sec = 7
    [mcp_servers.b]
    url = "https://example.com/mcp"
    bearer_token_env_var = "API_TOKEN"
    http_headers = { X-A = "1" }
    env_http_headers = { X-Region = "REGION" }`;
  const [a, b] = serversIn(toml);
  expect(a).toMatchObject({ args: ['${REGION}'], env: { REGION: 'eu', PORT: '80' }, timeoutSeconds: 7 });
  expect(Object.fromEntries(b.headers)).toEqual({
    'X-A': '1',
    'X-Region': 'eu',
    Authorization: 'Bearer [masked:API_TOKEN]',
  });
});

test.each<[object, object]>([
  [{ serverUrl: '${BASE}/mcp' }, { url: 'https://example.com/mcp' }],
  [{ httpUrl: 'https://example.com/new', url: 'https://example.com/old' }, { url: 'https://example.com/new' }],
  [
    { url: 'https://example.com', auth: { CLIENT_ID: 'me', scopes: ['a', 'b'] } },
    { oauth: { clientId: 'me', scope: 'a b' } },
  ],
  [{ command: { path: 'run', args: ['x'] } }, { command: 'run', args: ['x'] }],
  [
    { command: 'run', url: null, args: null, env: null },
    { command: 'run', args: [] },
  ],
  [{ command: 'run', url: '' }, { command: 'run' }],
  [
    { command: 'run', protocolEra: 'modern', roots: [{ uri: 'file:///a' }] },
    { protocol: '2026-07-28', client: { roots: ['file:///a'] } },
  ],
])('reads the entry %j', (a, expected) => {
  expect(serversIn({ mcpServers: { a } })).toMatchObject([expected]);
});

test.each<[unknown, string]>([
  [7, 'must be an object'],
  [{}, 'neither "command" nor "url"'],
  [{ command: 'run', args: 'a b' }, '"args" must be a list'],
  [{ command: 'run', env: { A: {} } }, 'env.A must be text'],
  [{ command: 'run', envFile: 'gone' }, 'Could not read /project/gone'],
  [{ type: 'ws', url: 'wss://example.com' }, 'WebSocket'],
  [{ url: '${UNSET}/mcp' }, 'UNSET, which is not set'],
  [{ url: 'http://localhost:${PORT}/mcp' }, 'PORT, which is not set'],
  [{ settings: {} }, 'extension'],
])('the bad entry %j loses no other', (bad, problem) => {
  expect(serversIn({ mcpServers: { bad, good: { command: 'run' } } })).toMatchObject([
    { name: 'bad', problem: expect.stringContaining(problem) },
    { name: 'good', command: 'run' },
  ]);
});

test.each([
  ['{\n  "mcpServers": {\n    "a": {} "b": {}\n}}', 'line 3, column 13: comma expected.'],
  ['```json\n{\n  "a": hunter2\n}\n```', 'line 3,'],
  ['[mcp_servers.a]\ncommand = "run"\ntoken = hunter2', 'line 3,'],
])('broken text names its line, and does not quote it: %j', (text, message) => {
  expect(() => read(text)).toThrow(message);
  expect(() => read(text)).not.toThrow('hunter2');
});

const ENTRY = '{"command": "npx", "args": ["-y", "notes"], "env": {"A": "1"}}';
test.each([
  ENTRY,
  `"notes": ${ENTRY},`,
  `\ufeff{"notes": ${ENTRY}}`,
  `"mcpServers": {"notes": ${ENTRY}}`,
  `{"mcp": {"servers": {"notes": ${ENTRY}}}}`,
  `\`\`\`json\r\n{"mcpServers": {"notes": ${ENTRY}}}\r\n\`\`\``,
  '$ claude mcp add -s user notes -e A=1 \\\n  -- npx -y notes',
  'claude mcp add --scope=user --transport=stdio --env=A=1 notes -- npx -y notes',
  `claude mcp add-json notes '${ENTRY}'`,
])('reads the snippet %j', (text) => {
  expect(serversIn(text)).toMatchObject([{ name: 'notes', command: 'npx', args: ['-y', 'notes'], env: { A: '1' } }]);
});

test('a .env file gives variables, and an empty file gives nothing', () => {
  expect(read('# Keys\nexport A="x y"\r\nB=2 # two\n')).toMatchObject({ entries: [], variables: { A: 'x y', B: '2' } });
  expect(['', '// None yet', '{}', '[]'].flatMap((text) => serversIn(text))).toEqual([]);
});

test("a registry's server.json gives an entry for each way to run it", () => {
  const environmentVariables = [
    { name: 'LICENCE', isRequired: true, isSecret: true },
    { name: 'LEVEL', default: 'info' },
    { name: 'OPTIONAL' },
  ];
  const packageArguments = [
    { type: 'named', name: '--port', value: '{port}{constructor}', variables: { port: { default: 80 } } },
    { type: 'positional', valueHint: 'folder', isRequired: true },
  ];
  const [npm, ...others] = serversIn({
    name: 'com.example/notes',
    packages: [
      { registryType: 'npm', identifier: 'notes', version: '1.0.0', environmentVariables, packageArguments },
      { registry_name: 'pypi', name: 'notes' },
      { registryType: 'oci', identifier: 'me/notes', version: '1', environmentVariables },
      { registryType: 'mcpb', identifier: 'notes' },
    ],
    remotes: [
      {
        type: 'sse',
        url: 'https://{tenant}.example.com/sse',
        variables: { tenant: { default: 'a' } },
        headers: [{ name: 'X-Key', isRequired: true }],
      },
    ],
  });
  expect(npm).toMatchObject({
    name: 'notes',
    args: ['-y', 'notes@1.0.0', '--port', '80{constructor}', '[masked:folder]'],
  });
  expect([npm.env, npm.secrets]).toEqual([
    { LICENCE: '[masked:LICENCE]', LEVEL: 'info' },
    { LICENCE: 'l1cence-value' },
  ]);
  expect(others).toMatchObject([
    { name: 'notes-pypi', command: 'uvx', args: ['notes'] },
    { command: 'docker', args: ['run', '-i', '--rm', '-e', 'LICENCE', '-e', 'LEVEL', 'me/notes:1'] },
    { problem: expect.stringContaining('no launcher') },
    { name: 'notes-sse', url: 'https://a.example.com/sse', headers: [['X-Key', '[masked:X-Key]']] },
  ]);
});
