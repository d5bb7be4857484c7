import type { ReactNode } from 'react';
import { PROBLEMS } from '../../shared/capture/problems.ts';
import { clip, escapeControls, formatCount } from '../../shared/format.ts';
import { FailureNote } from '../session/failure-note.tsx';
import type { Session } from '../session/session.ts';
import { showRow } from '../store.ts';
import { LocalJsonTree } from '../ui/json-tree.tsx';
import { Empty, Note } from '../ui/note.tsx';
import { LoginPanel } from './login-panel.tsx';

function Section({ title, json }: { title: string; json?: string }): ReactNode {
  return (
    <div className="labelled">
      <h3 className="heading">{title}</h3>
      {json === undefined || json === '{}' ? (
        <p className="dim">{json ? 'None' : 'Not stated'}</p>
      ) : (
        <LocalJsonTree label={title} json={json} />
      )}
    </div>
  );
}

/** Shown while no row is chosen: what went wrong, and what each side said about itself. */
export function OverviewPane({ session }: { session: Session }): ReactNode {
  const { path, overview, server } = session;
  const { identity, failure } = overview;
  const problems = overview.problems.filter(({ id }) => id !== 'failure');
  const link = (row: number, count: number): ReactNode => (
    <button className="link" onClick={() => showRow(path, row)}>
      {count > 1 ? `Show the first of ${formatCount(count)}` : 'Show on the timeline'}
    </button>
  );
  return (
    <section className="pane side" aria-label="Overview">
      <h2 className="pane-title">Overview</h2>
      {!identity && !failure && problems.length === 0 ? (
        <Empty title="No handshake yet">
          {server?.state === 'starting' && 'A first launch may be downloading packages. Stop ends the wait. '}Choose a
          row to see its bytes.
        </Empty>
      ) : (
        <div className="body stack" tabIndex={0}>
          <FailureNote session={session} />
          {problems.map(({ id, count, row }) => (
            <Note key={id} note={{ ...PROBLEMS[id], text: PROBLEMS[id].why }}>
              {link(row, count)}
            </Note>
          ))}
          {server?.login && <LoginPanel server={server} login={server.login} />}
          {identity && (
            <>
              <Section title="Server" json={identity.serverInfo} />
              <Section title="Server capabilities" json={identity.capabilities} />
              <Section title="Client" json={identity.clientInfo} />
              <Section title="Client capabilities" json={identity.clientCapabilities} />
            </>
          )}
          {identity?.instructions && (
            <div className="labelled">
              <h3 className="heading">Instructions</h3>
              <p className="prose">{escapeControls(clip(identity.instructions, 20_000))}</p>
            </div>
          )}
        </div>
      )}
    </section>
  );
}
