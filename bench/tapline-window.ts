/** The built app in real Electron, with what the benchmarks ask of it. */
import fs from 'node:fs';
import path from 'node:path';
import { type AppWindow, openWindow } from '../e2e/support/window.ts';
import { WATCH_STALLS } from './page.ts';
import { milliseconds } from './report.ts';
import type { ToolCall } from './work.ts';

export const homeIn = (scratch: string): string => path.join(scratch, 'home');

/** Each starts with no servers or captures. Chromium's own caches stay, as they do for a user. */
export async function inFreshWindow<T>(
  scratch: string,
  args: string[],
  work: (ui: AppWindow) => Promise<T>,
): Promise<T> {
  const ui = await openWindow(homeIn(scratch), { args });
  try {
    return await work(ui);
  } finally {
    await ui.app.close();
    for (const folder of ['captures', 'servers', 'drafts', 'history'])
      fs.rmSync(path.join(homeIn(scratch), folder), { recursive: true, force: true });
  }
}

export async function fillIn(ui: AppWindow, { tool, values }: ToolCall): Promise<void> {
  await ui.openTool(tool);
  for (const [name, value] of Object.entries(values))
    await (value === true ? ui.field(name).selectOption('true') : ui.field(name).fill(String(value)));
}

export interface Sample {
  took: number;
  /** The longest of the renderer and the main process. */
  stall: number;
}

/** Runs a script that gives a time. What it leaves running for a moment counts towards the stall. */
export async function sample({ page, app }: AppWindow, script: string): Promise<Sample> {
  await page.evaluate(WATCH_STALLS);
  await app.evaluate(WATCH_STALLS);
  const took = await page.evaluate<number>(script);
  await page.waitForTimeout(400);
  const read = 'clearInterval(stallTimer), longestStall';
  return { took, stall: Math.max(await page.evaluate<number>(read), await app.evaluate<number>(read)) };
}

export const longestStall = (samples: Sample[]): string => milliseconds(Math.max(...samples.map(({ stall }) => stall)));

/** Over all of the app's processes: resident bytes, and seconds of processor time so far. */
export async function usageOf({ app }: AppWindow): Promise<{ bytes: number; seconds: number }> {
  const metrics = await app.evaluate(({ app: own }) => own.getAppMetrics());
  return {
    bytes: metrics.reduce((sum, { memory }) => sum + memory.workingSetSize * 1024, 0),
    seconds: metrics.reduce((sum, { cpu }) => sum + (cpu.cumulativeCPUUsage ?? 0), 0),
  };
}

/** Waits until two seconds pass with next to no work. Gives the most memory that it saw meanwhile. */
export async function settled(ui: AppWindow): Promise<number> {
  let peak = 0;
  for (let before = -Infinity, now; (now = await usageOf(ui)).seconds - before > 0.05; before = now.seconds) {
    peak = Math.max(peak, now.bytes);
    await ui.page.waitForTimeout(2000);
  }
  return peak;
}
