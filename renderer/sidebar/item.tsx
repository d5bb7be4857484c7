import { ContextMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import type { MenuAction } from '../ui/menu.tsx';

export function Item({
  isCurrent,
  title,
  onChoose,
  actions,
  children,
}: {
  isCurrent: boolean;
  title: string;
  onChoose(): void;
  actions: MenuAction[];
  children: ReactNode;
}): ReactNode {
  return (
    <li>
      <ContextMenu.Root modal={false}>
        <ContextMenu.Trigger asChild>
          <button className="sidebar-item line" aria-current={isCurrent} title={title} onClick={onChoose}>
            {children}
          </button>
        </ContextMenu.Trigger>
        <ContextMenu.Portal>
          <ContextMenu.Content className="menu">
            {actions.map(([label, run]) => (
              <ContextMenu.Item key={label} onSelect={run}>
                {label}
              </ContextMenu.Item>
            ))}
          </ContextMenu.Content>
        </ContextMenu.Portal>
      </ContextMenu.Root>
    </li>
  );
}
