import fc from 'fast-check';
import { expect, test } from 'vitest';
import { read } from '../../e2e/support/configs.ts';
import { CRASH, mutationsOf } from '../../e2e/support/mutations.ts';
import { rounds } from '../../e2e/support/seed.ts';
import { parseSavedCalls, withSavedCall } from '../servers/saved-calls.ts';
import { editDiff, withTap, withTapUndone } from './tap-edit.ts';

const local = {
  command: 'node',
  args: ['a.js', '${REGION}', 1],
  env: { API_TOKEN: '${env:API_TOKEN}', B: '${input:b}' },
  cwd: '.',
};
const remote = {
  url: '${BASE}/mcp',
  headers: { 'X-Key': '${LICENCE}' },
  oauth: { clientId: 'c', scopes: ['a'], callbackPort: 1 },
};
const input = { name: 'KEY', isRequired: true, value: '{v}', variables: { v: { default: 'd' } } };

const CONFIGS = {
  '/project/.mcp.json': JSON.stringify({ mcpServers: { local, remote } }, undefined, 2),
  '/project/.vscode/mcp.json': JSON.stringify({
    inputs: [{ id: 'b', default: 'x' }],
    servers: { local: { ...local, envFile: '.env' }, remote },
  }),
  '/home/me/.claude.json': JSON.stringify({
    projects: { '/project': { mcpServers: { local: { ...local, timeout: 5, roots: ['/'] } } } },
  }),
  '/home/me/.config/zed/settings.json': JSON.stringify({
    context_servers: { a: { command: { path: 'x', args: ['y'], env: {} } } },
  }),
  '/project/server.json': JSON.stringify({
    name: 'io.example/shop',
    packages: [
      {
        registryType: 'npm',
        identifier: 'shop',
        transport: { type: 'stdio' },
        environmentVariables: [input],
        packageArguments: [{ type: 'named', ...input }],
      },
    ],
    remotes: [{ type: 'sse', url: 'https://example.com/{v}', headers: [input], variables: input.variables }],
  }),
  '/home/me/.codex/config.toml':
    '[mcp_servers.a]\ncommand = "x"\nargs = [\n  "y",\n  1,\n]\nenv_vars = ["REGION"]\ntool_timeout_sec = 5\n[mcp_servers.a.env]\nB = "c"\n[mcp_servers.b]\nurl = "https://example.com"\nenv_http_headers = { X = "REGION" }\n',
  '/project/add.txt': 'claude mcp add -s user -e A=b --header "X: y" shop -- node "a b.js" $REGION',
};
const launch = {
  command: '/opt/tapline',
  args: ['/opt/cli.cjs', 'tap', '--name', 'a'],
  env: { TAPLINE_HOME: '/data' },
};
const timeout = rounds(60_000);

/** Undefined when it was refused, which must be in our own words. */
function unlessRefused<T>(step: () => T) {
  try {
    return step();
  } catch (error) {
    if (CRASH.test(String(error))) throw error;
    return undefined;
  }
}

test.each(Object.entries(CONFIGS))(
  '%s, damaged, is read, tapped and untapped, or refused in words',
  { timeout },
  (file, valid) => {
    fc.assert(
      fc.property(mutationsOf(valid), (text) => {
        const config = unlessRefused(() => read(text, file));
        expect(CRASH.exec(JSON.stringify(config?.entries ?? []))?.[0]).toBeUndefined();
        for (const entry of config?.entries ?? []) {
          const written = config!.written?.get(entry.name);
          if (!written || !('settings' in entry) || entry.settings.target.transport !== 'stdio') continue;
          unlessRefused(() => {
            const tapped = withTap({ ...written, text }, launch);
            const after = read(tapped, file).written?.get(entry.name);
            if (!after) return;
            editDiff({ ...written, text }, { ...after, text: tapped });
            withTapUndone({ ...after, text: tapped }, written.entry);
          });
        }
      }),
      { numRuns: rounds(60) },
    );
  },
);

test('a damaged file of saved calls is refused in words, or takes a call and keeps the others', { timeout }, () => {
  const valid = JSON.stringify(
    { version: 1, calls: ['a', 'b'].map((name) => ({ name, tool: 't', arguments: { n: 1 } })) },
    undefined,
    2,
  );
  const call = { tool: 't', arguments: '{"id":9007199254740993}' };
  fc.assert(
    fc.property(mutationsOf(valid), (text) => {
      const before = unlessRefused(() => parseSavedCalls(text));
      const edited = before && unlessRefused(() => withSavedCall(text, 'new', call));
      if (!edited) return;
      expect(parseSavedCalls(edited).calls.map(({ name }) => name)).toEqual([
        ...before.calls.map(({ name }) => name),
        'new',
      ]);
      expect(parseSavedCalls(withSavedCall(edited, 'new', undefined))).toEqual(before);
    }),
    { numRuns: rounds(150) },
  );
});

test.each([
  [{ mcpServers: { a: { command: [{ toString: 1 }] } } }, '"command" must be text.'],
  [{ mcpServers: { a: { url: 'https://example.com', oauth: { scopes: [{}] } } } }, '"scopes" must be text.'],
  [{ name: 'a', packages: [{ registryType: 'npm' }] }, '"identifier" must be text.'],
  [{ name: 'a', remotes: [{ url: 'https://example.com' }, { type: { toString: 1 } }] }, 'The URL must be text.'],
])('%j names the value that is no text', (config, problem) => {
  expect(read(config).entries.at(-1)!.problem).toBe(problem);
});
