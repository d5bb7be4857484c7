import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from './support/cli.ts';
import { ROOT } from './support/servers.ts';

test('the probe finds each planted fault in a server that it was not written against, and nothing else', async ({
  cli,
  scratch,
}) => {
  const calls = path.join(scratch, 'withdrawn');
  const server = [process.execPath, path.join(ROOT, 'e2e/servers/planted.js'), calls];
  const { code, json } = await cli.run(['probe', '--seed', '1', '--timeout', '5', '--json', '--', ...server]);
  expect(json.findings.map(({ tool, rule }: any) => `${tool} ${rule}`).toSorted()).toEqual([
    'by_title probe/stack-trace',
    'initials probe/crash',
    'mean_rating probe/output-mismatch',
    'newest probe/invalid-accepted',
    'pages probe/hang',
  ]);
  expect(code).toBe(1);
  expect(fs.existsSync(calls)).toBe(false);
});
