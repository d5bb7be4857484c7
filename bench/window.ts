/** Tapline's window and the Inspector's UI, in turns, on the same servers. Each is driven from inside its page. */
import fs from 'node:fs';
import path from 'node:path';
import { _electron, type Page } from '@playwright/test';
import { faulty } from '../e2e/support/servers.ts';
import { joinCommandLine } from '../shared/servers/command-line.ts';
import { fillInInspector, inFreshInspector, sampleInspector } from './inspector-window.ts';
import { INSPECTOR_VERSION, installInspector } from './inspector.ts';
import { click, element, RUN_BUTTON, shows, tabOf, TIME_KEYS, timed, type, until } from './page.ts';
import { inTurns, isWanted, median, milliseconds, printTable, ratio } from './report.ts';
import { fillIn, inFreshWindow, longestStall, sample, type Sample } from './tapline-window.ts';
import { ECHO, floorCommand, LOGS, PROGRESS, STRUCTURE, textOf, timeCommand, type ToolCall } from './work.ts';

type Way = () => Promise<Sample>;

const RUNS = 3;
/** Both get this long to finish starting before a click is timed. */
const REST_MS = 700;
const LATER_CLICKS = 11;

const clickWhenThere = (target: string): string => until(target) + click(target);

const OURS = {
  showTools: clickWhenThere(element(tabOf('tools'))) + until(element('[role=listbox] [role=option]')),
  run: click(element(RUN_BUTTON)),
  result: '[aria-label=Outcome]',
  text: element('[data-pointer="/text"] textarea'),
  filter: 'input[aria-label="Filter tools"]',
};
const THEIRS = {
  connect: clickWhenThere(element('[role=switch]')),
  showTools: clickWhenThere(element('header label', 'Tools')) + until(element('[data-testid=tools-screen] button p')),
  run: click(element('button', 'Execute Tool')),
  result: '[data-testid=tools-stacked-column]',
  text: element('[data-testid=tools-stacked-column] :is(textarea, input:not([type=checkbox]))'),
  filter: 'input[placeholder="Search tools..."]',
};

/** The median of further calls in the same page, each with a text of its own. */
async function laterClicks(page: Page, { run, result, text }: typeof OURS | typeof THEIRS): Promise<Sample> {
  const times: number[] = [];
  for (let nth = 0; nth <= LATER_CLICKS; nth++) {
    await page.evaluate(timed(type(text, `call-${nth}.`)));
    await page.waitForTimeout(150);
    times.push(
      await page.evaluate<number>(
        timed(
          run,
          until(
            `[...document.querySelectorAll('${result} pre')].some((one) => one.textContent.includes('call-${nth}.'))`,
          ),
        ),
      ),
    );
  }
  return { took: median(times.slice(1)), stall: 0 };
}

async function keystrokes(page: Page, filter: string): Promise<Sample> {
  await page.waitForTimeout(REST_MS);
  await page.locator(filter).focus();
  await page.evaluate(TIME_KEYS);
  await page.keyboard.type('tool_4321', { delay: 150 });
  await page.getByText('tool_4321', { exact: true }).first().waitFor();
  const times = await page.evaluate<number[]>('keyTimes');
  return { took: median(times), stall: Math.max(...times) };
}

async function emptyWindow(scratch: string, stop: () => Sample): Promise<Sample> {
  const main = path.join(scratch, 'empty.cjs');
  fs.writeFileSync(
    main,
    `const { app, BrowserWindow, Menu } = require('electron'); Menu.setApplicationMenu(null);
app.setPath('userData', ${JSON.stringify(path.join(scratch, 'empty'))});
app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 860 }).loadURL('data:text/html,<p>Hello'));`,
  );
  const app = await _electron.launch({ args: [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), main] });
  const page = await app.firstWindow();
  return page
    .evaluate(timed(until(element('p'))))
    .then(stop)
    .finally(() => app.close());
}

export async function benchWindow(scratch: string): Promise<void> {
  const inspector = installInspector();
  const theirs = (server: string[], work: (page: Page) => Promise<Sample>): Promise<Sample> =>
    inFreshInspector(inspector, scratch, server, work);
  const theirTools = timed(THEIRS.connect, THEIRS.showTools);
  const floor =
    (server: string[], call?: ToolCall): Way =>
    async () => {
      const { took, stderr } = timeCommand(floorCommand(process.execPath, server, call), '"result"');
      return { took: call ? Number(stderr) : took, stall: 0 };
    };
  const fromOutside =
    (start: (stop: () => Sample) => Promise<Sample>): Way =>
    () => {
      const began = performance.now();
      return start(() => ({ took: performance.now() - began, stall: 0 }));
    };
  const calling = (call: ToolCall, shown: string, isLater: boolean = false): Way[] => [
    () =>
      inFreshWindow(scratch, ['--', ...faulty()], async (ui) => {
        await fillIn(ui, call);
        await ui.page.waitForTimeout(REST_MS);
        return isLater ? laterClicks(ui.page, OURS) : sample(ui, timed(OURS.run, until(shows(OURS.result, shown))));
      }),
    () =>
      theirs(faulty(), async (page) => {
        await page.evaluate(theirTools);
        await fillInInspector(page, call);
        await page.waitForTimeout(REST_MS);
        return isLater
          ? laterClicks(page, THEIRS)
          : sampleInspector(page, timed(THEIRS.run, until(shows(THEIRS.result, shown))));
      }),
    floor(faulty(), call),
  ];
  const [few, many] = [faulty('--tools', '10'), faulty('--tools', '5000')];
  const work: Record<string, Way[]> = {
    'Cold start to tool list': [
      fromOutside((stop) =>
        inFreshWindow(scratch, ['--', ...few], ({ page }) => page.evaluate(timed(OURS.showTools)).then(stop)),
      ),
      fromOutside((stop) => theirs(few, (page) => page.evaluate(theirTools).then(stop))),
      fromOutside((stop) => emptyWindow(scratch, stop)),
    ],
    'Click to result, the first': calling(ECHO, 'hello'),
    'Click to result, later ones': calling(ECHO, 'hello', true),
    '100,000 log notifications': calling(LOGS, 'sent 100000'),
    '100,000 progress notifications': calling(PROGRESS, 'sent 100000'),
    '10 MB text result': calling(textOf(10_000_000), 'BEGIN'),
    '10 MB structured result': calling(STRUCTURE, 'row 1'),
    '5,000 tools, connect to list': [
      () =>
        inFreshWindow(scratch, [], async (ui) => {
          await ui.field('Command').fill(joinCommandLine(many, process.platform === 'win32'));
          await ui.page.waitForTimeout(REST_MS);
          return sample(ui, timed(click(element('button', 'Launch')), OURS.showTools));
        }),
      () => theirs(many, (page) => page.waitForTimeout(2 * REST_MS).then(() => sampleInspector(page, theirTools))),
      floor(many),
    ],
    '5,000 tools, a key in the filter': [
      () =>
        inFreshWindow(scratch, ['--', ...many], ({ page }) =>
          page.evaluate(timed(OURS.showTools)).then(() => keystrokes(page, OURS.filter)),
        ),
      () => theirs(many, (page) => page.evaluate(theirTools).then(() => keystrokes(page, THEIRS.filter))),
    ],
  };

  const rows: string[][] = [];
  for (const [name, ways] of Object.entries(work).filter(([one]) => isWanted(one))) {
    const samples = await inTurns(RUNS, ways);
    const [tapline, peer, bare] = samples.map((one) => median(one.map(({ took }) => took))) as [
      number,
      number,
      number?,
    ];
    const stalls = samples.slice(0, 2).map((one) => (one.some(({ stall }) => stall > 0) ? longestStall(one) : ''));
    rows.push([
      name,
      milliseconds(tapline),
      milliseconds(peer),
      ratio(peer, tapline),
      bare === undefined ? '' : milliseconds(bare),
      ...stalls,
    ]);
  }
  printTable(
    ['Window', 'Tapline', `Inspector ${INSPECTOR_VERSION}`, 'Ratio', 'Floor', "Tapline's stall", "Inspector's stall"],
    rows,
  );
}
