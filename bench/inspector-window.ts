/** The Inspector's web UI in headless Chromium, which starts faster than a browser with a window. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net, { type AddressInfo } from 'node:net';
import readline from 'node:readline';
import { chromium, type Page } from '@playwright/test';
import which from 'which';
import { inspectorConfig, type installInspector } from './inspector.ts';
import { WATCH_STALLS } from './page.ts';
import type { Sample } from './tapline-window.ts';
import type { ToolCall } from './work.ts';

export type Installed = ReturnType<typeof installInspector>;

function findChromium(): string {
  const found = [process.env.CHROMIUM ?? 'chromium', 'chromium-browser', 'google-chrome']
    .map((name) => which.sync(name, { nothrow: true }))
    .find(Boolean);
  if (!found) throw new Error("The Inspector's UI needs Chromium. Put it on PATH, or name it in CHROMIUM.");
  return found;
}

async function freePort(): Promise<number> {
  const listener = net.createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

/** The browser starts once the Inspector has printed its address, as when the Inspector opens it. */
export async function inFreshInspector<T>(
  { node, script }: Installed,
  scratch: string,
  server: string[],
  work: (page: Page) => Promise<T>,
): Promise<T> {
  const ports = { CLIENT_PORT: String(await freePort()), MCP_SANDBOX_PORT: '0', MCP_APP_ORIGIN_PORT: '0' };
  const child = spawn(node, [script, '--web', '--config', inspectorConfig(scratch, server)], {
    env: { ...process.env, ...ports, HOME: scratch, HOST: '127.0.0.1', MCP_AUTO_OPEN_ENABLED: 'false' },
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  try {
    let address: string | undefined;
    for await (const line of readline.createInterface(child.stdout))
      if ((address = /http:\S+TOKEN\S+/.exec(line)?.[0])) break;
    if (!address) throw new Error('The Inspector did not start.');
    child.stdout.resume();
    const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-quic'] });
    try {
      const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
      await page.goto(address, { waitUntil: 'commit' });
      return await work(page);
    } finally {
      await browser.close();
    }
  } finally {
    // Its whole group, since it leaves its server running.
    if (child.exitCode === null) process.kill(-child.pid!, 'SIGKILL');
  }
}

export async function fillInInspector(page: Page, { tool, values }: ToolCall): Promise<void> {
  await page.getByRole('button', { name: tool, exact: true }).click();
  for (const [name, value] of Object.entries(values)) {
    const field = page.getByRole(value === true ? 'checkbox' : 'textbox', { name: new RegExp(`^${name}\\b`) });
    await (value === true ? field.check() : field.fill(String(value)));
  }
}

export async function sampleInspector(page: Page, script: string): Promise<Sample> {
  await page.evaluate(WATCH_STALLS);
  const took = await page.evaluate<number>(script);
  await page.waitForTimeout(400);
  return { took, stall: await page.evaluate<number>('longestStall') };
}
