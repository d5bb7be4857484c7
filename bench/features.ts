/** The other features, at a usual size and at ten times that, through both fronts. */
import fs from 'node:fs';
import path from 'node:path';
import { faulty, listed } from '../e2e/support/servers.ts';
import { type Feature, inWindow, tab, tapline } from './feature.ts';
import { click, element, invoke, shows, TIME_KEYS, timed, until } from './page.ts';
import { inTurns, isWanted, median, milliseconds, printTable, ratio } from './report.ts';
import { inFreshWindow, longestStall, type Sample } from './tapline-window.ts';
import { TESTERS } from './testers.ts';
import { writeTraffic } from './traffic.ts';
import { floorCommand, timeCommand } from './work.ts';

const RUNS = 3;
const traffic = (scratch: string, records: number): string =>
  writeTraffic(path.join(scratch, 'feature.tapline'), { records });
const REPLAYED = '[aria-label="Outcome of the replay"]';
const DONE = until(`${shows(REPLAYED, ' 0 changed')} && !${element('progress')}`);

const exporting = (format: string, expected: string): Feature => ({
  size: 20_000,
  unit: 'records',
  prepare(size, scratch) {
    const [file, output] = [traffic(scratch, size), path.join(scratch, 'exported')];
    return {
      command: () => timeCommand(tapline('export', file, '--format', format), expected).took,
      window: inWindow(scratch, [file], () => {
        fs.rmSync(output, { force: true });
        return timed(invoke('exportCapture', { capture: file, format, filter: '' }, output), ';');
      }),
    };
  },
});

const importing = (kind: 'lines' | 'har'): Feature => ({
  size: 20_000,
  unit: 'records',
  prepare(size, scratch) {
    const [file, source] = [traffic(scratch, size), path.join(scratch, `source.${kind}`)];
    fs.rmSync(source, { force: true });
    const records = fs
      .readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as { kind?: string; raw: string });
    if (kind === 'har') timeCommand(tapline('export', file, '--format', 'har', '--output', source), '');
    else
      fs.writeFileSync(
        source,
        records.flatMap((record) => (record.kind === 'frame' ? `${record.raw}\n` : [])).join(''),
      );
    return {
      command: () => timeCommand(tapline('show', source, '--filter', 'method:tools/list'), '40 tools').took,
      window: inWindow(scratch, [], () => timed(invoke('openCapture', source), ';')),
    };
  },
});

const FEATURES: Record<string, Feature> = {
  check: {
    size: 100,
    unit: 'tools',
    prepare(size, scratch) {
      const server = faulty('--tools', String(size));
      return {
        command: () => timeCommand(tapline('check', '--json', '--', ...server), '"findings"').took,
        window: inWindow(scratch, ['--', ...server], () =>
          timed(tab('check'), until(shows('[role=tabpanel]', 'annotations'))),
        ),
      };
    },
  },
  replay: {
    size: 1500,
    unit: 'records',
    prepare(size, scratch) {
      // A mock pauses after progress, which would be all that is timed.
      const file = writeTraffic(path.join(scratch, 'feature.tapline'), { records: size, isQuiet: true });
      const server = tapline('mock', file);
      return {
        command: () => timeCommand(tapline('replay', file, '--', ...server), ' 0 changed').took,
        window: inWindow(scratch, [file], async (ui) => {
          await ui.launch(server);
          await ui.sidebar('Captures').first().click();
          await ui.tab('Replay').click();
          await ui.field('Against').selectOption({ index: 1 });
          return timed(click(element('button', 'Start replay')), DONE);
        }),
      };
    },
  },
  diff: {
    size: 10_000,
    unit: 'records',
    prepare(size, scratch) {
      const [file, other] = [
        traffic(scratch, size),
        writeTraffic(path.join(scratch, 'other.tapline'), { records: size }),
      ];
      return {
        command: () => timeCommand(tapline('diff', file, other), ' 0 changed').took,
        window: inWindow(scratch, [file], async (ui) => {
          await ui.page.evaluate(timed(invoke('openCapture', other), ';'));
          await ui.tab('Replay').click();
          await ui.field('Against').selectOption(other);
          return timed(click(element('button', 'Compare')), DONE);
        }),
      };
    },
  },
  'mock, to its first answer': {
    size: 20_000,
    unit: 'records',
    prepare(size, scratch) {
      const file = traffic(scratch, size);
      return {
        command: () => timeCommand(floorCommand(process.execPath, tapline('mock', file)), 'tool_39').took,
        window: inWindow(scratch, [file], () =>
          timed(
            invoke('startMock', file, { port: 0, latency: false }),
            `; while (!${invoke('state')}.mocks[0]?.url) await new Promise((resolve) => setTimeout(resolve, 10));`,
          ),
        ),
      };
    },
  },
  'import JSON-RPC lines': importing('lines'),
  'import HAR': importing('har'),
  'export a capture': exporting('capture', 'tool_39'),
  'export HAR': exporting('har', '"entries"'),
  'export OTLP': exporting('otlp', '"resourceSpans"'),
  statistics: {
    size: 100_000,
    unit: 'records',
    prepare: (size, scratch) => ({
      window: inWindow(scratch, [traffic(scratch, size)], async ({ page }) => {
        await page.evaluate(timed(until(`${shows('footer', 'frames')} && !${shows('footer', 'Reading')}`)));
        return timed(tab('stats'), until(shows('[role=tabpanel]', 'tool_39')));
      }),
    }),
  },
  'form, opened': {
    size: 50,
    unit: 'fields',
    prepare: (size, scratch) => ({
      window: inWindow(scratch, ['--', ...wideForm(scratch, size)], () => openForm(size)),
    }),
  },
  'form, a key': {
    size: 50,
    unit: 'fields',
    prepare: (size, scratch) => ({
      window: () =>
        inFreshWindow(scratch, ['--', ...wideForm(scratch, size)], async ({ page }) => {
          await page.evaluate(openForm(size));
          await page.getByText('Fill in an example').click();
          await page.locator('[data-pointer="/field24"] textarea').focus();
          await page.evaluate(TIME_KEYS);
          await page.keyboard.type('the quick brown fox', { delay: 60 });
          const times = await page.evaluate<number[]>('keyTimes');
          return { took: median(times), stall: Math.max(...times) };
        }),
    }),
  },
  'JSON editor, first use': {
    size: 50,
    unit: 'fields',
    prepare: (size, scratch) => ({
      window: inWindow(scratch, ['--', ...wideForm(scratch, size)], async ({ page }) => {
        await page.evaluate(openForm(size));
        await page.getByText('Fill in an example').click();
        return timed(click(element('button', 'JSON')), until(shows('.view-lines', 'field1')));
      }),
    }),
  },
};

const openForm = (size: number): string => timed(tab('tools'), until(element(`[data-pointer="/field${size - 1}"]`)));

function wideForm(scratch: string, size: number): string[] {
  const kinds = [{ type: 'string' }, { type: 'integer' }, { type: ['string', 'null'] }, { enum: ['a', 'b'] }];
  const fields = Array.from({ length: size }, (_, index) => [
    `field${index}`,
    { ...kinds[index % 4], description: `Field ${index}` },
  ]);
  return listed(scratch, [{ name: 'wide', inputSchema: { type: 'object', properties: Object.fromEntries(fields) } }]);
}

export async function benchFeatures(scratch: string): Promise<void> {
  const rows: string[][] = [];
  const growth = (times: number[]): string =>
    times.length === 0 ? '' : `${times.map(milliseconds).join(', ')} (${ratio(times[1]!, times[0]!)})`;
  for (const [name, { size, unit, prepare }] of Object.entries({ ...FEATURES, ...TESTERS }).filter(([one]) =>
    isWanted(one),
  )) {
    const [commands, windows]: [number[], Sample[][]] = [[], []];
    for (const scale of [1, 10]) {
      const { command, window } = prepare(size * scale, scratch);
      if (command) commands.push(median((await inTurns(RUNS, [command]))[0]!));
      windows.push(...(await inTurns(RUNS, [window])));
    }
    rows.push([
      name,
      `${size.toLocaleString('en')} ${unit}`,
      growth(commands),
      growth(windows.map((runs) => median(runs.map(({ took }) => took)))),
      longestStall(windows.flat()),
    ]);
  }
  printTable(
    ['Feature', 'Usual size', 'Command line: usual, ten times', 'Window: usual, ten times', 'Longest stall'],
    rows,
  );
}
