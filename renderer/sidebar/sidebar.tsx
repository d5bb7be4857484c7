import './sidebar.css';
import { Import, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import { removeServer, serverActions } from '../actions.ts';
import { api } from '../api.ts';
import { MockList } from '../mocks/mock-list.tsx';
import { attempt, openDialog, select, useStore } from '../store.ts';
import { TapList } from '../taps/tap-list.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { keysFor } from '../ui/keys.ts';
import { Note } from '../ui/note.tsx';
import { CaptureList, DiskUse } from './capture-list.tsx';
import { Item } from './item.tsx';

function ServerItem({ server, ...place }: { server: ServerEntry; isCurrent: boolean; isTabStop: boolean }): ReactNode {
  const { id, settings, state, ending } = server;
  return (
    <Item
      {...place}
      title={`${settings.name}: ${state}`}
      onChoose={() => select({ kind: 'server', id })}
      onDelete={() => attempt(removeServer(id))}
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

function ServerList(): ReactNode {
  const { servers, storageProblems } = useStore((store) => store.app);
  const selection = useStore((store) => store.selection);
  const current = servers.find(({ id }) => selection.kind === 'server' && id === selection.id);
  return (
    <section className="sidebar-section">
      <div className="sidebar-heading line">
        <h2 className="heading grow">Servers</h2>
        <IconButton label="Import servers" onClick={() => openDialog({ kind: 'import' })}>
          <Import />
        </IconButton>
        <IconButton label="Add server" onClick={() => select({ kind: 'welcome' })}>
          <Plus />
        </IconButton>
      </div>
      <div className="sidebar-scroll">
        {storageProblems.map((text) => (
          <Note key={text} note={{ severity: 'warning', title: 'A stored file has a problem', text }}>
            <div>
              <button className="button" onClick={() => attempt(api.dismissStorageProblem(text))}>
                Dismiss
              </button>
            </div>
          </Note>
        ))}
        <ul aria-label="Servers">
          {servers.map((server) => (
            <ServerItem
              key={server.id}
              server={server}
              isCurrent={server === current}
              isTabStop={server === (current ?? servers[0])}
            />
          ))}
        </ul>
        {servers.length === 0 && <p className="sidebar-hint">Servers that you launch are kept here.</p>}
      </div>
    </section>
  );
}

export function Sidebar(): ReactNode {
  return (
    <nav className="sidebar pane side" aria-label="Servers and captures">
      <button className="field line dim" title="Command palette" onClick={() => openDialog({ kind: 'palette' })}>
        <span className="grow clipped">Search or run…</span>
        <kbd>{keysFor('palette')}</kbd>
      </button>
      <div className="sidebar-lists">
        <ServerList />
        <div className="sidebar-scroll">
          <TapList />
          <MockList />
        </div>
        <CaptureList />
      </div>
      <DiskUse />
    </nav>
  );
}
