import fs from 'node:fs';
import type { CaptureRecord } from '../../../../shared/capture/record.ts';
import type { ExportFormat, ExportReport, ExportRequest } from '../../../../shared/transfer/formats.ts';
import { writeWhole } from '../../capture/whole-file.ts';
import { UsageError } from '../../failure.ts';
import { report, throwIfCancelled } from '../../work/progress.ts';
import { inBatches, readToEnd } from '../../work/slices.ts';
import { asCapture } from './capture.ts';
import { asHar } from './har.ts';
import { asMermaid } from './mermaid.ts';
import { asOtlp } from './otlp.ts';
import { type Exporter, Selection } from './selection.ts';

const EXPORTERS: Record<ExportFormat, Exporter> = { capture: asCapture, har: asHar, mermaid: asMermaid, otlp: asOtlp };

export interface Destination {
  file: string;
  /** The user has agreed to replace what is there. */
  replaces?: boolean;
}

/** Each pass goes through the records in order, so the one in hand tells how far it is. */
class ReportedSelection extends Selection {
  private stage = 'Looking for secrets';

  override record(entry: number): CaptureRecord {
    this.reached(entry);
    return super.record(entry);
  }

  *written(format: ExportFormat): Generator<string> {
    this.stage = 'Writing';
    let pieces = 0;
    for (const piece of EXPORTERS[format](this)) {
      // HAR asks for each record. The others give a piece for each.
      if (format !== 'har') this.reached(pieces++);
      yield piece;
    }
  }

  private reached(entry: number): void {
    report(this.stage, entry / this.reader.timeline.entries.count);
  }
}

export async function exportCapture(
  { capture, format, filter }: ExportRequest,
  write: (batches: AsyncIterable<string>) => Promise<void>,
): Promise<ExportReport> {
  const selection = new ReportedSelection(capture);
  try {
    await readToEnd(() => selection.reader);
    await selection.prepare(filter);
    if (selection.rowCount === 0 && filter.trim())
      throw new UsageError('No row matches the filter, so there is nothing to export.');
    await write(inBatches(selection.written(format)));
    return { rows: selection.rowCount, masked: selection.scanner.masked, notes: selection.notes };
  } finally {
    selection.reader.file.close();
  }
}

export async function exportToFile(request: ExportRequest, { file, replaces }: Destination): Promise<ExportReport> {
  const check = (): void => {
    throwIfCancelled();
    if (!fs.existsSync(file)) return;
    if (fs.realpathSync.native(file) === fs.realpathSync.native(request.capture))
      throw new UsageError(`${file} is the capture itself. Choose another name.`);
    if (!replaces)
      throw new UsageError(`${file} exists, and is left as it is. Choose another name, or remove it first.`);
  };
  check();
  return exportCapture(request, (batches) => writeWhole(file, batches, check));
}
