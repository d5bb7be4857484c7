import './detail.css';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RowDetail } from '../../shared/capture/view.ts';
import { api } from '../api.ts';
import { openRequest } from '../catalog/open-request.ts';
import type { Session } from '../session/session.ts';
import { attempt, useCursor } from '../store.ts';
import { PositionField } from '../ui/fields.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { Notes } from '../ui/note.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { useLiveQuery } from '../use-query.ts';
import { HeadersView } from './headers-view.tsx';
import { OverviewPane } from './overview-pane.tsx';
import { PartView } from './part-view.tsx';
import { RawView } from './raw-view.tsx';
import { RowNote } from './row-note.tsx';
import { TimingView } from './timing-view.tsx';

const TABS = [
  { id: 'message', name: 'Message' },
  { id: 'raw', name: 'Raw' },
  { id: 'headers', name: 'Headers' },
  { id: 'timing', name: 'Timing' },
];

function UpdateStepper({
  count,
  nth,
  onChange,
}: {
  count: number;
  nth: number;
  onChange(nth: number): void;
}): ReactNode {
  const at = nth < 0 ? count - 1 : nth;
  return (
    <div className="bar line dim">
      <PositionField label="Record" className="line grow" index={at} count={count} onChange={onChange} />
      <IconButton label="Earlier record" disabled={at === 0} onClick={() => onChange(at - 1)}>
        <ChevronLeft />
      </IconButton>
      <IconButton label="Later record" disabled={at === count - 1} onClick={() => onChange(at + 1)}>
        <ChevronRight />
      </IconButton>
    </div>
  );
}

function MessageView({
  session,
  detail: { row, notes, parts, request, http },
}: {
  session: Session;
  detail: RowDetail;
}): ReactNode {
  return (
    <div className="body stack" tabIndex={0} key={row.id}>
      <Notes notes={notes} />
      {request && (
        <div>
          <button className="button" onClick={() => attempt(openRequest(session, request))}>
            Open in its form
          </button>
        </div>
      )}
      {parts.length === 1 &&
        row.httpStatus! >= 300 &&
        http?.parts
          .filter(({ role }) => role === 'Response body')
          .map((part) => <PartView key={part.entry} path={session.path} part={part} />)}
      {parts
        .filter(({ tree }) => row.kind !== 'event' || tree)
        .map((part) => (
          <PartView key={part.entry} path={session.path} part={part} />
        ))}
    </div>
  );
}

export function DetailPane({ session }: { session: Session }): ReactNode {
  const { path } = session;
  const { row } = useCursor(path);
  const [tab, setTab] = useState('message');
  const [update, setUpdate] = useState({ row, nth: -1 });
  const nth = update.row === row ? update.nth : -1;
  const { value: detail, error } = useLiveQuery(
    path,
    () => (row === undefined ? undefined : api.detail(path, row, nth)),
    [row, nth],
  );
  const isHttp = session.overview.header.target?.transport === 'http';
  if (row === undefined) return <OverviewPane session={session} />;
  return (
    <section className="pane side" aria-label="Details">
      <Tabs label="Details" tabs={TABS.filter(({ id }) => id !== 'headers' || isHttp)} current={tab} onChange={setTab}>
        {error && <p className="bar error">{error}</p>}
        {detail && detail.row.kind !== 'request' && detail.partCount > 1 && (
          <UpdateStepper count={detail.partCount} nth={nth} onChange={(chosen) => setUpdate({ row, nth: chosen })} />
        )}
        {detail && (tab === 'headers' || (tab === 'message' && detail.row.kind === 'http')) && (
          <HeadersView path={path} detail={detail} />
        )}
        {detail && tab === 'message' && detail.row.kind !== 'http' && <MessageView session={session} detail={detail} />}
        {detail && tab === 'raw' && (
          <RawView
            path={path}
            parts={detail.row.kind === 'http' ? (detail.http?.parts ?? detail.parts) : detail.parts}
          />
        )}
        {detail && tab === 'timing' && <TimingView session={session} detail={detail} />}
      </Tabs>
      {detail && <RowNote key={detail.row.id} path={path} row={detail.row} />}
    </section>
  );
}
