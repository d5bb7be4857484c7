import './session.css';
import type { ReactNode } from 'react';
import { formatCount } from '../../shared/format.ts';
import { startServer } from '../actions.ts';
import { setPlace, type Tab, usePlace } from '../store.ts';
import { TimelineView } from '../timeline/timeline-view.tsx';
import { ToolsView } from '../tools/tools-view.tsx';
import { Empty } from '../ui/note.tsx';
import { Tabs } from '../ui/tabs.tsx';
import type { Selected, Session } from './session.ts';
import { SessionHeader } from './session-header.tsx';

const VIEWS: Record<Tab, (props: { session: Session }) => ReactNode> = { timeline: TimelineView, tools: ToolsView };

function Placeholder({ selected: { server, path }, error }: { selected: Selected; error?: string }): ReactNode {
  if (error) return <Empty title="This capture cannot be opened">{error}</Empty>;
  if (path || server?.state !== 'stopped') return undefined;
  const start = (
    <button className="button primary" onClick={() => startServer(server)}>
      Launch {server.settings.name}
    </button>
  );
  return (
    <Empty title="Nothing recorded yet" action={start}>
      Everything that the server does, from launch to exit, will appear here.
    </Empty>
  );
}

export function SessionView({
  selected,
  session,
  error,
}: {
  selected: Selected;
  session?: Session;
  error?: string;
}): ReactNode {
  const { tab } = usePlace();
  const View = VIEWS[tab];
  const tools = session?.overview.lists.tools;
  const tabs = [
    { id: 'timeline' as const, name: 'Timeline' },
    { id: 'tools' as const, name: 'Tools', count: tools && formatCount(tools.count) },
  ];
  return (
    <>
      <SessionHeader selected={selected} overview={session?.overview} />
      <Tabs label="Views" tabs={tabs} current={tab} onChange={(id) => setPlace({ tab: id })}>
        {session ? <View session={session} /> : <Placeholder selected={selected} error={error} />}
      </Tabs>
    </>
  );
}
