/** The window under a huge result, many servers, a busy tap, and nothing at all. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI, faulty } from '../e2e/support/servers.ts';
import type { AppWindow } from '../e2e/support/window.ts';
import { click, element, invoke, RUN_BUTTON, shows, tabOf, timed, type, until } from './page.ts';
import { isWanted, median, megabytes, milliseconds, printTable } from './report.ts';
import {
  fillIn,
  homeIn,
  inFreshWindow,
  longestStall,
  sample,
  type Sample,
  settled,
  usageOf,
} from './tapline-window.ts';
import { ECHO, STRUCTURE, textOf } from './work.ts';

const RUN = click(element(RUN_BUTTON));
const OUTCOME = '[aria-label=Outcome]';
const SERVERS = 20;
const TAP_MINUTES = Number(process.env.TAP_MINUTES ?? 10);
const IDLE_SECONDS = 30;

async function hugeResult(ui: AppWindow): Promise<string[][]> {
  await fillIn(ui, textOf(200_000_000));
  await settled(ui);
  const idle = await usageOf(ui);
  const shown = await sample(ui, timed(RUN, until(shows(OUTCOME, 'BEGIN'))));
  await ui.tab('Timeline').click();
  const found = await sample(
    ui,
    timed(
      type(element('input[aria-label=Filter]'), 'END"'),
      until(`${shows('.timeline-count', '1 matching')} && !${shows('.timeline-count', 'so far')}`),
    ),
  );
  await settled(ui);
  return [
    [
      'A 200 MB result, shown',
      milliseconds(shown.took),
      longestStall([shown]),
      megabytes((await usageOf(ui)).bytes - idle.bytes),
    ],
    ['Its last word, found', milliseconds(found.took), longestStall([found])],
  ];
}

/** The rules read a result after it shows, on the thread that also answers the window's questions. */
async function afterStructure(ui: AppWindow): Promise<string[][]> {
  await fillIn(ui, STRUCTURE);
  await ui.page.evaluate(timed(RUN, until(shows(OUTCOME, 'row 1'))));
  const { took } = await sample(
    ui,
    `(async () => {
      let longest = 0;
      for (const end = performance.now() + 4000; performance.now() < end; await new Promise((resolve) => setTimeout(resolve, 10)))
        longest = Math.max(longest, await ${timed(invoke('validate', '{}', '{}'), ';')});
      return longest;
    })()`,
  );
  return [["The worker's slowest answer after a 10 MB structured result", milliseconds(took)]];
}

async function manyServers(ui: AppWindow): Promise<string[][]> {
  await fillIn(ui, ECHO);
  await settled(ui);
  const idle = await usageOf(ui);
  const starts = Array.from({ length: SERVERS - 1 }, (_, nth) => {
    const [command, ...args] = faulty(`--copy=${nth}`);
    const target = { transport: 'stdio', command, args, cwd: process.cwd(), env: {}, inheritEnv: false };
    return `ids.push(${invoke('addServer', { name: `server ${nth}`, target, protocol: 'auto', timeoutSeconds: 60 })}); await tapline.invoke('startServer', [ids.at(-1)]);`;
  });
  const started = await sample(
    ui,
    timed('globalThis.ids = [];', ...starts, until(`document.querySelectorAll('.dot.ready').length === ${SERVERS}`)),
  );
  const params = JSON.stringify(JSON.stringify({ name: 'flood', arguments: { count: 5000 } }));
  const busy = await sample(
    ui,
    `(async () => { await Promise.all(ids.map((id) => tapline.invoke('send', [id, { method: 'tools/call', params: ${params} }]))); return ${timed(RUN, until(shows(OUTCOME, 'hello')))}; })()`,
  );
  await settled(ui);
  return [
    [`${SERVERS} servers, started`, milliseconds(started.took), longestStall([started])],
    [
      'A click just after 19 of them are asked for 5,000 logs each',
      milliseconds(busy.took),
      longestStall([busy]),
      megabytes((await usageOf(ui)).bytes - idle.bytes),
    ],
  ];
}

async function busyTap(ui: AppWindow, scratch: string): Promise<string[][]> {
  const tap = spawn(process.execPath, [CLI, 'tap', '--', ...faulty()], {
    env: { ...process.env, TAPLINE_HOME: homeIn(scratch) },
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  const send = (message: object): boolean => tap.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  send({
    id: 0,
    method: 'initialize',
    params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } },
  });
  const began = performance.now();
  let sent = 0;
  // A call and its reply every 2 ms.
  const timer = setInterval(() => {
    while (sent < (performance.now() - began) / 2)
      send({ id: ++sent, method: 'tools/call', params: { name: 'echo', arguments: { text: `call ${sent}` } } });
  }, 5);
  try {
    await ui.page.getByRole('list', { name: 'Taps' }).getByRole('button').click();
    const marks: { bytes: number; seconds: number; frames: number; at: number }[] = [];
    const clicks: Sample[] = [];
    const switchTo = (tab: string, shown: string): string => click(element(tabOf(tab))) + until(element(shown));
    for (let tenth = 1; tenth <= 10; tenth++) {
      const rest = `await new Promise((resolve) => setTimeout(resolve, ${began + tenth * TAP_MINUTES * 6000 - performance.now()}));`;
      clicks.push(
        await sample(
          ui,
          `(async () => { ${rest} ${switchTo('check', `${tabOf('check')}[aria-selected=true]`)} return ${timed(switchTo('timeline', '[role=grid] [role=row]'))}; })()`,
        ),
      );
      marks.push({ ...(await usageOf(ui)), frames: 2 * sent, at: performance.now() });
    }
    const [first, last] = [marks[0]!, marks.at(-1)!];
    const share = Math.round((100_000 * (last.seconds - first.seconds)) / (last.at - first.at));
    const growth = `${megabytes(last.bytes - first.bytes)} more for the last ${(last.frames - first.frames).toLocaleString('en')} frames`;
    return [
      [
        `A click while a tap passes 1,000 frames a second for ${TAP_MINUTES} min, at ${share}% of a core`,
        milliseconds(median(clicks.map(({ took }) => took))),
        longestStall(clicks),
        growth,
      ],
    ];
  } finally {
    clearInterval(timer);
    tap.stdin.end();
    await once(tap, 'exit');
  }
}

async function idleWindow(ui: AppWindow): Promise<string[][]> {
  await ui.call(ECHO.tool, { text: 'hello' });
  await settled(ui);
  const before = await usageOf(ui);
  await ui.page.waitForTimeout(IDLE_SECONDS * 1000);
  const { seconds, bytes } = await usageOf(ui);
  return [
    [
      'Idle, with a live server',
      `${((100 * (seconds - before.seconds)) / IDLE_SECONDS).toFixed(2)}% of a core`,
      '',
      `${megabytes(bytes)} in all`,
    ],
  ];
}

export async function benchLoad(scratch: string): Promise<void> {
  const rows: string[][] = [];
  for (const [name, work] of Object.entries({
    '200 MB': hugeResult,
    structured: afterStructure,
    servers: manyServers,
    tap: busyTap,
    idle: idleWindow,
  }))
    if (isWanted(name)) rows.push(...(await inFreshWindow(scratch, ['--', ...faulty()], (ui) => work(ui, scratch))));
  printTable(['Load', 'Time', 'Longest stall', 'Memory above idle'], rows);
}
