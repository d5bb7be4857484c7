/** What the last restart did to the catalog, or why it failed. */
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { CatalogChange } from '../../shared/capture/view.ts';
import { oneLine } from '../../shared/format.ts';
import { LISTS } from '../../shared/protocol/catalog.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { Differences } from '../ui/differences.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { Note } from '../ui/note.tsx';
import { useQuery } from '../use-query.ts';

const NAMED_AT_MOST = 4;
/** By capture, the revisions of the lists when the notice was closed. */
const useDismissed = create<Record<string, string>>(() => ({}));

const describe = ({ list, name, kind }: CatalogChange): string => `${LISTS[list].noun} “${oneLine(name, 60)}” ${kind}`;

export function RestartNotice({ session: { path, overview, server } }: { session: Session }): ReactNode {
  const revisions = Object.values(overview.lists)
    .map(({ revision }) => revision)
    .join();
  const isDismissed = useDismissed((dismissed) => dismissed[path] === revisions);
  const { value: changes = [] } = useQuery(() => api.catalogChanges(path), [path, revisions]);
  if (server?.state === 'failed' && overview.failure)
    return (
      <div className="restart-notice bar">
        <Note note={overview.failure.note} />
      </div>
    );
  if (isDismissed || changes.length === 0) return undefined;
  return (
    <section className="restart-notice bar line" aria-label="Catalog changes">
      <details className="grow">
        <summary className="clipped">
          <span className="accent">Since the restart:</span> {changes.slice(0, NAMED_AT_MOST).map(describe).join(', ')}
          {changes.length > NAMED_AT_MOST && ', and more'}
        </summary>
        <div className="stack">
          {changes.map((change, index) => (
            <div key={index} className="labelled">
              <h3>{describe(change)}</h3>
              <Differences differences={change.differences.slice(0, 10)} />
            </div>
          ))}
        </div>
      </details>
      <IconButton label="Close the changes" onClick={() => useDismissed.setState({ [path]: revisions })}>
        <X />
      </IconButton>
    </section>
  );
}
