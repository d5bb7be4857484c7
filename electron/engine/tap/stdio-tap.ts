/** Stands in for a server's process: its three pipes, its signals and its end are this process's own. */
import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import type { Readable, Writable } from 'node:stream';
import type { StdioTarget } from '../../../shared/servers/settings.ts';
import type { Wire } from '../breakpoints/caught.ts';
import { LINES } from '../breakpoints/framing.ts';
import { type Gate, OpenCalls } from '../breakpoints/gate.ts';
import { Valve } from '../breakpoints/valve.ts';
import { Failure } from '../failure.ts';
import { type LaunchPlan, planLaunch } from '../process/launch-plan.ts';
import { type ProcessTree, trackTree } from '../process/process-tree.ts';
import { isRunning, spawnServer } from '../process/spawn-server.ts';
import { within } from '../waiting.ts';
import type { Recording } from './recording.ts';
import { StdioLog } from './stdio-log.ts';

const WINDOWS = process.platform === 'win32';
const SIGNALS: NodeJS.Signals[] = WINDOWS
  ? ['SIGINT', 'SIGBREAK', 'SIGHUP']
  : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2', 'SIGALRM'];
/** With these a host asks its server to end. */
const ENDING = /^SIG(?:INT|TERM|HUP|QUIT|BREAK)$/;
/** Where the system looks for a command when there is no PATH. */
const DEFAULT_PATH = '/usr/bin:/bin';
/** A helper that outlives a crashed server may hold its pipes open for ever. */
const LAST_OUTPUT_MS = 1000;

/** The host's own PATH and no other, so that what fails without the tap fails with it. */
async function planAsHost(target: StdioTarget): Promise<LaunchPlan> {
  const env = { ...process.env, ...target.env } as Record<string, string>;
  const PATH = target.env.PATH ?? process.env.PATH ?? DEFAULT_PATH;
  const plan = await planLaunch({ ...target, env: { PATH } }, true);
  const pathSource = 'PATH' in target.env ? 'configured' : 'inherited';
  return { ...plan, env, pathSource, configured: Object.keys(target.env), inheritsAll: true };
}

const flushed = (stream: Writable): Promise<unknown> => new Promise((resolve) => stream.write('', resolve));
const closed = (stream: Readable): Promise<unknown> => new Promise((resolve) => stream.once('close', resolve));

/** Node never closes its standard streams, and the host must see it when the server closes one. */
function closeOwn(descriptor: number): void {
  if (WINDOWS) return;
  fs.closeSync(descriptor);
  // Or the next file to be opened would take its number.
  fs.openSync(os.devNull, 'r+');
}

/** Node destroys a child's stdin when it exits, though a server that it launched may still be reading. */
function takeStdin(child: ChildProcess): Writable {
  const stdin = child.stdin!;
  child.stdin = null;
  return stdin;
}

interface Valves {
  toServer: Valve;
  toHost: Valve;
}

function valvesFor(gate: Gate, wire: Wire): Valves {
  const shared = { gate, wire, calls: new OpenCalls(), framing: LINES };
  const toServer: Valve = new Valve({ ...shared, from: 'client', answer: (reply) => toHost.inject(reply) });
  const toHost: Valve = new Valve({ ...shared, from: 'server', answer: (reply) => toServer.inject(reply) });
  return { toServer, toHost };
}

function forward(child: ChildProcessWithoutNullStreams, stdin: Writable, { toServer, toHost }: Valves): void {
  process.stdin
    .on('error', () => toServer.end())
    .pipe(toServer)
    .pipe(stdin);
  stdin.on(
    'error',
    () => process.stdin instanceof net.Socket && process.stdin.destroy().once('close', () => closeOwn(0)),
  );
  for (const name of ['stdout', 'stderr'] as const) {
    process[name].on('error', () => child[name].destroy());
    child[name].on('error', () => {});
  }
  child.stderr.pipe(process.stderr, { end: false });
  child.stdout.pipe(toHost).pipe(process.stdout, { end: false });
  toHost.on('end', () => void flushed(process.stdout).then(() => closeOwn(1)));
}

function forwardSignals(child: ChildProcess, tree: ProcessTree, forwarded: (signal: NodeJS.Signals) => void): void {
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (isRunning(child)) child.kill(signal);
      else if (ENDING.test(signal))
        void tree.survey().then(
          () => tree.signal('SIGTERM'),
          () => {},
        );
      forwarded(signal);
    });
  }
}

/** What the server wrote last is read whether or not the host keeps up, so that none of it is cut off. */
function takeLastOutput(stdout: Readable, stderr: Readable): void {
  for (const [name, output] of [
    ['stdout', stdout],
    ['stderr', stderr],
  ] as const) {
    output.unpipe();
    output.on('data', (chunk: Buffer) => process[name].write(chunk)).resume();
  }
}

function dieAs({ exitCode, signalCode: signal }: ChildProcessWithoutNullStreams): never {
  if (signal && !WINDOWS) {
    // Taking a listener off brings back the system's own action, even for the signals that Node ignores.
    if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(exitCode ?? 128 + os.constants.signals[signal!]);
}

/** Ends this process as the server ended. It throws only if the server cannot be launched. */
export async function tapStdio(target: StdioTarget, recording: Recording): Promise<never> {
  const log = new StdioLog(recording.tape, target);
  const failed = (error: unknown): never => {
    if (error instanceof Failure) log.failed(error);
    throw error;
  };
  const plan = await planAsHost(target).catch(failed);
  const child = await spawnServer(plan, WINDOWS ? undefined : target.command).catch(failed);
  const exited = new Promise((resolve) => child.on('error', () => {}).once('exit', resolve));
  const stdin = takeStdin(child);
  const outputEnded = closed(child.stdout);
  const drained = Promise.all([outputEnded, closed(child.stderr)]);
  const tree = trackTree(child.pid!, stdin, () => isRunning(child));
  const toldToEnd = Promise.race(
    SIGNALS.filter((signal) => ENDING.test(signal)).map((signal) => once(process, signal)),
  );
  forwardSignals(child, tree, (signal) => {
    log.hostSignalled(signal);
    // The next one may be SIGKILL.
    recording.tape.catchUp();
  });
  const wire = log.wire(() => {
    for (const valve of [valves.toServer, valves.toHost]) valve.shut();
    stdin.end();
    child.kill('SIGKILL');
  });
  const valves = valvesFor(recording.gate, wire);
  const passedOn = closed(valves.toHost);
  forward(child, stdin, valves);
  log.launched(plan, child.pid);
  log.watch(process.stdin, 'client', 'protocol');
  log.watch(child.stdout, 'server', 'protocol');
  log.watch(child.stderr, 'server', 'stderr');
  process.stdin.on('end', () => log.hostClosed());

  await exited;
  // A launcher that ends well may have left the server running. Any other end is news that the host needs now.
  if (child.exitCode === 0) await Promise.race([outputEnded, toldToEnd]);
  takeLastOutput(valves.toHost, child.stderr);
  await within(LAST_OUTPUT_MS, drained);
  for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
  recording.gate.discard(wire, 'The server ended', ({ from }) => from === 'client');
  // What the server wrote before its end may still be held or delayed.
  valves.toHost.end();
  await Promise.race([passedOn, toldToEnd]);
  log.exited(child, plan);
  await recording.close();
  // Otherwise the watchdog ends what is left.
  if ((await tree.survey().catch(() => 1)) === 0) tree.release();
  for (const signal of SIGNALS) process.removeAllListeners(signal);
  await Promise.all([process.stdout, process.stderr].filter(({ writableLength }) => writableLength > 0).map(flushed));
  return dieAs(child);
}
