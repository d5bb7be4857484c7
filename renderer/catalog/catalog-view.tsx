import './catalog.css';
import { type ReactNode, useState } from 'react';
import { oneLine } from '../../shared/format.ts';
import { type ListName, LISTS } from '../../shared/protocol/catalog.ts';
import { api } from '../api.ts';
import { RestartNotice } from '../loop/restart-notice.tsx';
import { SavedCallList } from '../loop/saved-calls.tsx';
import { FailureNote } from '../session/failure-note.tsx';
import { isLive, type Session } from '../session/session.ts';
import { type CatalogTab, setPlace, usePlace } from '../store.ts';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Empty } from '../ui/note.tsx';
import { Split } from '../ui/split.tsx';
import { useQuery } from '../use-query.ts';
import { CatalogList } from './catalog-list.tsx';
import type { EditorProps, ListedItem } from './editor-parts.tsx';
import { PromptEditor } from './prompt-editor.tsx';
import { ResourceEditor } from './resource-editor.tsx';
import { ToolEditor } from './tool-editor.tsx';

const KINDS: Record<CatalogTab, { lists: ListName[]; Editor(props: EditorProps): ReactNode }> = {
  tools: { lists: ['tools'], Editor: ToolEditor },
  resources: { lists: ['resources', 'resourceTemplates'], Editor: ResourceEditor },
  prompts: { lists: ['prompts'], Editor: PromptEditor },
};

const keyOf = ({ list, name, hint }: ListedItem): string | undefined =>
  list === 'tools' || list === 'prompts' ? name : hint;

function indexOfOpen(items: ListedItem[], key: string | undefined, clicked: number): number {
  if (items[clicked] && keyOf(items[clicked]) === key) return clicked;
  return key === undefined ? 0 : items.findIndex((item) => keyOf(item) === key);
}

function whyUnlisted(tab: CatalogTab, { overview, server }: Session): string {
  if (overview.identity) return `The server does not declare the ${tab} capability, so a host would not ask for any.`;
  if (server) return `The server ended before it listed its ${tab}. Start it to try again.`;
  return `This capture holds no list of ${tab}.`;
}

function Nothing({ tab, session }: { tab: CatalogTab; session: Session }): ReactNode {
  const { overview, server } = session;
  const title = `No ${tab}`;
  if (overview.failure)
    return (
      <div className="body">
        <FailureNote session={session} />
      </div>
    );
  const toTimeline = (
    <button className="button" onClick={() => setPlace({ tab: 'timeline' })}>
      See the timeline
    </button>
  );
  if (overview.lists[tab])
    return (
      <Empty title={title} action={toTimeline}>
        The server answered {LISTS[tab].method} with an empty list.
      </Empty>
    );
  if (server?.state === 'starting' || overview.phases.some(({ outcome }) => isLive(session) && outcome === 'waiting'))
    return (
      <Empty title="Waiting for the server…" action={toTimeline}>
        Its {tab} appear here once it answers. The timeline shows what it has printed so far.
      </Empty>
    );
  return (
    <Empty title={title} action={toTimeline}>
      {whyUnlisted(tab, session)}
    </Empty>
  );
}

export function CatalogView({ tab, session }: { tab: CatalogTab; session: Session }): ReactNode {
  const { path, overview } = session;
  const { lists, Editor } = KINDS[tab];
  const fetchList = async (list: ListName): Promise<ListedItem[]> =>
    (await api.catalog(path, list)).map((item, index) => Object.assign(item, { list, index }));
  const { value: items } = useQuery(
    async () => (await Promise.all(lists.map(fetchList))).flat(),
    [path, lists.map((list) => overview.lists[list]?.revision).join()],
  );
  const key = usePlace()[tab];
  // A name can be missing or doubled, so a click also remembers its place.
  const [clicked, setClicked] = useState(0);
  if (!lists.some((list) => overview.lists[list]?.count)) return <Nothing tab={tab} session={session} />;
  if (!items?.length) return undefined;

  const current = indexOfOpen(items, key, clicked);
  const item = items[current];
  const choose = (chosen: number): void => {
    setClicked(chosen);
    setPlace({ [tab]: keyOf(items[chosen]!), shownRun: undefined });
  };
  return (
    <>
      <RestartNotice session={session} />
      <div className="pane">
        <Split
          id="catalog"
          panes={[
            {
              name: 'list',
              size: '21%',
              minSize: 150,
              content: (
                <div className="pane">
                  <CatalogList noun={LISTS[tab].noun} items={items} current={current} onChoose={choose} />
                  {tab === 'tools' && session.server && (
                    <SavedCallList session={session} tools={items.map(({ name }) => name)} />
                  )}
                </div>
              ),
            },
            {
              name: 'entry',
              minSize: 480,
              content: (
                <div className="pane">
                  {item ? (
                    <ErrorBoundary key={keyOf(item) ?? current}>
                      <Editor session={session} item={item} />
                    </ErrorBoundary>
                  ) : (
                    <Empty title={`${oneLine(key!, 100)} is no longer listed`}>
                      What you typed for it is kept, and comes back when it does.
                    </Empty>
                  )}
                </div>
              ),
            },
          ]}
        />
      </div>
    </>
  );
}
