import { Fragment, type ReactNode } from 'react';
import type { RowDetail } from '../../shared/capture/view.ts';
import { formatBytes, formatDuration, oneLine } from '../../shared/format.ts';
import type { Session } from '../session/session.ts';

export function TimingView({
  session,
  detail: { row, parts, http },
}: {
  session: Session;
  detail: RowDetail;
}): ReactNode {
  const started = Date.parse(session.overview.header.started ?? '');
  const clock = (t: number): string =>
    new Date(started + t).toLocaleTimeString(undefined, {
      hourCycle: 'h23',
      hour: '2-digit',
      minute: '2-digit',
      second: '2-digit',
      fractionalSecondDigits: 3,
    });
  return (
    <div className="body stack">
      <dl className="facts">
        {parts.map(({ entry, role, t, from, size }) => (
          <Fragment key={entry}>
            <dt>{role}</dt>
            <dd>
              {t.toFixed(3)} ms into the capture
              <p className="dim">
                {[!Number.isNaN(started) && clock(t), `from ${from}`, size > 0 && formatBytes(size)]
                  .filter(Boolean)
                  .join(' · ')}
              </p>
            </dd>
          </Fragment>
        ))}
        {row.duration !== undefined && (
          <>
            <dt>Took</dt>
            <dd>
              {formatDuration(row.duration)}
              <p className="dim">
                From writing the request to{' '}
                {parts.length > 1 ? 'reading the last byte of its reply' : 'giving up on it'}
              </p>
            </dd>
          </>
        )}
      </dl>
      {http && (
        <div className="labelled">
          <h3 className="heading">From the HTTP request</h3>
          <dl className="facts moments">
            {http.moments.map(([label, ms], index) => (
              <Fragment key={index}>
                <dt>{formatDuration(ms)}</dt>
                <dd>{oneLine(label, 100)}</dd>
              </Fragment>
            ))}
          </dl>
        </div>
      )}
    </div>
  );
}
