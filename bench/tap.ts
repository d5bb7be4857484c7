/** A round trip to the same server, in turns: direct, through a bare Node relay, and through the tap. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import readline from 'node:readline';
import { text } from 'node:stream/consumers';
import { CLI } from '../e2e/support/servers.ts';
import { median, milliseconds, printTable } from './report.ts';

type Trip = (frame: string) => Promise<string>;
type Start = (args: string[]) => ChildProcessWithoutNullStreams;

const ANSWER = `const answer = (frame) => {
  const { id, params } = JSON.parse(frame);
  return JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: params.arguments.text }] } });
};`;
const LISTEN = `.listen(0, '127.0.0.1', function () { console.error('http://127.0.0.1:' + this.address().port + '/mcp'); });`;

const STDIO_SERVER = `${ANSWER}
readline.createInterface({ input: process.stdin }).on('line', (line) => process.stdout.write(answer(line) + '\\n'));`;
const STDIO_RELAY = `const server = child_process.spawn(process.execPath, ['-e', process.argv[1]]);
process.stdin.pipe(server.stdin); server.stdout.pipe(process.stdout); server.stderr.pipe(process.stderr);`;
const HTTP_SERVER = `${ANSWER}
http.createServer(async (request, response) => {
  let body = '';
  for await (const chunk of request) body += chunk;
  response.setHeader('content-type', 'application/json').end(answer(body));
})${LISTEN}`;
const HTTP_RELAY = `const { port } = new URL(process.argv[1]);
http.createServer((request, response) => {
  const options = { host: '127.0.0.1', port, path: request.url, method: request.method, headers: request.headers };
  request.pipe(http.request(options, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))));
})${LISTEN}`;

const TURNS = 10;
const callOf = (id: number): string =>
  JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'echo', arguments: { text: 'hello' } } });

function stdioTrip({ stdin, stdout }: ChildProcessWithoutNullStreams): Trip {
  const lines = readline.createInterface({ input: stdout });
  return (frame) => new Promise((resolve) => lines.once('line', resolve) && stdin.write(`${frame}\n`));
}

function httpTrip(url: string): Trip {
  const options = { method: 'POST', headers: { 'content-type': 'application/json' } };
  return async (frame) => text((await once(http.request(url, options).end(frame), 'response'))[0]);
}

const addressOf = async ({ stderr }: ChildProcessWithoutNullStreams): Promise<string> =>
  /http:\S+/.exec(String((await once(stderr, 'data'))[0]))![0];

/** The times of each way, after a first turn that warms it up. */
async function timeInTurns(ways: Trip[], trips: number): Promise<number[][]> {
  const times = ways.map((): number[] => []);
  let id = 0;
  for (let turn = 0; turn <= TURNS; turn++) {
    for (const [index, trip] of ways.entries()) {
      for (let count = 0; count < trips / TURNS; count++) {
        const frame = callOf(id++);
        const began = performance.now();
        const reply = await trip(frame);
        if (turn > 0) times[index]!.push(performance.now() - began);
        if (!reply.includes('hello')) throw new Error(`The reply is wrong: ${reply}`);
      }
    }
  }
  return times;
}

async function timeStartUps(launches: string[][], start: Start, runs: number): Promise<number[]> {
  const times = launches.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, args] of launches.entries()) {
      const began = performance.now();
      const child = start(args);
      await stdioTrip(child)(callOf(0));
      times[index]!.push(performance.now() - began);
      child.stdin.end();
      await once(child, 'exit');
    }
  }
  return times.map(median);
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
const microseconds = (ms: number): string => `${Math.round(ms * 1000)} µs`;
const rowOf = (name: string, times: number[], format: (ms: number) => string): string[] => [
  name,
  ...times.map(format),
  `${(times[2]! / times[1]!).toFixed(2)}x`,
];

export async function benchTap(scratch: string, trips: number = 10_000): Promise<void> {
  const children: ChildProcessWithoutNullStreams[] = [];
  const start: Start = (args) => {
    children.push(spawn(process.execPath, args, { env: { ...process.env, TAPLINE_HOME: path.join(scratch, 'tap') } }));
    return children.at(-1)!;
  };
  try {
    const launches = [
      ['-e', STDIO_SERVER],
      ['-e', STDIO_RELAY, STDIO_SERVER],
      [CLI, 'tap', '--', process.execPath, '-e', STDIO_SERVER],
    ];
    const startUps = await timeStartUps(launches, start, Math.min(7, trips / TURNS));
    const overStdio = await timeInTurns(
      launches.map((args) => stdioTrip(start(args))),
      trips,
    );
    const server = await addressOf(start(['-e', HTTP_SERVER]));
    const relay = await addressOf(start(['-e', HTTP_RELAY, server]));
    const tap = await addressOf(start([CLI, 'tap', '--listen', '0', '--url', server]));
    const overHttp = await timeInTurns([server, relay, tap].map(httpTrip), trips);
    printTable(
      ['Tap', 'Direct', 'Bare relay', 'Tap', 'Tap to relay'],
      [
        rowOf('stdio round trip', overStdio.map(median), microseconds),
        rowOf('stdio round trip, mean', overStdio.map(mean), microseconds),
        rowOf('HTTP round trip', overHttp.map(median), microseconds),
        rowOf('HTTP round trip, mean', overHttp.map(mean), microseconds),
        rowOf('Launch to first reply', startUps, milliseconds),
      ],
    );
  } finally {
    await Promise.all(children.map((child) => child.kill() && once(child, 'exit')));
  }
}
