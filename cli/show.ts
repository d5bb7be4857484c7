import { CaptureReader } from '../electron/engine/capture/reader.ts';
import { describeRow } from '../electron/engine/view/describe-row.ts';
import { curlOf } from '../electron/engine/view/http-detail.ts';
import { cellsOf } from '../electron/engine/view/row-cells.ts';
import { RowFilter } from '../electron/engine/view/row-filter.ts';
import { parseFilter, type Term } from '../shared/capture/filter.ts';
import { bitOf } from '../shared/capture/problems.ts';
import { SIDES } from '../shared/capture/record.ts';
import { plural } from '../shared/format.ts';
import { captureAt } from './capture-argument.ts';
import { EXIT, type ExitCode, outputDrained, print, printJson, warn } from './output.ts';

const BATCH_LENGTH = 65_536;

function matching(reader: CaptureReader, terms: Term[]): RowFilter {
  const filter = new RowFilter(reader, terms);
  while (filter.advance());
  return filter;
}

function* rowLines(reader: CaptureReader, terms: Term[]): Generator<string> {
  const filter = matching(reader, terms);
  for (let position = 0; position < filter.count; position++)
    yield cellsOf(describeRow(reader, filter.at(position)))
      .join(' ')
      .trimEnd();
}

function* curlLines(reader: CaptureReader, terms: Term[]): Generator<string> {
  const filter = matching(reader, terms);
  for (let position = 0; position < filter.count; position++) {
    const row = filter.at(position);
    const command = reader.timeline.rows.sideOf(row) === 'client' ? curlOf(reader, row) : undefined;
    if (command) yield `${command}\n`;
  }
}

/** The records of the rows that match, in the file's order. Here `from:` picks records, so it can pick replies. */
function* recordLines(reader: CaptureReader, terms: Term[]): Generator<string> {
  const { entries, rows } = reader.timeline;
  const filter = matching(
    reader,
    terms.filter(({ field }) => field !== 'from'),
  );
  const sides = SIDES.map((side) =>
    terms.every((term) => term.field !== 'from' || term.values.includes(side) !== term.negated),
  );
  const chosen = new Uint8Array(rows.count);
  for (let position = 0; position < filter.count; position++) chosen[filter.at(position)] = 1;
  let printedOffset = -1;
  for (let entry = 0; entry < entries.count; entry++) {
    const row = entries.row.get(entry);
    const place = entries.placeOf(entry);
    const isRecord = !(rows.problems.get(row) & bitOf('unreadable'));
    if (!chosen[row] || !isRecord || !sides[entries.from.get(entry)] || place.offset === printedOffset) continue;
    printedOffset = place.offset;
    yield reader.file.read(place).toString().trim();
  }
}

export async function show(
  file: string,
  flags: { filter?: string; json?: boolean; curl?: boolean },
): Promise<ExitCode> {
  const terms = parseFilter(flags.filter ?? '');
  const reader = new CaptureReader(await captureAt(file));
  while (reader.advance());

  const write = flags.json ? printJson : print;
  const textLines = flags.curl ? curlLines : rowLines;
  let batch = '';
  for (const line of (flags.json ? recordLines : textLines)(reader, terms)) {
    batch += batch ? `\n${line}` : line;
    if (batch.length < BATCH_LENGTH) continue;
    write(batch);
    batch = '';
    if (!(await outputDrained())) break;
  }
  if (batch) write(batch);

  const damaged = reader.timeline.problems.get('unreadable');
  if (damaged) {
    const [line] = reader.lineNumbersOf([reader.timeline.rows.first.get(damaged.row)]).values();
    warn(
      `${file} has ${plural(damaged.count, 'damaged line')}, first at line ${line}. The records around ${damaged.count === 1 ? 'it' : 'them'} are whole.`,
    );
  }
  if (reader.cutOff) warn(`${file} is cut off in the middle of its last record. Everything before the cut is whole.`);
  return EXIT.fine;
}
