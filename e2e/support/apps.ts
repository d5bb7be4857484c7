import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { expect } from '@playwright/test';
import { ROOT } from './servers.ts';
import type { Ui } from './window.ts';

/** Without `--stdio` it would listen on every interface. */
export const officialApp = [
  process.execPath,
  path.join(ROOT, 'node_modules/@modelcontextprotocol/server-basic-vanillajs/dist/index.js'),
  '--stdio',
];

export const ownApps = (...args: string[]) => [process.execPath, path.join(ROOT, 'e2e/servers/apps.js'), ...args];

export async function showApp(ui: Ui, tool: string, values?: Record<string, string>) {
  await ui.call(tool, values);
  await ui.tab('App').click();
}

/** The frame of the app on screen, once it has initialized. */
export async function runningApp(ui: Ui) {
  await expect(ui.region('App').getByRole('status')).toHaveText('running');
  const frame = (await (await ui.region('App').getByTitle('MCP App').elementHandle())!.contentFrame())!;
  return Object.assign(frame, {
    ask: (method: string, params: object) =>
      frame.evaluate((request) => (globalThis as any).ask(...request), [method, params]),
    heard: (method: string) =>
      frame.evaluate(
        (name) => (globalThis as any).heard.flatMap((one: any) => (one.method === name ? [one.params] : [])),
        `ui/notifications/${method}`,
      ),
    reaches: (url: string) =>
      frame.evaluate((address) => fetch(address, { mode: 'no-cors' }).then(Boolean, () => false), url),
  });
}

/** A loopback listener that notes each path that it is asked for. */
export async function listener() {
  const paths: string[] = [];
  const server = http.createServer((request, response) => {
    paths.push(request.url!);
    response.end('reached');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, paths };
}
