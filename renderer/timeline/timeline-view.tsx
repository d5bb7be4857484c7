import './timeline.css';
import { ArrowDownToLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { BreakpointsButton } from '../breakpoints/indicators.tsx';
import { DetailPane } from '../detail/detail-pane.tsx';
import { isLive, type Session } from '../session/session.ts';
import { setCursor, setPlace, useCursor, usePlace } from '../store.ts';
import { Split } from '../ui/split.tsx';
import { FilterBox } from './filter-box.tsx';
import { HandshakeStrip } from './handshake-strip.tsx';
import { RowList } from './row-list.tsx';
import { useFirstRow } from './use-first-row.ts';

export function TimelineView({ session }: { session: Session }): ReactNode {
  const { path } = session;
  const { filter } = usePlace();
  const follow = useCursor(path).follow ?? isLive(session);
  useFirstRow(session, filter);
  const list = (
    <div className="pane timeline">
      <div className="bar line">
        <FilterBox path={path} query={filter} onChange={(query) => setPlace({ filter: query })} />
        <BreakpointsButton selected={session} />
        <button
          className="button"
          aria-pressed={follow}
          aria-label="Follow"
          title="Follow: keep the newest row in view"
          onClick={() => setCursor(path, { follow: !follow })}
        >
          <ArrowDownToLine />
          <span className="if-wide">Follow</span>
        </button>
      </div>
      <RowList session={session} filter={filter} follow={follow} />
    </div>
  );
  return (
    <>
      <HandshakeStrip session={session} />
      <Split
        id="timeline"
        panes={[
          { name: 'rows', minSize: 360, content: list },
          { name: 'detail', size: '31%', minSize: 260, content: <DetailPane session={session} /> },
        ]}
      />
    </>
  );
}
