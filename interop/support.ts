import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { test as base } from '../e2e/support/cli.ts';
import type { CaptureRecord } from '../shared/capture/record.ts';

const HOST = '127.0.0.1';

async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function isListening(port: number): Promise<boolean> {
  const socket = net.connect(port, HOST);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

export const test = base.extend<{
  /** Starts an HTTP server with a free port as its last argument, and ends it after the test. */
  serve(command: string[], route?: string): Promise<{ url: string; output(): string }>;
}>({
  serve: async ({ scratch }, provide) => {
    const children: ChildProcess[] = [];
    await provide(async ([command = '', ...args], route = '/mcp') => {
      const port = await freePort();
      const child = spawn(command, [...args, String(port)], { cwd: scratch });
      await once(child, 'spawn');
      children.push(child);
      let output = '';
      for (const pipe of [child.stdout, child.stderr]) pipe.setEncoding('utf8').on('data', (text) => (output += text));
      while (!(await isListening(port))) {
        if (!isRunning(child)) throw new Error(`The server ended before it listened:\n${output}`);
        await sleep(50);
      }
      return { url: `http://${HOST}:${port}${route}`, output: () => output };
    });
    await Promise.all(children.filter(isRunning).map((child) => child.kill('SIGKILL') && once(child, 'close')));
  },
});

export type Transport = 'stdio' | 'HTTP+SSE' | 'Streamable HTTP';

/** Judged by what crossed the wire: only HTTP+SSE has an endpoint event. */
export function transportIn(records: CaptureRecord[]): Transport {
  if (records.every(({ exchange }) => exchange === undefined)) return 'stdio';
  return records.some(({ raw }) => /^event: ?endpoint/m.test(raw ?? '')) ? 'HTTP+SSE' : 'Streamable HTTP';
}

export const receivedIn = (records: CaptureRecord[], method: string): unknown[] =>
  records
    .filter(({ from, kind }) => from === 'server' && kind === 'frame')
    .map(({ raw }) => JSON.parse(raw ?? ''))
    .filter((message) => message.method === method)
    .map(({ params }) => params);

export const namesOf = (items: { name: string }[]): string[] => items.map(({ name }) => name).toSorted();
