import type { ReactNode } from 'react';
import { headersOf } from '../../shared/capture/curl.ts';
import type { RowDetail } from '../../shared/capture/view.ts';
import { escapeControls } from '../../shared/format.ts';
import { api } from '../api.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Empty, Notes } from '../ui/note.tsx';
import { PartView } from './part-view.tsx';

function Head({ role, head }: { role: string; head: string }): ReactNode {
  return (
    <div className="labelled">
      <h3 className="heading">{role}</h3>
      <pre role="group" aria-label={role}>
        <strong>{escapeControls(head.split('\r\n', 1)[0]!)}</strong>
        {headersOf(head).map(([name, value], index) => (
          <div key={index}>
            <span className="json-key">{name}:</span> {escapeControls(value)}
          </div>
        ))}
      </pre>
    </div>
  );
}

export function HeadersView({ path, detail: { row, http, notes } }: { path: string; detail: RowDetail }): ReactNode {
  if (!http) return <Empty title="No HTTP here">This row is one of Tapline's own events.</Empty>;
  return (
    <div className="body stack">
      {row.kind === 'http' && <Notes notes={notes} />}
      <div>
        <CopyButton label="Copy as curl" showsLabel getText={() => api.curl(path, row.id)} />
      </div>
      {http.parts.map((part) =>
        part.head ? (
          <Head key={part.entry} role={part.role} head={part.head} />
        ) : (
          <PartView key={part.entry} path={path} part={part} />
        ),
      )}
    </div>
  );
}
