import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { isShortcut } from '../ui/keys.ts';
import { ContextArea, type MenuAction } from '../ui/menu.tsx';

export function Item({
  isCurrent,
  isTabStop = true,
  title,
  onChoose,
  onDelete,
  actions,
  children,
}: {
  isCurrent: boolean;
  /** A long list has one, and the arrow keys reach the rest. */
  isTabStop?: boolean;
  title: string;
  onChoose(): void;
  onDelete?(): void;
  actions: MenuAction[];
  children: ReactNode;
}): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isCurrent) button.current!.scrollIntoView({ block: 'nearest' });
  }, [isCurrent]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const items = [...button.current!.closest('nav')!.querySelectorAll<HTMLElement>('.sidebar-item')];
    const at = items.indexOf(button.current!);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[event.key];
    if (to !== undefined) {
      event.preventDefault();
      items[to]?.focus();
    } else if (onDelete && !event.repeat && (event.key === 'Delete' || isShortcut(event, 'Backspace'))) {
      (items[at + 1] ?? items[at - 1])?.focus();
      onDelete();
    }
  };
  return (
    <li>
      <ContextArea actionsAt={() => actions}>
        <button
          ref={button}
          className="sidebar-item line"
          aria-current={isCurrent}
          tabIndex={isTabStop ? 0 : -1}
          title={title}
          onClick={onChoose}
          onKeyDown={onKeyDown}
        >
          {children}
        </button>
      </ContextArea>
    </li>
  );
}
