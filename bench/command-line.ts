/** Tapline's command line, the Inspector's and a bare script, in turns, on the same Node and the same servers. */
import fs from 'node:fs';
import path from 'node:path';
import { CLI, everything, faulty } from '../e2e/support/servers.ts';
import { INSPECTOR_VERSION, inspectorConfig, installInspector } from './inspector.ts';
import { inTurns, isWanted, median, milliseconds, printTable, ratio } from './report.ts';
import { ECHO, floorCommand, LOGS, STRUCTURE, textOf, timeCommand, type ToolCall } from './work.ts';

const RUNS = 9;

const WORK: [name: string, server: string[], call: ToolCall | undefined, expected: string][] = [
  ['List 10 tools', faulty('--tools', '10'), undefined, 'tool_8'],
  ['List 5,000 tools', faulty('--tools', '5000'), undefined, 'tool_4998'],
  ['List server-everything', everything(), undefined, 'get-sum'],
  ['Call a tool', faulty(), ECHO, 'hello'],
  ['100,000 log notifications', faulty(), LOGS, 'sent 100000'],
  ['10 MB text result', faulty(), textOf(10_000_000), 'END'],
  ['10 MB structured result', faulty(), STRUCTURE, 'row 166665'],
];

export async function benchCommandLine(scratch: string): Promise<void> {
  const { node, script, nodeVersion } = installInspector();
  const capture = path.join(scratch, 'run.tapline');
  const rows: string[][] = [];
  for (const [name, server, call, expected] of WORK.filter(([one]) => isWanted(one))) {
    const pairs = Object.entries(call?.values ?? {}).map((pair) => pair.join('='));
    const method = call ? ['tools/call', '--tool-name', call.tool, '--tool-arg', ...pairs] : ['tools/list'];
    const commands = [
      [node, CLI, ...(call ? ['call', call.tool, ...pairs] : ['list']), '--json', '--record', capture, '--', ...server],
      [node, script, '--cli', '--config', inspectorConfig(scratch, server), '--server', 'bench', '--method', ...method],
      floorCommand(node, server, call),
    ];
    const samples = await inTurns(
      RUNS,
      commands.map((command) => () => {
        fs.rmSync(capture, { force: true });
        return timeCommand(command, expected, { HOME: scratch }).took;
      }),
    );
    const [tapline, inspector, floor] = samples.map(median) as [number, number, number];
    rows.push([
      name,
      milliseconds(tapline),
      milliseconds(inspector),
      ratio(inspector, tapline),
      milliseconds(floor),
      ratio(inspector, floor),
    ]);
  }
  printTable(
    [
      `Command line, Node ${nodeVersion}`,
      'Tapline',
      `Inspector ${INSPECTOR_VERSION}`,
      'Ratio',
      'Floor',
      'Ratio of the floor',
    ],
    rows,
  );
}
