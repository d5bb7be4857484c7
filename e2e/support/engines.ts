/** A window, or `--browser`, worked through the API that its renderer uses. */
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Api } from '../../shared/api.ts';
import { test as base, expect } from './cli.ts';
import type { AppWindow } from './window.ts';

export interface Engine {
  api: Api;
  child: ChildProcess;
}

function apiOver(invoke: (method: string, args: unknown[]) => Promise<any>) {
  const call = async (method: string, args: unknown[]) => {
    const { value, error } = await invoke(method, args);
    if (error) throw new Error(error);
    return value;
  };
  return new Proxy({} as Api, {
    get:
      (_, method: string) =>
      (...args: unknown[]) =>
        call(method, args),
  });
}

export const engineOf = ({ app, page }: AppWindow): Engine => ({
  child: app.process(),
  api: apiOver((...call) => page.evaluate((given) => (globalThis as any).tapline.invoke(...given), call)),
});

export const test = base.extend<{ serve(): Promise<Engine & { url: string }> }>({
  serve: async ({ cli, scratch }, use) => {
    const started: ReturnType<typeof cli.start>[] = [];
    await use(async () => {
      const { child, output } =
        started[started.push(cli.start(['--browser'], { env: { HOME: scratch, XDG_CONFIG_HOME: undefined } })) - 1]!;
      await expect.poll(() => output.stdout, { intervals: [20] }).toMatch(/http\S+\n/);
      const url = /http\S+/.exec(output.stdout)![0];
      const socket = new WebSocket(`${url.replace('http', 'ws')}api`).on('error', () => {});
      await once(socket, 'open');
      const answers: ((answer: unknown) => void)[] = [];
      const closed = new Promise((resolve) => socket.on('close', () => resolve({ error: 'It has gone.' })));
      socket.on('message', (data) => {
        const { id, answer } = JSON.parse(String(data));
        answers[id]?.(answer);
      });
      const invoke = (method: string, args: unknown[]) =>
        new Promise((resolve) => socket.send(JSON.stringify({ id: answers.push(resolve) - 1, method, args })));
      return { child, url, api: apiOver((...call) => Promise.race([invoke(...call), closed])) };
    });
    for (const { child } of started) child.kill();
    await Promise.all(started.map(({ done }) => done));
  },
});

export const addServer = (api: Api, name: string, [command, ...args]: string[], cwd: string) =>
  api.addServer({
    name,
    target: { transport: 'stdio', command: command!, args, cwd, env: {}, inheritEnv: false },
    protocol: 'auto',
    timeoutSeconds: 60,
  });

export const entryOf = async (api: Api, id: string) => (await api.state()).servers.find((one) => one.id === id)!;

export async function start(api: Api, id: string) {
  await api.startServer(id);
  await expect.poll(async () => (await entryOf(api, id)).state, { intervals: [20] }).toBe('ready');
  return entryOf(api, id);
}

export const echo = (api: Api, id: string, text: string) =>
  api.send(id, { method: 'tools/call', params: JSON.stringify({ name: 'echo', arguments: { text } }) });

export async function quit({ child }: Engine, signal?: NodeJS.Signals) {
  child.kill(signal);
  await once(child, 'exit');
}

export { expect };
