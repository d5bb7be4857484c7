import './tools.css';
import { type ReactNode, useState } from 'react';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { setPlace, usePlace } from '../store.ts';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Empty, Note } from '../ui/note.tsx';
import { Split } from '../ui/split.tsx';
import { useQuery } from '../use-query.ts';
import { CatalogList } from './catalog-list.tsx';
import { ResultPane } from './result-pane.tsx';
import { ToolEditor } from './tool-editor.tsx';

function NoTools({ session: { overview, server } }: { session: Session }): ReactNode {
  if (overview.failure)
    return (
      <div className="body">
        <Note note={overview.failure.note} />
      </div>
    );
  if (overview.lists.tools) return <Empty title="No tools">The server answered tools/list with an empty list.</Empty>;
  if (server?.state === 'starting' || overview.phases.some(({ outcome }) => server && outcome === 'waiting'))
    return <Empty title="Waiting for the server…" />;
  return (
    <Empty title="No tools">
      {overview.identity
        ? 'The server does not declare the tools capability, so a host would not ask for any.'
        : 'This capture holds no list of tools.'}
    </Empty>
  );
}

export function ToolsView({ session }: { session: Session }): ReactNode {
  const { path, overview } = session;
  const revision = overview.lists.tools?.revision;
  const { value: tools } = useQuery(() => api.catalog(path, 'tools'), [path, revision]);
  const { tool: name } = usePlace();
  // A name can be missing or doubled, so a click also remembers its place.
  const [clicked, setClicked] = useState(0);
  if (!overview.lists.tools?.count) return <NoTools session={session} />;
  if (!tools?.length) return undefined;

  const index =
    tools[clicked] && tools[clicked].name === name
      ? clicked
      : Math.max(
          0,
          tools.findIndex((tool) => name !== undefined && tool.name === name),
        );
  const tool = tools[index]!;
  const choose = (chosen: number): void => {
    setClicked(chosen);
    setPlace({ tool: tools[chosen]!.name });
  };
  const editor = (
    <ErrorBoundary key={tool.name ?? index}>
      <ToolEditor session={session} tool={tool} index={index} />
    </ErrorBoundary>
  );
  return (
    <Split
      id="tools"
      panes={[
        {
          name: 'list',
          size: '21%',
          minSize: 150,
          content: <CatalogList noun="tool" items={tools} current={index} onChoose={choose} />,
        },
        { name: 'form', minSize: 280, content: editor },
        {
          name: 'result',
          size: '35%',
          minSize: 200,
          content: <ResultPane key={tool.name} session={session} tool={tool.name ?? ''} />,
        },
      ]}
    />
  );
}
