import { expect, test } from 'vitest';
import type { Status } from '../capture/tables.ts';
import { JsonSpan } from '../json/span.ts';
import { DEFAULT_TIMEOUT_SECONDS, type StdioTarget } from '../servers/settings.ts';
import { compareRuns, comparisonLines } from './run-compare.ts';
import { isSameServer, type Run, type Step } from './run-facts.ts';
import { settingsAsHost } from './run-settings.ts';

const target: StdioTarget = { transport: 'stdio', command: 'x', args: [], cwd: '/a', env: {}, inheritEnv: false };
const run = (facts: Partial<Run>): Run => ({ target, identity: {}, steps: [], stderr: [], ...facts });
const call = (row: number, params: string, status: Status, result = '{}'): Step => ({
  row,
  method: 'tools/call',
  subject: 't',
  status,
  request: () => JsonSpan.of(`{"params":${params}}`),
  reply: () => JsonSpan.of(`{"result":${result}}`),
});
const differing = (host: Partial<Run>, own: Partial<Run>) =>
  compareRuns(run(host), run(own)).facts.filter(({ weight }) => weight !== 'same');

test('order, key order and the envelope of an era are no difference in traffic', () => {
  const host = [call(0, '{"a":1,"b":2}', 'ok', '{"n":1}'), call(1, '{"a":2}', 'ok', '{"n":2}')];
  const own = [
    call(0, '{"a":2,"_meta":{"x":1}}', 'ok', '{"n":2,"resultType":"complete"}'),
    call(1, '{"b":2,"a":1}', 'ok', '{"n":1}'),
  ];
  expect(differing({ steps: host }, { steps: own })).toEqual([]);
});

test('a reply that differs hides no later failure', () => {
  const host = [call(3, '{"a":1}', 'ok', '{"n":9007199254740993}'), call(4, '{"a":2}', 'no reply')];
  const own = [call(7, '{"a":1}', 'ok', '{"n":9007199254740992}'), call(8, '{"a":2}', 'ok')];
  expect(differing({ steps: host }, { steps: own })).toMatchObject([
    { title: 'The reply to tools/call t differs', host: { row: 3 }, own: { row: 7 }, differences: [{ pointer: '/n' }] },
    { title: 'tools/call t gets no reply under the host', host: { row: 4 }, own: { row: 8 } },
  ]);
});

test.each([
  ['/b:/a', '/a:/b', 'cause', 'The order differs'],
  ['/b', '/a:/b', 'cause', 'Tapline found the command in /a.'],
  ['/a:/b:/c', '/a:/b', 'minor', '1 folder more'],
  ['C:\\a', 'C:\\a;C:\\b', 'cause', 'lacks 1 folder,'],
])('PATH %s against %s', (theirs, ours, weight, effect) => {
  expect(differing({ path: theirs, variables: ['PATH'] }, { path: ours, program: '/a/x' })).toMatchObject([
    { title: 'PATH', weight, effect: expect.stringContaining(effect) },
  ]);
});

test('a variable that the host did not pass is named, and left out of a launch as the host', () => {
  const own = { ...target, env: { REGION: 'eu', MODE: 'x' } };
  const host = run({ variables: ['MODE'], askedVersion: '2025-03-26' });
  expect(differing(host, { target: own, variables: ['MODE', 'REGION'] })).toMatchObject([
    { weight: 'cause', effect: expect.stringContaining('does not pass REGION.') },
  ]);
  const known = { name: 'x', target: own, protocol: 'auto', timeoutSeconds: DEFAULT_TIMEOUT_SECONDS } as const;
  expect(settingsAsHost(host, known, false)).toMatchObject({ protocol: '2025-03-26' });
  expect(settingsAsHost(host, known, false).target).toEqual({ ...own, env: { MODE: 'x', PATH: '/usr/bin:/bin' } });
});

test('an input that the host filled in is still the same server', () => {
  const withArg = (arg: string): StdioTarget => ({ ...target, args: [arg] });
  expect(isSameServer(withArg('--db=[masked:db]'), withArg('--db=main'))).toBe(true);
  expect(isSameServer(withArg('--db=test'), withArg('--db=main'))).toBe(false);
});

test('what a server wrote cannot steer a terminal', () => {
  const lines = comparisonLines(compareRuns(run({ failure: { row: 1, text: '\x1b[2J' } }), run({})));
  expect(lines).toContain('  Host     \\u001b[2J');
});
