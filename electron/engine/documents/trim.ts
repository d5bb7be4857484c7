/** Copies some rows of a capture into a new one, byte for byte. */
import type { RowChoice } from '../../../shared/api/documents.ts';
import { parseFilter } from '../../../shared/capture/filter.ts';
import { eventLine } from '../../../shared/capture/record.ts';
import { formatCount, plural } from '../../../shared/format.ts';
import { CaptureReader } from '../capture/reader.ts';
import { writeWhole } from '../capture/whole-file.ts';
import { RowFilter } from '../view/row-filter.ts';
import { report, throwIfCancelled } from '../work/progress.ts';
import { inSlices, readToEnd } from '../work/slices.ts';
import { renameLine } from './annotate.ts';
import { KeptRows } from './kept-rows.ts';

const CHUNK_BYTES = 1_000_000;

async function chosenRows(reader: CaptureReader, { filter: query, range }: RowChoice): Promise<number[]> {
  const filter = new RowFilter(reader, parseFilter(query));
  await inSlices(() => {
    report('Finding the rows', filter.progress);
    return filter.advance();
  });
  if (filter.count === 0) throw new Error('No row matches the filter, so there is nothing to keep.');
  const ends = range?.map((row) => filter.positionOf(row)) ?? [0, filter.count - 1];
  const [first, last] = [Math.min(...ends), Math.max(...ends)];
  if (first < 0) throw new Error('The filter hides an end of the selection. Select the rows again.');
  return Array.from({ length: last - first + 1 }, (_, index) => filter.at(first + index));
}

function* bytesOf({ file, offset: indexed }: CaptureReader, start: number, end: number): Generator<Buffer> {
  for (let offset = start; offset < end; offset += CHUNK_BYTES) {
    report('Copying', offset / indexed);
    yield file.read({ offset, length: Math.min(CHUNK_BYTES, end - offset) });
  }
}

/** Neighbouring lines are read as one. */
function* trimmed(reader: CaptureReader, kept: KeptRows, name: string): Generator<Buffer | string> {
  const { entries, rows, notes } = reader.timeline;
  const run = { start: 0, end: reader.recordsStart - 1 };
  let lastTime = 0;
  let keptRows = 0;
  for (let entry = 0; entry < entries.count; entry++) {
    const row = entries.row.get(entry);
    if (!kept.has(row)) continue;
    if (rows.first.get(row) === entry) keptRows++;
    lastTime = Math.max(lastTime, entries.time.get(entry));
    const { offset, length } = entries.placeOf(entry);
    if (offset > run.end + 1) {
      yield* bytesOf(reader, run.start, run.end + 1);
      run.start = offset;
    }
    run.end = offset + length;
  }
  // The original's last line may have no line feed.
  yield* bytesOf(reader, run.start, run.end);
  yield '\n';
  const sentence = `Trimmed to ${formatCount(keptRows)} of ${plural(rows.count, 'row')}.`;
  yield eventLine(lastTime, 'trim', sentence, { kept: keptRows, of: rows.count });
  yield notes.linesFor(notes.byRow, kept.has);
  yield renameLine(name);
}

/** The new file appears whole or not at all. */
export async function trim(source: string, choice: RowChoice, name: string, destination: string): Promise<void> {
  // An open view could grow, or be closed, between two slices.
  const reader = new CaptureReader(source);
  try {
    await readToEnd(() => reader);
    const kept = new KeptRows(reader, await chosenRows(reader, choice));
    await writeWhole(destination, trimmed(reader, kept, name), throwIfCancelled);
  } finally {
    reader.file.close();
  }
}
