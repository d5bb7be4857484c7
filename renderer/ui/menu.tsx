import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';

export type MenuAction = [label: string, run: () => void];

/** The child is the button that opens it. */
export function Menu({ actions, children }: { actions: MenuAction[]; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
          {actions.map(([label, run]) => (
            <DropdownMenu.Item key={label} onSelect={run}>
              {label}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
