import { Fragment, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

export interface SplitPane {
  name: string;
  /** In pixels, or a share such as "30%". The pane without one takes the rest. */
  size?: number | string;
  minSize: number;
  content: ReactNode;
}

/** Panes side by side, whose widths are remembered. */
export function Split({ id, panes }: { id: string; panes: SplitPane[] }): ReactNode {
  const layout = useDefaultLayout({ id, storage: localStorage, onlySaveAfterUserInteractions: true });
  return (
    <Group
      id={id}
      defaultLayout={layout.defaultLayout}
      onLayoutChanged={layout.onLayoutChanged}
      style={{ flex: 1, minHeight: 0 }}
    >
      {panes.map(({ name, size, minSize, content }, index) => (
        <Fragment key={name}>
          {index > 0 && <Separator className="separator" aria-label="Resize panes" />}
          <Panel
            id={`${id}-${name}`}
            defaultSize={size}
            minSize={minSize}
            groupResizeBehavior={typeof size === 'number' ? 'preserve-pixel-size' : undefined}
          >
            {content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
