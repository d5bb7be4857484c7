import type { ReactNode } from 'react';
import { oneLine } from '../../shared/format.ts';
import { isLive, type Session } from '../session/session.ts';
import { setCursor, showRow } from '../store.ts';

/** More phases than this, as with OAuth, take a second line, where widths would mean nothing. */
const MAX_STRETCHED = 7;

/** Each phase of the latest handshake. The width that is left over goes to those that took the time. */
export function HandshakeStrip({ session }: { session: Session }): ReactNode {
  const { path, overview } = session;
  if (overview.phases.length === 0) return undefined;
  const isStretched = overview.phases.length <= MAX_STRETCHED;
  return (
    <div className="handshake" role="group" aria-label="Handshake">
      <div className={`phases ${isStretched ? '' : 'wrap'}`}>
        {overview.phases.map(({ name, outcome, detail, ms, row }) => (
          <button
            key={name}
            data-outcome={outcome === 'waiting' && !isLive(session) ? 'skipped' : outcome}
            style={{ flexGrow: isStretched ? ms + 1 : 0 }}
            title={detail}
            onClick={() => showRow(path, row)}
          >
            {name}
            <small className="clipped">{oneLine(detail, 120)}</small>
          </button>
        ))}
      </div>
      {overview.identity && (
        <button className="handshake-more" onClick={() => setCursor(path, { row: undefined })}>
          Capabilities
          <small>both sides</small>
        </button>
      )}
    </div>
  );
}
