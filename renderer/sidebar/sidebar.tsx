import './sidebar.css';
import { FolderOpen, Import, Plus, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CaptureEntry, ServerEntry } from '../../shared/api.ts';
import { formatBytes, oneLine, plural } from '../../shared/format.ts';
import { captureActions, chooseCapture, isRunning, serverActions } from '../actions.ts';
import { api } from '../api.ts';
import { MockList } from '../mocks/mock-list.tsx';
import { attempt, openDialog, select, useStore } from '../store.ts';
import { TapList } from '../taps/tap-list.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { MODIFIER } from '../ui/keys.ts';
import type { MenuAction } from '../ui/menu.tsx';
import { Note } from '../ui/note.tsx';
import { Item } from './item.tsx';

const CAPTURES_AT_ONCE = 50;

function ServerItem({ server }: { server: ServerEntry }): ReactNode {
  const { id, settings, state, ending } = server;
  const isCurrent = useStore(({ selection }) => selection.kind === 'server' && selection.id === id);
  return (
    <Item
      isCurrent={isCurrent}
      title={`${settings.name}: ${state}`}
      onChoose={() => select({ kind: 'server', id })}
      actions={serverActions(server)}
    >
      <i className={`dot ${state}`} />
      <span className="grow clipped">{settings.name}</span>
      {server.asks.length > 0 ? (
        <small className="asking">asks you</small>
      ) : (
        <small>{ending ?? settings.target.transport}</small>
      )}
    </Item>
  );
}

function whenOf(time: number): string {
  const date = new Date(time);
  if (date.toDateString() === new Date().toDateString()) return date.toTimeString().slice(0, 5);
  return date.toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}

function CaptureItem({ capture: { path, name, started, bytes, external } }: { capture: CaptureEntry }): ReactNode {
  const isCurrent = useStore(({ selection }) => selection.kind === 'capture' && selection.path === path);
  const actions: MenuAction[] = [
    ...captureActions(path),
    ['Copy path', () => attempt(navigator.clipboard.writeText(path))],
    external
      ? ['Close', () => attempt(api.deleteCaptures([path]))]
      : ['Delete…', () => openDialog({ kind: 'delete', path })],
  ];
  return (
    <Item
      isCurrent={isCurrent}
      title={`${path} (${formatBytes(bytes)})`}
      onChoose={() => select({ kind: 'capture', path })}
      actions={actions}
    >
      <span className="grow clipped">{oneLine(name, 80)}</span>
      <small>{whenOf(started)}</small>
    </Item>
  );
}

export function Sidebar(): ReactNode {
  const { servers, taps, captures, storageProblems } = useStore((store) => store.app);
  const [shown, setShown] = useState(CAPTURES_AT_ONCE);
  const past = captures.filter(
    ({ path }) =>
      !servers.some((server) => isRunning(server) && server.capture === path) &&
      !taps.some(({ capture }) => capture === path),
  );
  const own = past.filter(({ external }) => !external);
  return (
    <nav className="sidebar pane side" aria-label="Servers and captures">
      <button className="field line dim" aria-label="Command palette" onClick={() => openDialog({ kind: 'palette' })}>
        <span className="grow clipped">Search or run…</span>
        <kbd>{MODIFIER} K</kbd>
      </button>
      <div className="sidebar-lists">
        <div className="sidebar-heading line">
          <h2 className="heading grow">Servers</h2>
          <IconButton label="Import servers" onClick={() => openDialog({ kind: 'import' })}>
            <Import />
          </IconButton>
          <IconButton label="Add server" onClick={() => select({ kind: 'welcome' })}>
            <Plus />
          </IconButton>
        </div>
        <ul aria-label="Servers">
          {servers.map((server) => (
            <ServerItem key={server.id} server={server} />
          ))}
        </ul>
        {servers.length === 0 && <p className="sidebar-hint">Servers that you launch are kept here.</p>}
        {storageProblems.map((text) => (
          <Note key={text} note={{ severity: 'warning', title: 'A stored file has a problem', text }} />
        ))}

        <TapList />
        <MockList />

        <div className="sidebar-heading line">
          <h2 className="heading grow">Captures</h2>
          <IconButton label="Search captures" onClick={() => openDialog({ kind: 'search' })}>
            <Search />
          </IconButton>
          <IconButton label="Open capture" onClick={chooseCapture}>
            <FolderOpen />
          </IconButton>
        </div>
        <ul aria-label="Captures">
          {past.slice(0, shown).map((capture) => (
            <CaptureItem key={capture.path} capture={capture} />
          ))}
        </ul>
        {past.length === 0 && <p className="sidebar-hint">Each session is recorded, and listed here once it ends.</p>}
        {past.length > shown && (
          <button className="sidebar-item link" onClick={() => setShown(shown + CAPTURES_AT_ONCE)}>
            Show older
          </button>
        )}
      </div>
      {own.length > 0 && (
        <div className="sidebar-hint line">
          <span className="grow clipped">
            {plural(own.length, 'capture')} · {formatBytes(own.reduce((sum, { bytes }) => sum + bytes, 0))}
          </span>
          <button className="link" onClick={() => openDialog({ kind: 'cleanup' })}>
            Clean up…
          </button>
        </div>
      )}
    </nav>
  );
}
