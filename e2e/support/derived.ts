/** Asks for everything that Tapline derives from a capture. Whatever throws is a fault. */
import type { CaptureReader } from '../../electron/engine/capture/reader.ts';
import { CheckViews } from '../../electron/engine/check/check-views.ts';
import { UsageError } from '../../electron/engine/failure.ts';
import { hostComparisonLines } from '../../electron/engine/host-taps/host-report.ts';
import { Recording } from '../../electron/engine/mock/recording.ts';
import { Session } from '../../electron/engine/mock/session.ts';
import { Comparison } from '../../electron/engine/replay/comparison.ts';
import { diffCaptures } from '../../electron/engine/replay/diff.ts';
import { reported } from '../../electron/engine/replay/reported.ts';
import { Script } from '../../electron/engine/replay/script.ts';
import { exportCapture } from '../../electron/engine/transfer/export/export-capture.ts';
import type { CaptureView } from '../../electron/engine/view/capture-view.ts';
import { curlOf } from '../../electron/engine/view/http-detail.ts';
import { OpenViews } from '../../electron/engine/view/open-views.ts';
import { LIST_NAMES } from '../../shared/protocol/catalog.ts';
import { parseFrame } from '../../shared/protocol/message.ts';
import { asJson, asText } from '../../shared/replay/report.ts';
import { EXPORT_FORMATS } from '../../shared/transfer/formats.ts';

function browse(view: CaptureView) {
  const { rows } = view.reader.timeline;
  while (view.checker.advance());
  const answers: unknown[] = [
    view.overview(),
    view.rows('', 0, 1000),
    view.rows('a is:frame', 0, 9),
    view.catalogChanges(),
  ];
  answers.push(view.stats({ by: 'calls', isAscending: true }, 100), ...LIST_NAMES.map((list) => view.catalog(list)));
  for (let row = 0; row < rows.count; row++)
    answers.push(view.detail(row, 0), view.checkCall(row), view.sentAt(rows.startOf(row)), curlOf(view.reader, row));
  return answers;
}

function compare(one: CaptureReader, other: CaptureReader) {
  const comparison = new Comparison(new Script(() => one), new Script(() => other));
  Array.from(diffCaptures(comparison));
  const steps = reported(comparison, []);
  JSON.parse(asJson(steps));
  return [asText(steps), hostComparisonLines(one, other)];
}

async function mock(file: string, reader: CaptureReader) {
  const { rows } = reader.timeline;
  let recording: Recording;
  try {
    recording = new Recording(file);
  } catch (error) {
    if (error instanceof UsageError) return;
    throw error;
  }
  const session = new Session({ recording, latency: false, answered: () => {}, missed: () => {} });
  session.close();
  for (let row = 0; row < rows.count; row++) {
    if (rows.kindOf(row) !== 'request' || rows.sideOf(row) !== 'client') continue;
    const { text } = reader.load(rows.first.get(row));
    const reply = await session.receive(text, parseFrame(text), { send: JSON.parse, signal: AbortSignal.timeout(50) });
    JSON.parse(reply ?? 'null');
  }
  recording.reader.file.close();
}

async function exportAll(capture: string) {
  for (const format of EXPORT_FORMATS)
    await exportCapture({ capture, format, filter: '' }, async (batches) => {
      let text = '';
      for await (const batch of batches) text += batch;
      if (format === 'har' || format === 'otlp') JSON.parse(text);
    });
}

/** `other` is what it is compared with. */
export async function deriveAll(file: string, other: string = file) {
  const views = new OpenViews(() => {});
  try {
    const [view, { reader }] = [views.whole(file), views.whole(other)];
    const checks = new CheckViews(views);
    const against = [view.reader, reader].every(({ timeline }) => timeline.session.lists.tools) ? other : undefined;
    const answers = [browse(view), checks.summary({ path: file, silenced: [], neighbours: [], against })];
    // They cross to the window as JSON.
    JSON.stringify([answers, compare(view.reader, reader), compare(reader, view.reader)]);
    await mock(file, view.reader);
    await exportAll(file);
    return view.overview();
  } finally {
    for (const path of [file, other]) views.close(path);
  }
}
