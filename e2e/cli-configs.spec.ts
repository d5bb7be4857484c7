import fs from 'node:fs';
import path from 'node:path';
import { expect, test as base, textOf } from './support/cli.ts';
import { plainServer, test as http } from './support/http.ts';
import { everything } from './support/servers.ts';

const test = base.extend<{ write: (name: string, content: string | object) => void }>({
  write: ({ scratch }, use) =>
    use((name, content) => {
      const file = path.join(scratch, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
    }),
});

const [command, ...args] = everything();
const GET_ENV = ['call', 'get-env', '--json'];
const envOf = (result: { json: any }) => JSON.parse(textOf(result));

test("a project's config is read as its host would, and its secrets stay out of the capture", async ({
  cli,
  write,
  scratch,
}) => {
  const env = { WHERE: '${workspaceFolderBasename}', A: '${env:API_TOKEN}', B: '${input:db-key}' };
  write('app/.vscode/mcp.json', { servers: { bad: { args: 7 }, good: { command, args, env } } });
  const words = [...GET_ENV, '--config', 'app/.vscode/mcp.json', '--server', 'good', '--record', 'a.tapline'];
  const variables = { API_TOKEN: 'first-s3cret', DB_KEY: 'second-s3cret' };
  expect(envOf(await cli.run(words, { env: variables }))).toMatchObject({
    WHERE: 'app',
    A: 'first-s3cret',
    B: 'second-s3cret',
  });
  expect(fs.readFileSync(path.join(scratch, 'a.tapline'), 'utf8')).not.toContain('s3cret');
  expect(await cli.run(words)).toMatchObject({ code: 2, stderr: expect.stringContaining('Set API_TOKEN, DB_KEY') });
});

test('a file with one server needs no name', async ({ cli, write }) => {
  write('config.toml', `[mcp_servers.a]\ncommand = '${command}'\nargs = ${JSON.stringify(args)}\nenv_vars = ["ZONE"]`);
  expect(envOf(await cli.run([...GET_ENV, '--config', 'config.toml'], { env: { ZONE: 'eu' } })).ZONE).toBe('eu');
});

test('--dotenv sets variables, and --env wins over it', async ({ cli, write }) => {
  write('.env', '\ufeff# Ours\r\nexport A="x y"\r\nB=file\r\nC="two\r\nlines"\r\n');
  const result = await cli.against(everything(), ['call', 'get-env', '--dotenv', '.env', '--env', 'B=flag']);
  expect(envOf(result)).toMatchObject({ A: 'x y', B: 'flag', C: 'two\nlines' });
});

test("--dotenv fills in a config's variables", async ({ cli, write }) => {
  write('.env', 'ZONE=eu\nDB_KEY=from-the-file');
  write('mcp.json', { command, args, env: { A: '${ZONE:-us}', B: '${input:db-key}' } });
  const result = await cli.run([...GET_ENV, '--config', 'mcp.json', '--dotenv', '.env'], { env: { ZONE: 'shell' } });
  expect(envOf(result)).toMatchObject({ A: 'eu', B: 'from-the-file' });
});

test('what cannot be used is named', async ({ cli, write }) => {
  write('two.json', { mcpServers: { a: { command }, bad: { command, args: 'x' } } });
  write('broken.json', '{\n  "mcpServers": {\n    "a" {}\n}}');
  write('.env', 'A=1');
  write('notes.txt', '# Keys\nhunter2');
  const cases: [string[], string | RegExp][] = [
    [['--config', 'two.json'], /Name a server with --server.* has a, bad/],
    [['--config', 'two.json', '--server', 'c'], 'no server named c'],
    [['--config', 'two.json', '--server', 'bad'], '"args" must be a list'],
    [['--config', 'broken.json'], /broken.json: line 3/],
    [['--config', 'gone.json'], /Could not read .*gone.json/],
    [['--config', '.env'], 'Pass it with --dotenv'],
    [['--config', 'two.json', '--', 'node'], '--config goes with --server'],
    [['--dotenv', 'gone.env', '--', 'node'], /Could not read .*gone.env/],
    [['--dotenv', 'notes.txt', '--', 'node'], /notes.txt: line 2 is not NAME=value/],
    [['--dotenv', '.env', '--url', 'http://127.0.0.1:1/mcp'], '--dotenv'],
  ];
  for (const [words, cause] of cases) {
    const { code, stderr } = await cli.run(['list', ...words]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
  }
});

http("--dotenv fills in the URL and headers of a config's server", async ({ cli, serve, scratch }) => {
  const { url, seen } = await serve(plainServer());
  fs.writeFileSync(path.join(scratch, '.env'), `ADDRESS=${url}\nAPI_TOKEN=from-the-file`);
  fs.writeFileSync(
    path.join(scratch, 'mcp.json'),
    '{"url":"${ADDRESS}","headers":{"Authorization":"Bearer ${API_TOKEN}"}}',
  );
  const { code } = await cli.run(['list', '--config', 'mcp.json', '--dotenv', '.env']);
  expect([code, ...new Set(seen.map(({ headers }) => headers.authorization))]).toEqual([0, 'Bearer from-the-file']);
});
