import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { mergeTests } from '@playwright/test';
import { everythingServer, test as httpTest } from '../e2e/support/http.ts';
import { expect, test as mockTest } from '../e2e/support/mock.ts';
import { CLI, everything, modern } from '../e2e/support/servers.ts';
import { python } from './sdks.ts';

type Call = [tool: string, args: object];

const test = mergeTests(mockTest, httpTest);

const CALLS: Call[] = [
  ['get-sum', { a: 2, b: 3 }],
  ['echo', { message: 'Zoë' }],
  ['trigger-long-running-operation', { duration: 0.2, steps: 2 }],
];

const tapline = (...args: string[]): string[] => [process.execPath, CLI, ...args];

/** What LangChain's adapter gets from a URL or a command. */
async function seenAt(server: string | string[], home: string, calls: Call[] = CALLS): Promise<unknown> {
  const connection =
    typeof server === 'string'
      ? { transport: 'streamable_http', url: server }
      : { transport: 'stdio', command: server[0], args: server.slice(1), env: { TAPLINE_HOME: home } };
  const [program = '', ...args] = python('langchain', 'host.py');
  const { stdout } = await promisify(execFile)(program, [...args, JSON.stringify(connection), JSON.stringify(calls)]);
  return JSON.parse(stdout);
}

test('LangChain on stdio: through the tap, and against a mock of that', async ({ home, listen }) => {
  const direct = await seenAt(everything(), home);
  expect(direct).toMatchObject({ alone: ['The sum of 2 and 3 is 5.'], progress: [1, 2] });
  expect(await seenAt(tapline('tap', '--', ...everything()), home)).toEqual(direct);

  // Each of the three sessions launched a tap of its own.
  const folder = path.join(home, 'captures');
  const files = fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.tapline'))
    .map((name) => path.join(folder, name));
  expect(files).toHaveLength(3);
  const file = files.find((one) => fs.readFileSync(one, 'utf8').includes('Zoë'))!;
  expect(await seenAt(tapline('mock', file), home)).toEqual(direct);
  expect(await seenAt((await listen('mock', file)).url, home)).toEqual(direct);
});

test('LangChain on HTTP: through the tap, and against a mock of that', async ({ home, listen, scratch, serve }) => {
  const { url } = await serve(everythingServer());
  const direct = await seenAt(url, home);
  expect(direct).toMatchObject({ alone: ['The sum of 2 and 3 is 5.'], progress: [1, 2] });
  const file = path.join(scratch, 'tapped.tapline');
  expect(await seenAt((await listen('tap', '--record', file, '--url', url)).url, home)).toEqual(direct);
  expect(await seenAt((await listen('mock', file)).url, home)).toEqual(direct);
  expect(await seenAt(tapline('mock', file), home)).toEqual(direct);
});

test('LangChain against a mock of a capture of 2026-07-28', async ({ cli, home, listen }) => {
  const { file } = await cli.against(modern('--modern-only'), ['call', 'add', 'a=2', 'b=3']);
  for (const mock of [tapline('mock', file), (await listen('mock', file)).url])
    expect(await seenAt(mock, home, [['add', { b: 3, a: 2 }]])).toMatchObject({
      schemas: { add: { required: ['a', 'b'] } },
      alone: ['The sum is 5'],
      together: ['The sum is 5'],
    });
});
