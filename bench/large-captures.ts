/** Opening, filtering, searching and scrolling captures that no other inspector can hold. */
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { AppWindow } from '../e2e/support/window.ts';
import { click, element, invoke, shows, timed, type, until } from './page.ts';
import { inTurns, isWanted, median, megabytes, milliseconds, printTable, ratio } from './report.ts';
import { inFreshWindow, longestStall, sample, type Sample, settled, usageOf } from './tapline-window.ts';
import { RARE_WORD, type Traffic, writeTraffic } from './traffic.ts';
import { timeCommand } from './work.ts';

const RUNS = 3;

const CAPTURES: Record<string, Traffic> = {
  '1,000 records': { records: 1000 },
  '1,000,000 records': { records: 1_000_000 },
  '50,000 records of up to 50 kB': { records: 50_000, payload: 50_000 },
  '60 records of up to 30 MB': { records: 60, payload: 30_000_000 },
};

const BARE_PARSE = `const began = performance.now(); let rest = '', count = 0;
const descriptor = fs.openSync(process.argv[1]), buffer = Buffer.allocUnsafe(1 << 20), decoder = new string_decoder.StringDecoder();
for (let length; (length = fs.readSync(descriptor, buffer)) > 0; ) {
  const lines = decoder.write(buffer.subarray(0, length)).split('\\n');
  lines[0] = rest + lines[0]; rest = lines.pop();
  for (const line of lines) count += JSON.parse(line).t > 0;
}
console.log(performance.now() - began, 'ms for', count);`;

const GRID = element('[role=grid]');
const FILTER = element('input[aria-label=Filter]');
const ROW = element('[role=grid] [role=row]');
const COUNT = '.timeline-count';
const filtering = (query: string): string =>
  timed(type(FILTER, query), until(`${shows(COUNT, 'matching')} && !${shows(COUNT, 'so far')} && ${ROW}`));

/** Scrolls for 120 frames, and gives the number of them in which part of the view had no row. */
const scrolling = (step: string): string => `(async () => {
  const grid = ${GRID}, { left, top, bottom } = grid.getBoundingClientRect();
  let blank = 0;
  for (let frame = 0; frame < 120; frame++) {
    grid.scrollTop = ${step};
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    blank += [top + 5, (top + bottom) / 2, bottom - 15].some((y) => !document.elementFromPoint(left + 50, y).closest('[role=row]'));
  }
  return blank;
})()`;

/** The list shows its nearest rows until those of the new place have come. This is the longest wait for them. */
const JUMP_WAITS = `(async () => {
  const grid = ${GRID}, count = Number(grid.ariaRowCount);
  let longest = 0;
  for (let jump = 1; jump <= 20; jump++) {
    const share = (jump * 0.618) % 1, began = performance.now();
    grid.scrollTop = (grid.scrollHeight - grid.clientHeight) * share;
    ${until(`Math.abs(${ROW}.ariaRowIndex - count * share) < 60`)}
    longest = Math.max(longest, performance.now() - began);
  }
  return longest;
})()`;

async function measure(ui: AppWindow, file: string): Promise<Record<string, Sample>> {
  const clear = (): Promise<unknown> => ui.page.evaluate(timed(type(FILTER, ''), until(`!${element(COUNT)}`)));
  await settled(ui);
  const idle = await usageOf(ui);
  await ui.page.evaluate(timed(invoke('openCapture', file), ';', until(element('[aria-label=Captures] button'))));
  const indexed = await sample(
    ui,
    timed(
      click(element('[aria-label=Captures] button')),
      until(ROW),
      'globalThis.firstRows = performance.now() - began;',
      until(`${shows('footer', 'frames')} && !${shows('footer', 'Reading')}`),
    ),
  );
  const first = { ...indexed, took: await ui.page.evaluate<number>('firstRows') };
  const field = await sample(ui, filtering('method:call dur>1ms'));
  await clear();
  const rare = await sample(ui, filtering(RARE_WORD));
  await clear();
  const common = await sample(ui, filtering('warehouse'));
  await clear();
  const foreign = await sample(ui, filtering('zürich'));
  await clear();
  await ui.field('Filter').blur();
  const wheel = await sample(ui, scrolling('grid.scrollTop + 120'));
  const jumps = await sample(ui, scrolling('grid.scrollHeight * ((frame * 0.618) % 1)'));
  const arrival = await sample(ui, JUMP_WAITS);
  const peak = { took: (await settled(ui)) - idle.bytes, stall: 0 };
  return {
    peak,
    first,
    indexed,
    field,
    rare,
    common,
    wheel,
    jumps,
    arrival,
    foreign,
    memory: { took: (await usageOf(ui)).bytes - idle.bytes, stall: 0 },
  };
}

export async function benchLargeCaptures(scratch: string): Promise<void> {
  const electron = createRequire(import.meta.url)('electron') as string;
  const columns: string[][] = [];
  for (const [name, traffic] of Object.entries(CAPTURES).filter(([one]) => isWanted(one))) {
    const file = writeTraffic(path.join(scratch, 'large.tapline'), traffic);
    const [runs] = await inTurns(RUNS, [() => inFreshWindow(scratch, [], (ui) => measure(ui, file))]);
    const floors = await inTurns(RUNS, [
      () =>
        Number.parseFloat(
          timeCommand([electron, '-e', BARE_PARSE, file], 'ms for', { ELECTRON_RUN_AS_NODE: '1' }).stdout,
        ),
      () => timeCommand(['grep', '-ci', RARE_WORD, file], '1').took,
      ...['warehouse', 'zürich'].map((word) => () => timeCommand(['grep', '-ci', word, file], '\n').took),
    ]);
    const [parse, grepRare, grepCommon, grepForeign] = floors.map(median) as [number, number, number, number];
    const of = (key: string): number => median(runs!.map((run) => run[key]!.took));
    const beside = (key: string, floor: number): string =>
      `${milliseconds(of(key))} (${ratio(of(key), floor)} ${milliseconds(floor)})`;
    columns.push([
      `${name}, ${megabytes(fs.statSync(file).size)}`,
      milliseconds(of('first')),
      beside('indexed', parse),
      milliseconds(of('field')),
      beside('rare', grepRare),
      beside('common', grepCommon),
      beside('foreign', grepForeign),
      `${of('wheel')}; ${of('jumps')}`,
      milliseconds(of('arrival')),
      longestStall(runs!.flatMap((run) => Object.values(run))),
      `${megabytes(of('peak'))}; ${megabytes(of('memory'))}`,
    ]);
  }
  const names = [
    'Capture',
    'First rows',
    'Indexed (against a bare parse)',
    'Filter by fields',
    'Search, one match (against grep)',
    'Search, many matches (against grep)',
    'Search, many matches, not ASCII (against grep)',
    'Frames of 120 with a blank row: scrolling; jumping',
    'Longest wait for the rows of a jump',
    'Longest stall',
    'Memory above idle: while the rules run; after',
  ];
  const [headings, ...rows] = names.map((name, index) => [name].concat(columns.map((column) => column[index]!)));
  if (columns.length > 0) printTable(headings!, rows);
}
