import './tabs.css';
import { Tabs as Radix } from 'radix-ui';
import { type CSSProperties, type ReactNode, useId } from 'react';

interface TabsProps<Id extends string> {
  label: string;
  tabs: { id: Id; name: string; count?: ReactNode }[];
  current: Id;
  onChange(id: Id): void;
  children: ReactNode;
}

export function Tabs<Id extends string>({ label, tabs, current, onChange, children }: TabsProps<Id>): ReactNode {
  const countId = useId();
  return (
    <Radix.Root className="pane" value={current} onValueChange={(id) => onChange(id as Id)}>
      <Radix.List className="tabs" aria-label={label} style={{ '--tabs': tabs.length } as CSSProperties}>
        {tabs.map(({ id, name, count }) => (
          <Radix.Trigger key={id} value={id} aria-describedby={count ? countId + id : undefined}>
            {name}{' '}
            <span id={countId + id} aria-hidden>
              {count}
            </span>
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content className="pane" value={current} tabIndex={-1} style={{ outline: 'none' }}>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}
