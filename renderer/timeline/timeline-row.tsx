import { StickyNote } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { isOpen } from '../../shared/capture/tables.ts';
import type { Row } from '../../shared/capture/view.ts';
import { formatBytes, formatClock, formatDuration, oneLine } from '../../shared/format.ts';

export const ROW_HEIGHT = 27;

const HEADINGS = ['Time', ' ', 'Method', 'Summary', 'Status', 'Size', 'Took', '  '];

const TONES: Partial<Record<Row['status'], string>> = { ok: 'good', 'needs input': 'warning' };

export function RowHeadings(): ReactNode {
  return (
    <div className="timeline-row headings" aria-hidden>
      {HEADINGS.map((name) => (
        <span key={name}>{name}</span>
      ))}
    </div>
  );
}

function markOf({ kind, from, severity }: Row): [mark: string, tone: string, name: string] {
  if (kind === 'stderr') return ['≡', 'dim', 'stderr'];
  if (kind === 'noise' || (kind === 'event' && severity)) return ['▲', severity!, severity!];
  if (from === 'tapline') return ['●', 'dim', 'event'];
  return from === 'client' ? ['→', 'accent', 'to the server'] : ['←', 'good', 'from the server'];
}

/** `isLive` tells a request that is still awaited from one that a saved capture never saw answered. */
export function StatusText({ row, isLive }: { row: Row; isLive: boolean }): ReactNode {
  const status = isOpen(row.status) && !isLive ? 'no reply' : row.status;
  const isRefused = row.httpStatus! >= 400 && (status === 'no reply' || status === 'error');
  const code = row.httpStatus && (row.kind === 'http' || isRefused) ? `HTTP ${row.httpStatus}` : undefined;
  const tone = row.severity ?? TONES[status] ?? 'dim';
  // On an event, the bare word would read as its outcome.
  const problem = row.kind === 'event' && row.problem === 'finding' ? 'see Check' : row.problem;
  return <span className={tone}>{code ?? (status === 'ok' || status === '' ? problem : undefined) ?? status}</span>;
}

export function NoteMark({ note }: { note?: string }): ReactNode {
  if (!note) return undefined;
  return (
    <span className="note-mark" title={oneLine(note, 400)}>
      <StickyNote role="img" aria-label="Note" aria-hidden={false} />
      <span className="clipped">{oneLine(note, 120)}</span>
    </span>
  );
}

interface TimelineRowProps {
  row: Row;
  index: number;
  isSelected: boolean;
  /** The time that the waterfall's width stands for. */
  span: number;
  /** The present, for a request that is still awaited. */
  now?: number;
  onChoose(row: number, isExtending: boolean): void;
}

export const TimelineRow = memo(function TimelineRow({
  row,
  index,
  isSelected,
  span,
  now,
  onChoose,
}: TimelineRowProps): ReactNode {
  const [mark, tone, markName] = markOf(row);
  const isFrame =
    row.kind === 'request' || row.kind === 'notification' || row.kind === 'progress' || row.kind === 'http';
  const took = now === undefined ? row.duration : Math.max(0, now - row.t);
  const percent = (ms: number): string => `${(100 * ms) / (span || 1)}%`;
  const barTone = row.severity === 'error' ? 'error' : row.status === 'ok' || row.status === 'waiting' ? tone : 'dim';
  const isQuiet = (row.kind === 'event' || row.kind === 'stderr') && !row.severity;
  return (
    // The grid's own keys move the selection.
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events
    <div
      id={`row-${row.id}`}
      className="timeline-row"
      role="row"
      aria-rowindex={index + 1}
      aria-selected={isSelected}
      onClick={({ shiftKey }) => onChoose(row.id, shiftKey)}
    >
      <span role="gridcell" className="dim">
        {formatClock(row.t)}
      </span>
      <span role="gridcell" className={tone} aria-label={markName}>
        {mark}
      </span>
      <span role="gridcell" className={isFrame ? 'mono' : (row.severity ?? 'dim')} title={row.label}>
        {row.nested && ' └ '}
        {row.label}
      </span>
      <span
        role="gridcell"
        className={`${row.kind === 'stderr' || row.kind === 'noise' ? 'mono' : ''} ${isQuiet ? 'dim' : ''}`}
      >
        <NoteMark note={row.note} />
        {row.text}
        {row.text && ' '}
        {row.hint && <span className="dim">{row.hint}</span>}
      </span>
      <span role="gridcell">{(row.status || row.problem) && <StatusText row={row} isLive={now !== undefined} />}</span>
      <span role="gridcell" className="dim">
        {row.kind !== 'event' && formatBytes(row.size)}
      </span>
      <span role="gridcell">{took !== undefined && formatDuration(took)}</span>
      <span role="gridcell">
        {took !== undefined && (
          <i
            className={`${barTone} ${row.status === 'waiting' ? 'waiting' : ''}`}
            style={{ marginLeft: `min(${percent(row.t)}, 100% - 3px)`, width: percent(took) }}
          />
        )}
      </span>
    </div>
  );
});
