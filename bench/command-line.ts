/** Tapline's command line and the Inspector's, in turns, on the same Node and the same servers. */
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CLI, everything, faulty } from '../e2e/support/servers.ts';
import { INSPECTOR_VERSION, installInspector } from './inspector.ts';
import { median, milliseconds, printTable } from './report.ts';

interface Work {
  name: string;
  server: string[];
  call?: string[];
  /** Proof, in the output, that the work was done. */
  expected: string;
}

const RUNS = 7;

const WORK: Work[] = [
  { name: 'List 10 tools', server: faulty('--tools', '10'), expected: 'tool_8' },
  { name: 'List 5,000 tools', server: faulty('--tools', '5000'), expected: 'tool_4998' },
  { name: 'List server-everything', server: everything(), expected: 'get-sum' },
  { name: 'Call a tool', server: faulty(), call: ['echo', 'text=hello'], expected: 'hello' },
  { name: '100,000 log notifications', server: faulty(), call: ['flood', 'count=100000'], expected: 'sent 100000' },
  { name: '10 MB text result', server: faulty(), call: ['large', 'bytes=10000000'], expected: 'END' },
  {
    name: '10 MB structured result',
    server: faulty(),
    call: ['large', 'bytes=10000000', 'structured=true'],
    expected: 'row 166665',
  },
];

export function benchCommandLine(scratch: string): void {
  const { node, script, nodeVersion } = installInspector();
  const capture = path.join(scratch, 'run.tapline');
  const config = path.join(scratch, 'inspector.json');
  const time = (args: string[], expected: string): number => {
    fs.rmSync(capture, { force: true });
    const began = performance.now();
    const { stdout, stderr } = spawnSync(node, args, {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      env: { ...process.env, HOME: scratch },
    });
    const took = performance.now() - began;
    if (!stdout.includes(expected))
      throw new Error(`${args.join(' ')} did not print ${expected}:\n${stderr.slice(0, 2000)}`);
    return took;
  };

  const rows = WORK.map(({ name, server, call, expected }) => {
    fs.writeFileSync(config, JSON.stringify({ mcpServers: { bench: { command: server[0], args: server.slice(1) } } }));
    const ours = [CLI, ...(call ? ['call', ...call] : ['list']), '--json', '--record', capture, '--', ...server];
    const method = call ? ['tools/call', '--tool-name', call[0]!, '--tool-arg', ...call.slice(1)] : ['tools/list'];
    const theirs = [script, '--cli', '--config', config, '--server', 'bench', '--method', ...method];
    const pairs = Array.from({ length: RUNS }, () => [time(ours, expected), time(theirs, expected)] as const);
    const [tapline, inspector] = [median(pairs.map((pair) => pair[0])), median(pairs.map((pair) => pair[1]))];
    return [name, milliseconds(tapline), milliseconds(inspector), `${(inspector / tapline).toFixed(1)}x`];
  });
  printTable([`Command line, Node ${nodeVersion}`, 'Tapline', `Inspector ${INSPECTOR_VERSION}`, 'Ratio'], rows);

  const timed = (command: string, expected: string): number =>
    time([CLI, command, '--json', '--record', capture, '--', ...faulty('--tools', '1000')], expected);
  const pairs = Array.from({ length: RUNS }, () => [timed('check', '"findings"'), timed('list', 'tool_998')] as const);
  const [check, list] = [median(pairs.map((pair) => pair[0])), median(pairs.map((pair) => pair[1]))];
  printTable(
    ['1,000 tools', 'check', 'list', 'Ratio'],
    [['All 13 targets', milliseconds(check), milliseconds(list), `${(check / list).toFixed(1)}x`]],
  );
}
