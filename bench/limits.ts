/** Each stated limit, passed on the command line with the heap capped. */
import fs from 'node:fs';
import path from 'node:path';
import { CLI, faulty } from '../e2e/support/servers.ts';
import { isWanted, megabytes, milliseconds, printTable } from './report.ts';
import { timeCommand } from './work.ts';

const HEAP_MB = 256;
const REPORT_PEAK = `process.on('exit', () => require('node:fs').writeSync(2, 'peak ' + process.resourceUsage().maxRSS));`;

export function benchLimits(scratch: string): void {
  const [probe, document, capture] = ['peak.cjs', 'huge.har', 'limit.tapline'].map((name) =>
    path.join(scratch, name),
  ) as [string, string, string];
  fs.writeFileSync(probe, REPORT_PEAK);
  fs.writeFileSync(document, '{\n"log": {\n"entries": [\n');
  fs.truncateSync(document, 300_000_000);
  const against = (server: string[], ...args: string[]): string[] => [...args, '--record', capture, '--', ...server];
  const cases: [name: string, args: string[], expected: string][] = [
    ['A frame of 300 MB', against(faulty(), 'call', 'large', 'bytes=300000000'), 'over 256 MB'],
    ['Nesting past 1,000 levels', against(faulty(), 'call', 'deep', 'levels=5000000'), '1,000 levels'],
    ['A list with no last page', against(faulty('--cursor', 'endless'), 'list'), '10,000 pages'],
    ['An import of 300 MB', ['show', document], '200 MB'],
    ['A capture past 4 GB', against(faulty(), 'call', 'flood', 'count=4300', 'length=1000000'), 'limit of 4'],
  ];
  const rows = cases
    .filter(([name]) => isWanted(name))
    .map(([name, args, expected]) => {
      const { took, stderr } = timeCommand(
        [process.execPath, `--max-old-space-size=${HEAP_MB}`, '--require', probe, CLI, ...args],
        expected,
      );
      fs.rmSync(capture, { force: true });
      const said = stderr
        .split('\n')
        .find((line) => line.includes(expected))!
        .replace('tapline: ', '')
        .replaceAll(scratch, '…');
      return [name, milliseconds(took), megabytes(1024 * Number(/peak (\d+)/.exec(stderr)![1])), said];
    });
  printTable([`Limit, with a heap of ${HEAP_MB} MB`, 'Whole command', 'Peak memory', 'What it says'], rows);
}
