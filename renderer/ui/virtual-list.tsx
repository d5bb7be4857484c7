/** A list of equal rows that draws only those in view. Past a browser's height limit, the scrollbar is scaled. */
import './virtual-list.css';
import {
  type HTMLAttributes,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';

/** Browsers cap an element near 33 million device pixels, and a dense display has two or three to a pixel. */
const MAX_HEIGHT = 8_000_000;
const OVERSCAN = 8;

export interface VirtualListHandle {
  reveal(index: number): void;
}

interface VirtualListProps extends Omit<HTMLAttributes<HTMLDivElement>, 'children' | 'className'> {
  ref?: Ref<VirtualListHandle>;
  count: number;
  rowHeight: number;
  /** The rows that can be drawn. Until those in view have come, the nearest of these stay on screen. */
  loaded?: { start: number; count: number };
  /** Keeps the last row in view. */
  follow?: boolean;
  onFollow?(follow: boolean): void;
  onRange?(first: number, visible: number): void;
  /** By a number of rows, or to one end with an infinite one. */
  onStep(rows: number): void;
  /** With `slot` as its key, a row takes over the elements of one that has left the view. */
  children(index: number, slot: number): ReactNode;
}

export function VirtualList({
  ref,
  count,
  rowHeight,
  loaded,
  follow,
  onFollow,
  onRange,
  onStep,
  children,
  ...rest
}: VirtualListProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  /** A row that was asked for before the list had a height. */
  const unrevealed = useRef<number>(undefined);
  const [viewport, setViewport] = useState(0);
  const [scrolled, setScrolled] = useState(0);
  const height = Math.min(count * rowHeight, MAX_HEIGHT);
  const maxScroll = Math.max(0, height - viewport);
  const scale = maxScroll > 0 ? (count * rowHeight - viewport) / maxScroll : 1;
  const scrollTop = follow ? maxScroll : Math.min(scrolled, maxScroll);
  const top = scrollTop * scale;
  const visible = Math.ceil(viewport / rowHeight) + 1;
  const first = Math.floor(top / rowHeight);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setViewport(element.current?.clientHeight ?? 0));
    observer.observe(element.current!);
    setViewport(element.current!.clientHeight);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (follow) element.current!.scrollTop = maxScroll;
  }, [follow, maxScroll]);
  useEffect(() => onRange?.(first, visible), [onRange, first, visible]);

  const reveal = (index: number): void => {
    const rowTop = index * rowHeight;
    unrevealed.current = viewport === 0 ? index : undefined;
    if (rowTop < top) element.current!.scrollTop = Math.floor(rowTop / scale);
    else if (viewport > 0 && rowTop + rowHeight > top + viewport)
      element.current!.scrollTop = Math.ceil((rowTop + rowHeight - viewport) / scale);
  };
  useImperativeHandle(ref, () => ({ reveal }));
  useLayoutEffect(() => {
    if (unrevealed.current !== undefined) reveal(unrevealed.current);
  });

  const onScroll = (): void => {
    const { scrollTop: now, clientHeight } = element.current!;
    const isAtEnd = now >= maxScroll - 2;
    setScrolled(now);
    // A list that grows taller scrolls by itself, which says nothing of what the user wants.
    if (isAtEnd !== follow && maxScroll > 0 && clientHeight === viewport) onFollow?.(isAtEnd);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const page = Math.max(1, visible - 2);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[
      event.key
    ];
    if (step === undefined) return;
    event.preventDefault();
    onStep(step);
  };

  const shownTop = loaded
    ? Math.max(loaded.start * rowHeight, Math.min(top, (loaded.start + loaded.count) * rowHeight - viewport))
    : top;
  const firstShown = Math.floor(shownTop / rowHeight);
  const start = Math.max(0, firstShown - OVERSCAN);
  const indexes = Array.from(
    { length: Math.max(0, Math.min(count, firstShown + visible + OVERSCAN) - start) },
    (_, offset) => start + offset,
  );
  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions
    <div {...rest} ref={element} className="virtual" tabIndex={0} onScroll={onScroll} onKeyDown={onKeyDown}>
      <div role="presentation" style={{ height }}>
        <div role="presentation" style={{ height: Math.min(viewport, height) }}>
          <div role="presentation" style={{ top: start * rowHeight - shownTop }}>
            {indexes.map((index) => children(index, index % (visible + 2 * OVERSCAN)))}
          </div>
        </div>
      </div>
    </div>
  );
}
