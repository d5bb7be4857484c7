import { PROBLEMS, problemsOfRow, severityOf } from '../../../shared/capture/problems.ts';
import { combine } from '../../../shared/capture/summary.ts';
import { NONE, type RowKind } from '../../../shared/capture/tables.ts';
import type { Row } from '../../../shared/capture/view.ts';
import { formatCount, oneLine } from '../../../shared/format.ts';
import type { CaptureReader } from '../capture/reader.ts';

const KIND_LABELS: Partial<Record<RowKind, string>> = {
  noise: 'text on stdout',
  reply: 'reply',
  invalid: 'not JSON-RPC',
};

const EVENT_LABELS = new Map([
  ['launch', 'launched'],
  ['connect', 'connecting'],
  ['disconnect', 'disconnected'],
  ['auth', 'OAuth'],
  ['unanswered', 'gave up'],
  ['close', 'stopping'],
  ['exit', 'exited'],
  ['timeout', 'gave up'],
  ['failure', 'failed'],
  ['import', 'imported'],
  ['trim', 'trimmed'],
  ['breakpoint', 'breakpoint'],
  ['probe', 'probing'],
  ['load', 'load run'],
  ['agent', 'dry run'],
  ['app', 'MCP App'],
]);

export function describeRow(reader: CaptureReader, id: number): Row {
  const { rows, followUps, notes } = reader.timeline;
  const kind = rows.kindOf(id);
  const status = rows.statusOf(id);
  const count = rows.entryCount.get(id);
  const latest = reader.gist(followUps.latestEntryOf(id) ?? rows.last.get(id));
  const hasReply = kind === 'request' && count > 1;
  const [problem] = problemsOfRow(rows, id);
  const duration = rows.duration.get(id);

  let label = rows.methodOf(id) || (KIND_LABELS[kind] ?? EVENT_LABELS.get(latest.event ?? '') ?? latest.event ?? kind);
  if (kind === 'progress') label = `progress ×${formatCount(count)}`;
  if (kind === 'stderr' && count > 1) label = `stderr ×${formatCount(count)}`;
  if (problem === 'streamNoise' || problem === 'clientNoise') label = 'not JSON';
  if (problem === 'unreadable') label = 'damaged line';
  const own = hasReply ? reader.gist(rows.first.get(id)).summary : latest.summary;
  return {
    ...(hasReply && status !== 'declined' ? combine(own, latest.summary) : own),
    ...(kind === 'stderr' && count > 1 && { text: '', hint: 'about the probe, and no fault of the server' }),
    id,
    t: rows.startOf(id),
    kind,
    from: rows.sideOf(id),
    label: oneLine(label, 120),
    status,
    problem: problem && PROBLEMS[problem].label,
    severity: severityOf(rows, id),
    size: rows.size.get(id),
    duration: duration === NONE ? undefined : duration,
    httpStatus: rows.httpStatus.get(id) || undefined,
    nested: rows.parent.get(id) !== NONE,
    note: notes.byRow.get(id),
  };
}
