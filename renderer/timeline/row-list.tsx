import { type ReactNode, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import { isOpen } from '../../shared/capture/tables.ts';
import { plural } from '../../shared/format.ts';
import { api } from '../api.ts';
import { isLive, liveSince, type Session } from '../session/session.ts';
import { attempt, openDialog, setCursor, setPlace, useCursor, useStore } from '../store.ts';
import { ContextArea, type MenuAction } from '../ui/menu.tsx';
import { Alert, Empty } from '../ui/note.tsx';
import { useNow } from '../ui/use-now.ts';
import { VirtualList, type VirtualListHandle } from '../ui/virtual-list.tsx';
import { useLiveQuery } from '../use-query.ts';
import { rowActions } from './row-menu.ts';
import { ROW_HEIGHT, RowHeadings, TimelineRow } from './timeline-row.tsx';
import { useRange } from './use-range.ts';

/** Rows are fetched in steps of this many, with one step to spare on each side. */
const FETCH_STEP = 24;

export function RowList({ session, filter, follow }: { session: Session; filter: string; follow: boolean }): ReactNode {
  const { path, overview } = session;
  const { row: selected, mustShow } = useCursor(path);
  const range = useRange(path, filter);
  const isShiftDown = useRef(false);
  const list = useRef<VirtualListHandle>(null);
  const steps = useRef<Promise<void>>(Promise.resolve());
  const [first, setFirst] = useState(0);
  const [visible, setVisible] = useState(40);
  const onRange = useCallback((index: number, count: number) => {
    setFirst(Math.max(0, Math.floor(index / FETCH_STEP) - 1) * FETCH_STEP);
    setVisible(count);
  }, []);
  const start = follow ? -1 : first;
  const { value: page, error } = useLiveQuery(
    path,
    async () => ({ filter, ...(await api.rows(path, filter, start, visible + 3 * FETCH_STEP)) }),
    [filter, start, visible],
  );

  const isWaiting = isLive(session) && page?.rows.some(({ status }) => isOpen(status)) === true;
  const clock = useNow(isWaiting);
  const now = isWaiting ? Math.max(overview.end, clock - liveSince(session)!) : undefined;

  const isIndexed = overview.indexed === 1;
  // A row asked for from elsewhere is scrolled to once the list has rows. A filter that hides it gives way.
  const reveal = useEffectEvent(async (): Promise<void> => {
    if (selected === undefined || follow) return;
    const position = await api.position(path, filter, selected);
    if (position < 0 && !isIndexed) return;
    if (position < 0 && mustShow && filter) return setPlace({ filter: '' });
    if (position >= (page?.total ?? 0)) return;
    if (position >= 0) list.current?.reveal(position);
    if (mustShow) setCursor(path, { mustShow: false });
  });
  const isCurrent = page?.filter === filter;
  // In a capture that is still being indexed, the row may be yet to come.
  const awaitedRows = mustShow && `${page?.total} ${isIndexed}`;
  useEffect(() => {
    if (isCurrent) attempt(reveal());
  }, [isCurrent, mustShow, awaitedRows]);

  const hasRows = page !== undefined && page.total > 0;
  const choose = useCallback(
    (row: number, isExtending: boolean) => {
      const before = useStore.getState().cursors[path];
      setCursor(path, { row, anchor: isExtending ? (before?.anchor ?? before?.row) : undefined, follow: false });
    },
    [path],
  );
  const step = async (by: number, isExtending: boolean): Promise<void> => {
    const current = useStore.getState().cursors[path]?.row;
    const from = current === undefined ? -1 : await api.position(path, filter, current);
    const fresh = from < 0 && Number.isFinite(by) ? (follow ? Infinity : 0) : from + by;
    const found = await api.rows(path, filter, fresh === Infinity ? -1 : Math.max(0, fresh), 1);
    if (!found.rows[0]) return;
    choose(found.rows[0].id, isExtending);
    list.current?.reveal(found.start);
  };
  const actionsAt = (target: HTMLElement): MenuAction[] => {
    const element = target.closest('[role=row]');
    const row = page?.rows.find(({ id }) => `row-${id}` === element?.id);
    // A selection of several rows stays, to be trimmed to.
    if (row && element!.ariaSelected !== 'true') choose(row.id, false);
    return row ? rowActions(session, row) : [];
  };

  return (
    <div className="pane">
      <Alert className="bar" text={error} />
      <RowHeadings />
      {page && !hasRows && page.filter && !page.searching && (
        <Empty
          title="No rows match"
          action={
            <button className="button" onClick={() => setPlace({ filter: '' })}>
              Clear the filter
            </button>
          }
        />
      )}
      <ContextArea actionsAt={actionsAt}>
        <VirtualList
          ref={list}
          role="grid"
          aria-multiselectable
          aria-rowcount={page?.total}
          aria-label="Timeline rows"
          aria-activedescendant={page?.rows.some(({ id }) => id === selected) ? `row-${selected}` : undefined}
          count={page?.total ?? 0}
          rowHeight={ROW_HEIGHT}
          loaded={page && { start: page.start, count: page.rows.length }}
          follow={follow}
          onFollow={(atEnd) => (isLive(session) || !atEnd) && setCursor(path, { follow: atEnd })}
          onRange={onRange}
          onKeyDownCapture={({ key, shiftKey }) => {
            isShiftDown.current = shiftKey;
            if (key === 'Escape') setCursor(path, { anchor: undefined });
          }}
          onStep={(by) => {
            const isExtending = isShiftDown.current;
            steps.current = steps.current.then(() => step(by, isExtending)).catch(() => {});
          }}
        >
          {(index, slot) => {
            const row = page?.rows[index - page.start];
            if (!row) return <div key={slot} className="timeline-row loading" />;
            return (
              <TimelineRow
                key={slot}
                row={row}
                index={index}
                isSelected={row.id === selected || (range !== undefined && index >= range.first && index <= range.last)}
                span={now ?? overview.end}
                now={isOpen(row.status) ? now : undefined}
                onChoose={choose}
              />
            );
          }}
        </VirtualList>
      </ContextArea>
      {page && (range || (page.filter && (hasRows || page.searching))) && (
        <div className="timeline-count line dim small">
          <p className="grow" role="status">
            {range ? `${plural(range.count, 'row')} selected` : plural(page.total, 'matching row')}
            {!range && page.searching && ' so far…'}
          </p>
          <button className="link" onClick={() => openDialog({ kind: 'trim', path })}>
            Trim to these…
          </button>
        </div>
      )}
    </div>
  );
}
