import './menu.css';
import { ContextMenu, DropdownMenu } from 'radix-ui';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef, useState } from 'react';

export type MenuAction = [label: string, run: () => void];

function Items({
  actions,
  Item,
  getOpener,
}: {
  actions: MenuAction[];
  Item: typeof DropdownMenu.Item | typeof ContextMenu.Item;
  getOpener(): HTMLElement | null;
}): ReactNode {
  return actions.map(([label, run]) => {
    const choose = (): void => {
      // First, so that a dialog which the action opens has somewhere to give the focus back to.
      getOpener()?.focus();
      run();
    };
    return (
      <Item key={label} className="clipped" onSelect={choose}>
        {label}
      </Item>
    );
  });
}

/** The child is the button that opens it. */
export function Menu({ actions, children }: { actions: MenuAction[]; children: ReactNode }): ReactNode {
  const opener = useRef<HTMLButtonElement>(null);
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger ref={opener} asChild>
        {children}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu actions" align="start" sideOffset={4} collisionPadding={8}>
          <Items actions={actions} Item={DropdownMenu.Item} getOpener={() => opener.current} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** macOS has no key for this, and elsewhere the browser would aim at a whole list instead of its chosen row. */
function openByKey(event: KeyboardEvent): void {
  if (event.key !== 'ContextMenu' && !(event.key === 'F10' && event.shiftKey)) return;
  event.preventDefault();
  const focused = event.target as HTMLElement;
  const target = document.getElementById(focused.getAttribute('aria-activedescendant') ?? '') ?? focused;
  const { left, bottom } = target.getBoundingClientRect();
  target.dispatchEvent(
    new PointerEvent('contextmenu', { bubbles: true, cancelable: true, clientX: left + 24, clientY: bottom }),
  );
}

/** Gives what is inside a menu, on a right click, the Menu key and Shift+F10. With no actions, none opens. */
export function ContextArea({
  actionsAt,
  children,
}: {
  actionsAt(target: HTMLElement): MenuAction[];
  children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState<{ actions: MenuAction[]; opener: HTMLElement | null }>();
  const prepare = (event: MouseEvent): void => {
    const target = event.target as HTMLElement;
    const actions = actionsAt(target);
    if (actions.length === 0) event.preventDefault();
    else setOpen({ actions, opener: target.closest('button, [tabindex="0"]') });
  };
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger style={{ display: 'contents' }} onContextMenu={prepare} onKeyDown={openByKey}>
        {children}
      </ContextMenu.Trigger>
      {open && (
        <ContextMenu.Portal>
          <ContextMenu.Content className="menu actions" aria-label="Actions" collisionPadding={8} loop>
            <Items actions={open.actions} Item={ContextMenu.Item} getOpener={() => open.opener} />
          </ContextMenu.Content>
        </ContextMenu.Portal>
      )}
    </ContextMenu.Root>
  );
}
