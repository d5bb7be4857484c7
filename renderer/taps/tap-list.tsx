import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { type TapEntry, tapLabel } from '../../shared/api/taps.ts';
import { formatCount, oneLine } from '../../shared/format.ts';
import { captureActions, copyText } from '../actions.ts';
import { api } from '../api.ts';
import { Item } from '../sidebar/item.tsx';
import { attempt, openDialog, select, useStore } from '../store.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Menu, type MenuAction } from '../ui/menu.tsx';
import { useLiveQuery } from '../use-query.ts';

const WAYS_TO_TAP: MenuAction[] = [
  ['Tap a server of a host…', () => openDialog({ kind: 'host-tap' })],
  ['Tap a URL…', () => openDialog({ kind: 'listen' })],
];

function TapItem({ tap: { capture: path, name, host, address, problem, isOwn } }: { tap: TapEntry }): ReactNode {
  const isCurrent = useStore(({ selection }) => selection.kind === 'capture' && selection.path === path);
  const frames = useLiveQuery(path, async () => (await api.overview(path)).frames, []).value;
  const label = oneLine(tapLabel(name, host), 80);
  const actions = captureActions(path);
  if (isOwn) actions.unshift(['Stop', () => attempt(api.stopTap(path))]);
  if (address) actions.unshift(['Copy address', () => copyText(address, `Copied ${address}`)]);
  return (
    <Item
      isCurrent={isCurrent}
      title={`${label}: ${problem ?? (address ? `listening on ${address}` : 'recording')}`}
      onChoose={() => select({ kind: 'capture', path })}
      actions={actions}
    >
      <i className={`dot ${problem ? 'failed' : 'ready'}`} />
      <span className="grow clipped">{label}</span>
      {frames !== undefined && <small title="Frames">{formatCount(frames)}</small>}
    </Item>
  );
}

export function TapList(): ReactNode {
  const taps = useStore(({ app }) => app.taps);
  return (
    <>
      <div className="sidebar-heading line">
        <h2 className="heading grow">Taps</h2>
        <Menu actions={WAYS_TO_TAP}>
          <IconButton label="Add tap">
            <Plus />
          </IconButton>
        </Menu>
      </div>
      <ul aria-label="Taps">
        {taps.map((tap) => (
          <TapItem key={tap.capture} tap={tap} />
        ))}
      </ul>
      {taps.length === 0 && <p className="sidebar-hint">Add a tap to watch a real host use its server.</p>}
    </>
  );
}
