/** What a breakpoint or a fault did to a row: the frame as it came, as it went on, and their difference. */
import { type Intervention, NOTED_LENGTH } from '../../../shared/breakpoints/interventions.ts';
import { PROBLEMS } from '../../../shared/capture/problems.ts';
import type { Evidence } from '../../../shared/capture/record.ts';
import type { Note } from '../../../shared/capture/view.ts';
import { jsonDiff } from '../../../shared/compare/json-diff.ts';
import { clip } from '../../../shared/format.ts';
import type { CaptureReader } from '../capture/reader.ts';

/** A row of progress may stand for thousands of frames. */
const MAX_NOTES = 5;

function noteOf(reader: CaptureReader, { entry, substitute, eventRow, type }: Intervention): Note {
  const original = reader.load(entry);
  const event = reader.load(reader.timeline.rows.first.get(eventRow));
  const sent = substitute === undefined ? undefined : reader.load(substitute);
  const isAnswer = type === 'request' && sent?.record.data?.injected === 'reply';
  const evidence: Evidence[] = [[isAnswer ? 'Never passed on' : 'Original', clip(original.text, NOTED_LENGTH)]];
  if (sent) evidence.push([isAnswer ? 'Answer' : 'Sent instead', clip(sent.text, NOTED_LENGTH)]);
  if (sent?.record.kind === 'frame' && event.record.data?.action === 'edit') {
    const lines = jsonDiff(original.span, sent.span).flatMap(({ pointer, lines: changed }) =>
      [pointer].concat(changed.map(({ mark, text }) => `${mark} ${text}`)),
    );
    evidence.unshift(['Difference', clip(lines.join('\n'), NOTED_LENGTH) || 'Only in spelling or order']);
  }
  return { severity: 'info', title: event.text, text: PROBLEMS.altered.why, evidence };
}

export const interventionNotes = (reader: CaptureReader, row: number): Note[] =>
  [...(reader.timeline.interventions.byRow.get(row) ?? [])].slice(-MAX_NOTES).map((one) => noteOf(reader, one));
