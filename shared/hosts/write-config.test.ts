import { expect, test } from 'vitest';
import { serversIn } from '../../e2e/support/configs.ts';
import { httpTarget, type Target } from '../servers/settings.ts';
import { HOST_IDS, HOSTS } from './hosts.ts';
import { type ExportFormat, writeConfig } from './write-config.ts';

const stdio = {
  transport: 'stdio' as const,
  command: 'node',
  args: ['/a b/server.js', `it's "quoted" \\ é`],
  cwd: '/project',
  env: { LEVEL: 'info', API_TOKEN: '[masked:API_TOKEN]' },
  inheritEnv: false,
};
const http = httpTarget('https://example.com/mcp?a=1&b=2');
http.headers.push(['X-A', 'b: c'], ['Authorization', 'Bearer [masked:API_TOKEN]']);

const write = (target: Target, format: ExportFormat, { name = 'my notes', isSse = false } = {}) =>
  writeConfig({ name, target, protocol: 'auto', timeoutSeconds: 60 }, format, isSse);
const back = (target: Target, format: ExportFormat) =>
  serversIn(write(target, format).text, format === 'claude-mcp-add' ? undefined : HOSTS[format].files[0]);

const FORMATS: ExportFormat[] = [...HOST_IDS, 'claude-mcp-add'];
const BY_HAND = new Set(['claude-desktop', 'zed', 'inspector']);
const secretFor = (format: string) => (BY_HAND.has(format) ? '${API_TOKEN}' : '[masked:API_TOKEN]');

test.each(FORMATS)('a command written for %s is read back the same', (format) => {
  expect(back(stdio, format)).toMatchObject([
    { name: 'my-notes', command: 'node', args: stdio.args, env: { LEVEL: 'info', API_TOKEN: secretFor(format) } },
  ]);
  const { text, notes } = write(stdio, format);
  expect(text).not.toContain('masked');
  expect(notes.at(-1)).toContain(BY_HAND.has(format) ? 'does not expand variables' : 'Set API_TOKEN');
});

test.each(FORMATS.filter((format) => format !== 'claude-desktop'))(
  'a URL written for %s is read back the same',
  (format) => {
    expect(back(http, format)).toMatchObject([
      { url: http.url, headers: [http.headers[0], ['Authorization', `Bearer ${secretFor(format)}`]] },
    ]);
  },
);

test.each<[ExportFormat, string]>([
  ['claude-code', '"Bearer ${API_TOKEN}"'],
  ['gemini-cli', '"type": "http"'],
  ['cursor', '"Bearer ${env:API_TOKEN}"'],
  ['vscode', '"servers"'],
  ['windsurf', '"serverUrl"'],
  ['codex', 'bearer_token_env_var = "API_TOKEN"'],
  ['zed', '"context_servers"'],
  ['claude-mcp-add', `--header 'Authorization: Bearer '"$API_TOKEN"`],
])('%s gets its own spelling: %s', (format, part) => {
  expect(write(http, format).text).toContain(part);
});

test('what a host cannot express is said', () => {
  expect(() => write(http, 'claude-desktop')).toThrow('takes only commands');
  expect(write(stdio, 'cursor').notes[0]).toContain('no setting for the working folder');
  expect(write(http, 'codex', { isSse: true }).notes[0]).toContain('HTTP+SSE');
});

test('the notes for Codex name the variable that it forwards, and what it cannot', () => {
  const target = { ...stdio, args: ['[masked:key]'], env: { db_pass: '[masked:other]' } };
  expect(write(target, 'codex').notes).toEqual([
    'Set db_pass where Codex runs.',
    expect.stringContaining('replace each'),
  ]);
});

test('a name is made fit for any host', () => {
  expect(['メモ', '-x (old)'].map((name) => write(http, 'claude-mcp-add', { name }).text.split(' ')[5])).toEqual([
    'server',
    'x-old',
  ]);
});
