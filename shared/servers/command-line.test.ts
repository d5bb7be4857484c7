import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinCommandLine, splitCommandLine } from './command-line.ts';
import { suggestName } from './settings.ts';

const split = (line: string, windows = false) =>
  splitCommandLine(line, { windows, home: '/home/u', variables: { DIR: '/a b' } });
const words = (line: string, windows = false) => [split(line, windows).command, ...split(line, windows).args];

test.each([
  [String.raw`node "a b" '' x\&y '{"k":1}'`, ['node', 'a b', '', 'x&y', '{"k":1}']],
  ['$ npx -y \\\n  pkg # the server', ['npx', '-y', 'pkg']],
  [
    `run ~/x "~/y" a~ $DIR/z "\${DIR}" '$DIR' "\\$DIR"`,
    ['run', '/home/u/x', '~/y', 'a~', '/a b/z', '/a b', '$DIR', '$DIR'],
  ],
  ['run a=b#c', ['run', 'a=b#c']],
])('splits %j as a shell does', (line, expected) => {
  expect(words(line)).toEqual(expected);
});

test('on Windows a backslash is part of a path', () => {
  const line = String.raw`"C:\My Tools\echo-args.cmd" "a b" "" "x&y" "{\"k\":1}" C:\data\ %DIR%`;
  expect(words(line, true)).toEqual([
    String.raw`C:\My Tools\echo-args.cmd`,
    'a b',
    '',
    'x&y',
    '{"k":1}',
    'C:\\data\\',
    '/a b',
  ]);
});

test('leading cd and assignments become the folder and the variables', () => {
  expect(split('cd ~/app && A="1 2" B=~/c uv run')).toEqual({
    cwd: '/home/u/app',
    env: { A: '1 2', B: '/home/u/c' },
    command: 'uv',
    args: ['run'],
  });
});

test.each([
  ['a | b', '| needs a shell'],
  ['a; b', '; needs a shell'],
  ['a "$(b)"', '$( needs a shell'],
  ['a 2> log', '> needs a shell'],
  ['a "b', 'The " at position 3 is never closed'],
  ['a $NOPE', '$NOPE is not set'],
  ['A=1', 'Type the command'],
  ['a\nb', 'more than one command'],
  ['{"command":"node"}', "a host's JSON config"],
])('refuses %j by its cause', (line, message) => {
  expect(() => split(line)).toThrow(message);
});

test.each([false, true])('joining and splitting changes nothing (Windows: %s)', (windows) => {
  const word = fc.string({ unit: fc.constantFrom(...'a =\'"\\$%&|#~`^\n(é', '%DIR%') });
  fc.assert(
    fc.property(word, fc.array(word), (command, args) => {
      expect(words(joinCommandLine([`x${command}`, ...args], windows), windows)).toEqual([`x${command}`, ...args]);
    }),
  );
});

test.each([
  ['npx -y @modelcontextprotocol/server-everything@latest', 'server-everything'],
  ['python server.py', 'payments'],
  ['node /srv/weather/dist/index.js', 'weather'],
  ['uvx mcp-server-git --repository .', 'mcp-server-git'],
])('names %j %s', (line, name) => {
  expect(suggestName({ ...split(line), transport: 'stdio', cwd: '/home/u/payments', inheritEnv: false })).toBe(name);
});
