import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { formatCount, oneLine, plural } from '../../shared/format.ts';
import { useSummary } from '../check/use-check.ts';
import { useSelected } from '../session/session.ts';
import { nearestIndex } from '../ui/lists.ts';
import { ContextArea, type MenuAction } from '../ui/menu.tsx';
import { Empty } from '../ui/note.tsx';
import { VirtualList, type VirtualListHandle } from '../ui/virtual-list.tsx';
import type { ListedItem } from './editor-parts.tsx';
import { entryActions } from './entry-menu.ts';

const ITEM_HEIGHT = 52;

export function CatalogList({
  noun,
  items,
  current,
  onChoose,
}: {
  noun: string;
  items: ListedItem[];
  current: number;
  onChoose(index: number): void;
}): ReactNode {
  const [search, setSearch] = useState('');
  const checked = useSummary()?.tools;
  const list = useRef<VirtualListHandle>(null);
  const texts = useMemo(
    () =>
      items.map(({ name = '', title = '', description = '', hint = '' }) => ({
        name: name.toLowerCase(),
        all: `${name} ${title} ${description} ${hint}`.toLowerCase(),
      })),
    [items],
  );
  const matches = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/);
    const having = (field: 'name' | 'all'): number[] =>
      [...texts.keys()].filter((index) => words.every((word) => texts[index]![field].includes(word)));
    return [...new Set([...having('name'), ...having('all')])];
  }, [texts, search]);

  const step = (by: number): void => {
    const next = matches[nearestIndex(matches.indexOf(current) + by, matches.length)];
    if (next !== undefined) onChoose(next);
  };
  const revealCurrent = useEffectEvent(() => list.current?.reveal(Math.max(0, matches.indexOf(current))));
  useEffect(() => revealCurrent(), [current, search]);
  const path = useSelected()?.path;
  const actionsAt = (target: HTMLElement): MenuAction[] => {
    const index = Number(target.closest('[role=option]')?.id.split('-').at(-1));
    if (!items[index] || !path) return [];
    onChoose(index);
    return entryActions(path, items[index]);
  };

  return (
    <div className="pane">
      <div className="bar">
        <input
          className="field"
          type="search"
          aria-label={`Filter ${noun}s`}
          placeholder={`Filter ${plural(items.length, noun)}`}
          spellCheck={false}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && !matches.includes(current)) step(1);
            if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
            event.preventDefault();
            step(event.key === 'ArrowDown' ? 1 : -1);
          }}
        />
      </div>
      {matches.length === 0 && <Empty title={`No ${noun} matches`} />}
      <ContextArea actionsAt={actionsAt}>
        <VirtualList
          ref={list}
          role="listbox"
          aria-label={`${noun}s`}
          aria-activedescendant={`${noun}-${current}`}
          count={matches.length}
          rowHeight={ITEM_HEIGHT}
          onStep={step}
        >
          {(position) => {
            const index = matches[position]!;
            const { name, title, description, hint, icon, app, problems } = items[index]!;
            const { worst = problems.length > 0 ? 'warning' : 'note', tokens } =
              (noun === 'tool' && checked?.[index]?.name === name && checked?.[index]) || {};
            const label = oneLine(name ?? `Entry ${index + 1}, with no name`, 200);
            return (
              // The list's own keys move the selection.
              // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus
              <div
                key={index}
                id={`${noun}-${index}`}
                className="catalog-item"
                role="option"
                aria-describedby={`${noun}-${index}-about`}
                aria-selected={index === current}
                onClick={() => onChoose(index)}
              >
                <div className="line">
                  {icon && <img className="icon" src={icon} alt="" />}
                  <span className="clipped">{label}</span>
                  {app !== undefined && (
                    <span className="pill" title="It has an MCP App" aria-hidden>
                      App
                    </span>
                  )}
                  {worst !== 'note' && (
                    <span className={worst} title="It has findings" aria-hidden>
                      ▲
                    </span>
                  )}
                </div>
                <small id={`${noun}-${index}-about`} className="dim clipped" aria-hidden>
                  {oneLine(
                    [hint, tokens && `≈${formatCount(tokens)} tokens`, description ?? title]
                      .filter(Boolean)
                      .join(' · '),
                    120,
                  )}
                </small>
              </div>
            );
          }}
        </VirtualList>
      </ContextArea>
    </div>
  );
}
