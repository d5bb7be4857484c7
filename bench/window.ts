/** The built app in real Electron. Times run inside the page, from the click to the frame after the result. */
import fs from 'node:fs';
import path from 'node:path';
import { faulty, listed } from '../e2e/support/servers.ts';
import { type AppWindow, openWindow } from '../e2e/support/window.ts';
import { median, milliseconds, printTable } from './report.ts';

interface Sample {
  took: number;
  renderer: number;
  main: number;
}

const RUNS = 5;

const CALLS: [name: string, tool: string, values: Record<string, string>, shown: string][] = [
  ['Click to result', 'echo', { text: 'hello' }, 'hello'],
  ['100,000 log notifications', 'flood', { count: '100000' }, 'sent 100000'],
  ['100,000 progress notifications', 'flood', { count: '100000', progress: 'true' }, 'sent 100000'],
  ['10 MB text result', 'large', { bytes: '10000000' }, 'BEGIN'],
  ['10 MB structured result', 'large', { bytes: '10000000', structured: 'true' }, 'row 49'],
  ['50 MB text result', 'large', { bytes: '50000000' }, 'BEGIN'],
];

/** The longest gap between the ticks of a fast timer is the longest that its thread was busy. */
const WATCH_STALLS = `(() => {
  let last = performance.now();
  globalThis.longestStall = 0;
  setInterval(() => {
    globalThis.longestStall = Math.max(globalThis.longestStall, performance.now() - last);
    last = performance.now();
  }, 4);
})()`;

const clickUntilShown = (button: string, text: string): string => `new Promise((resolve) => {
  const began = performance.now();
  const pane = document.querySelector('[aria-label=Outcome]');
  const check = () => pane.textContent.replaceAll('\\u00a0', ' ').includes(${JSON.stringify(text)}) ? setTimeout(() => resolve(performance.now() - began)) : requestAnimationFrame(check);
  document.querySelector(${JSON.stringify(button)}).click();
  requestAnimationFrame(check);
})`;

const untilFound = (selector: string): string => `new Promise((resolve) => {
  const check = () => document.querySelector(${JSON.stringify(selector)}) ? resolve() : requestAnimationFrame(check);
  check();
})`;

async function timeCall(ui: AppWindow, [, tool, values, shown]: (typeof CALLS)[number]): Promise<Sample> {
  await ui.openTool(tool);
  for (const [name, value] of Object.entries(values))
    await (value === 'true' ? ui.field(name).selectOption(value) : ui.field(name).fill(value));
  await ui.page.evaluate(WATCH_STALLS);
  await ui.app.evaluate(WATCH_STALLS);
  const took = await ui.page.evaluate<number>(clickUntilShown('[aria-label=Run]', shown));
  await ui.page.waitForTimeout(100);
  return {
    took,
    renderer: await ui.page.evaluate<number>('longestStall'),
    main: await ui.app.evaluate<number>('longestStall'),
  };
}

/** Script, style and layout for each key: what has to fit in a frame. */
const TIME_KEYS = `(() => {
  globalThis.keyTimes = [];
  let began;
  addEventListener('beforeinput', () => (began = performance.now()), true);
  addEventListener('input', () => queueMicrotask(() => {
    document.body.getBoundingClientRect();
    keyTimes.push(performance.now() - began);
  }));
})()`;

async function timeTyping(scratch: string): Promise<string[]> {
  const kinds = [{ type: 'string' }, { type: 'integer' }, { type: ['string', 'null'] }, { enum: ['a', 'b'] }];
  const properties = Object.fromEntries(
    Array.from({ length: 500 }, (_, index) => [
      `field${index}`,
      { ...kinds[index % 4], description: `Field ${index}` },
    ]),
  );
  return inFreshWindow(
    scratch,
    listed(scratch, [{ name: 'wide', inputSchema: { type: 'object', properties } }]),
    async (ui) => {
      await ui.page.evaluate(WATCH_STALLS);
      await ui.page.locator('[role=tab][aria-label=Tools]').click();
      await ui.page.evaluate(untilFound('[data-pointer="/field499"]'));
      const opening = await ui.page.evaluate<number>('longestStall');
      await ui.page.getByText('Fill in an example').click();
      await ui.page.locator('[data-pointer="/field248"] textarea').focus();
      await ui.page.evaluate(TIME_KEYS);
      await ui.page.keyboard.type('the quick brown fox jumps over the lazy dog', { delay: 60 });
      const times = await ui.page.evaluate<number[]>('keyTimes');
      return [median(times), Math.max(...times), opening].map(milliseconds);
    },
  );
}

async function inFreshWindow<T>(scratch: string, server: string[], work: (ui: AppWindow) => Promise<T>): Promise<T> {
  const home = path.join(scratch, 'home');
  const ui = await openWindow(home, { args: ['--', ...server] });
  try {
    return await work(ui);
  } finally {
    await ui.app.close();
    for (const folder of ['captures', 'servers', 'drafts', 'history'])
      fs.rmSync(path.join(home, folder), { recursive: true, force: true });
  }
}

async function repeat<T>(work: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < RUNS) results.push(await work());
  return results;
}

export async function benchWindow(scratch: string): Promise<void> {
  const rows: string[][] = [];
  for (const count of [10, 5000]) {
    const times = await repeat(() => {
      const began = performance.now();
      return inFreshWindow(scratch, faulty('--tools', String(count)), async (ui) => {
        await ui.tab('Tools').click();
        await ui.page.evaluate(untilFound('[role=option]'));
        return performance.now() - began;
      });
    });
    rows.push([`Start to ${count.toLocaleString('en')} tools on screen`, milliseconds(median(times)), '', '']);
  }
  for (const call of CALLS) {
    const samples = await repeat(() => inFreshWindow(scratch, faulty(), (ui) => timeCall(ui, call)));
    const worst = (thread: 'renderer' | 'main'): string =>
      milliseconds(Math.max(...samples.map((sample) => sample[thread])));
    rows.push([call[0], milliseconds(median(samples.map(({ took }) => took))), worst('renderer'), worst('main')]);
  }
  printTable(['Window', 'Median', 'Longest stall, renderer', 'Longest stall, main'], rows);
  printTable(
    ['500-field form', 'Key, median', 'Key, worst', 'Longest stall as it opens'],
    [['Typing', ...(await timeTyping(scratch))]],
  );
}
