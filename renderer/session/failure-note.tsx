import type { ReactNode } from 'react';
import { openDialog, showRow } from '../store.ts';
import { Note } from '../ui/note.tsx';
import type { Session } from './session.ts';

/** Why the server could not be reached or died, and the way to put it right. */
export function FailureNote({ session: { path, overview, server } }: { session: Session }): ReactNode {
  const { failure } = overview;
  if (!failure) return undefined;
  const actions = (
    <p className="line wrap">
      {server?.state === 'failed' && (
        <button className="link" onClick={() => openDialog({ kind: 'server', id: server.id })}>
          Change its settings…
        </button>
      )}
      <button className="link" onClick={() => showRow(path, failure.row)}>
        Show on the timeline
      </button>
    </p>
  );
  return <Note note={failure.note} actions={actions} />;
}
