/** Turns another tool's file into an ordinary capture, whose first row says what the source lacked. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { CAPTURE_EXTENSION, type CaptureHeader, FORMAT_VERSION } from '../../../../shared/capture/record.ts';
import { formatBytes, formatCount, plural } from '../../../../shared/format.ts';
import { MAX_CAPTURE_BYTES } from '../../../../shared/limits.ts';
import { SecretScanner } from '../../../../shared/secrets/scanner.ts';
import { describeMasked } from '../../../../shared/transfer/formats.ts';
import { toMicroseconds } from '../../../../shared/transfer/instants.ts';
import { writeWhole } from '../../capture/whole-file.ts';
import { dataFolder, ensureFolder } from '../../data-folder.ts';
import { UsageError } from '../../failure.ts';
import { report, throwIfCancelled } from '../../work/progress.ts';
import { inBatches, isSliceOver, pause } from '../../work/slices.ts';
import { maskRecord } from '../mask-record.ts';
import { type Format, recognise } from './recognise.ts';
import { SourceFile } from './source-file.ts';
import { eventAt, type Findings, type Reading } from './source.ts';

function sentencesOf(
  file: SourceFile,
  format: Format,
  { unreadable, lacks, notes }: Findings,
  masked: string[],
): string[] {
  const more = unreadable.count - unreadable.places.length;
  return [
    `Imported ${path.basename(file.path)} as ${format.name}.`,
    ...(unreadable.count > 0
      ? [`Could not read ${unreadable.places.join(', ')}${more > 0 ? ` and ${formatCount(more)} more` : ''}.`]
      : []),
    ...file.flaws,
    ...(lacks.size > 0 ? [`It lacks ${new Intl.ListFormat('en-GB').format(lacks)}.`] : []),
    ...notes,
    ...(masked.length > 0 ? [describeMasked(masked)] : []),
  ];
}

function* recordLines({ records }: Reading, total: number, start: number, scanner: SecretScanner): Generator<string> {
  let done = 0;
  let t = 0;
  let conn = 1;
  let bytes = 0;
  for (const record of records) {
    report('Writing the capture', done++ / total);
    if (!Number.isNaN(record.t)) t = toMicroseconds(record.t - start);
    conn = record.conn ?? conn;
    const line = `${JSON.stringify({ ...maskRecord(record, scanner), t, conn })}\n`;
    if ((bytes += Buffer.byteLength(line)) > MAX_CAPTURE_BYTES)
      throw new UsageError(`The import would be over ${formatBytes(MAX_CAPTURE_BYTES)}, the limit for a capture.`);
    yield line;
  }
}

async function convert(file: SourceFile, capture: string): Promise<string[]> {
  const format = recognise(file);
  const read = await format.importer(file);
  const scanner = new SecretScanner();
  const { findings, records } = read();
  let earliest = Infinity;
  let hasTraffic = false;
  let count = 0;
  for (const record of records) {
    if (record.t < earliest) earliest = record.t;
    hasTraffic ||= (record.event as string) !== 'unreadable';
    maskRecord(record, scanner);
    count++;
    if (!isSliceOver()) continue;
    report(`Read ${plural(count, 'record')}`);
    await pause();
  }
  if (findings.target) scanner.target(findings.target);
  const problems = sentencesOf(file, format, findings, []).filter(
    (sentence) => !/^(?:Imported|It lacks)/.test(sentence),
  );
  if (!hasTraffic)
    throw new UsageError([`${file.path} reads as ${format.name}, but holds no MCP traffic.`, ...problems].join(' '));

  const start = Math.floor(Number.isFinite(earliest) ? earliest : file.modified);
  // All that was learned is in the capture, so its count is known before the records are written.
  const masked = scanner.found;
  scanner.startMasking();
  const sentences = sentencesOf(file, format, findings, masked).map((sentence) => scanner.text(sentence));
  const header: CaptureHeader = {
    tapline: FORMAT_VERSION,
    started: new Date(start).toISOString(),
    name: scanner.text(findings.name ?? path.parse(file.path).name),
    target: findings.target && scanner.target(findings.target),
  };
  function* lines(): Generator<string> {
    yield `${JSON.stringify(header)}\n${JSON.stringify(eventAt(0, undefined, 'import', sentences.join(' ')))}\n`;
    yield* recordLines(read(), count, start, scanner);
  }
  await writeWhole(capture, inBatches(lines()), throwIfCancelled);
  return sentences;
}

/** Gives what the user should know about the import, a sentence at a time. */
export async function importFile(source: string, capture: string): Promise<string[]> {
  const file = new SourceFile(source);
  try {
    return await convert(file, capture);
  } finally {
    file.close();
  }
}

/** The capture is named after the file and its state, so opening that again finds it, with any notes on it. */
export async function importToLibrary(source: string): Promise<string> {
  const { size, mtimeMs } = fs.statSync(source);
  const state = createHash('sha256')
    .update(`${size} ${mtimeMs} ${fs.realpathSync(source)}`)
    .digest('hex');
  const stem = path
    .parse(source)
    .name.replace(/[^\w-]+/g, '-')
    .slice(0, 60);
  const capture = path.join(ensureFolder(dataFolder('captures')), `${stem}-${state.slice(0, 12)}${CAPTURE_EXTENSION}`);
  if (!fs.existsSync(capture)) await importFile(source, capture);
  return capture;
}
