import { FolderOpen, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CaptureEntry } from '../../shared/api.ts';
import { formatBytes, oneLine, plural } from '../../shared/format.ts';
import { captureActions, chooseCapture, copyText, deleteCapture, endedCaptures } from '../actions.ts';
import { attempt, openDialog, select, useStore } from '../store.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { sizeOf, whenOf } from './facts.ts';
import { Item } from './item.tsx';

const CAPTURES_AT_ONCE = 50;

function CaptureItem({
  capture: { path, name, started, bytes, external },
  ...place
}: {
  capture: CaptureEntry;
  isCurrent: boolean;
  isTabStop: boolean;
}): ReactNode {
  const discard = (): void => attempt(deleteCapture(path));
  return (
    <Item
      {...place}
      title={`${path} (${formatBytes(bytes)})`}
      onChoose={() => select({ kind: 'capture', path })}
      onDelete={discard}
      actions={[...captureActions(path), ['Copy path', () => copyText(path)], [external ? 'Close' : 'Delete', discard]]}
    >
      <span className="grow clipped">{oneLine(name, 80)}</span>
      <small>{whenOf(started)}</small>
    </Item>
  );
}

export function CaptureList(): ReactNode {
  const past = endedCaptures(useStore(({ app }) => app));
  const selection = useStore((store) => store.selection);
  const [shown, setShown] = useState(CAPTURES_AT_ONCE);
  const current = past.find(({ path }) => selection.kind === 'capture' && path === selection.path);
  const listed = past.filter((capture, index) => index < shown || capture === current);
  return (
    <section className="sidebar-section">
      <div className="sidebar-heading line">
        <h2 className="heading grow">Captures</h2>
        <IconButton label="Search captures" onClick={() => openDialog({ kind: 'search' })}>
          <Search />
        </IconButton>
        <IconButton label="Open capture" onClick={chooseCapture}>
          <FolderOpen />
        </IconButton>
      </div>
      <div className="sidebar-scroll">
        <ul aria-label="Captures">
          {listed.map((capture) => (
            <CaptureItem
              key={capture.path}
              capture={capture}
              isCurrent={capture === current}
              isTabStop={capture === (current ?? past[0])}
            />
          ))}
        </ul>
        {past.length === 0 && <p className="sidebar-hint">Each session is recorded, and listed here once it ends.</p>}
        {past.length > listed.length && (
          <button className="sidebar-item link" onClick={() => setShown(shown + CAPTURES_AT_ONCE)}>
            Show older
          </button>
        )}
      </div>
    </section>
  );
}

export function DiskUse(): ReactNode {
  const app = useStore((store) => store.app);
  const own = endedCaptures(app).filter(({ external }) => !external);
  if (own.length + app.trash.length === 0) return undefined;
  return (
    <div className="sidebar-foot">
      {own.length > 0 && (
        <div className="sidebar-hint line">
          <span className="grow clipped">
            {plural(own.length, 'capture')} · {sizeOf(own)}
          </span>
          <button className="link" onClick={() => openDialog({ kind: 'cleanup' })}>
            Clean up…
          </button>
        </div>
      )}
      {app.trash.length > 0 && (
        <div className="sidebar-hint line">
          <span className="grow clipped">{sizeOf(app.trash)} deleted</span>
          <button className="link" onClick={() => openDialog({ kind: 'trash' })}>
            Trash…
          </button>
        </div>
      )}
    </div>
  );
}
