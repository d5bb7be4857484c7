/** A row of the timeline as text, for an agent and for the terminal alike. */
import type { Row } from '../../../shared/capture/view.ts';
import { formatBytes, formatClock, formatDuration, oneLine } from '../../../shared/format.ts';

function arrowOf({ kind, from }: Row): string {
  if (kind === 'event' || kind === 'stderr') return '·';
  return from === 'client' ? '→' : '←';
}

function statusOf({ kind, status, httpStatus, problem }: Row): string {
  if (status === 'waiting') return 'no reply';
  return [httpStatus! >= 300 || kind === 'http' ? httpStatus : '', status, problem].filter(Boolean).join(', ');
}

/** Padded to line up in columns. */
export function cellsOf(row: Row): string[] {
  return [
    formatClock(row.t).padStart(9),
    arrowOf(row),
    `${row.nested ? '└ ' : ''}${row.label}`.padEnd(26),
    statusOf(row).padEnd(10),
    (row.kind === 'event' ? '' : formatBytes(row.size)).padStart(7),
    (row.duration === undefined ? '' : formatDuration(row.duration)).padStart(8),
    ` ${row.text} ${row.hint}${row.note ? ` # ${oneLine(row.note, 240)}` : ''}`.replace(/^ +/, ' '),
  ];
}
