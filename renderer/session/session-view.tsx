import './session.css';
import { lazy, type ReactNode, Suspense } from 'react';
import { formatCount, plural } from '../../shared/format.ts';
import type { ListName } from '../../shared/protocol/catalog.ts';
import { chooseCapture, startServer } from '../actions.ts';
import { AskDock } from '../asks/ask-dock.tsx';
import { BreakpointDocks } from '../breakpoints/docks.tsx';
import { CatalogView } from '../catalog/catalog-view.tsx';
import { CheckView } from '../check/check-view.tsx';
import { CheckContext, useCheck } from '../check/use-check.ts';
import { ComposeView } from '../compose/compose-view.tsx';
import { StatsView } from '../documents/stats-view.tsx';
import { HostView } from '../host-taps/host-view.tsx';
import { ReplayView } from '../replay/replay-view.tsx';
import { setPlace, type Tab, usePlace } from '../store.ts';
import { TimelineView } from '../timeline/timeline-view.tsx';
import { Empty } from '../ui/note.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { SessionHeader } from './session-header.tsx';
import type { Selected, Session } from './session.ts';

const ProbeView = lazy(async () => ({ default: (await import('../probe/probe-view.tsx')).ProbeView }));
const LoadView = lazy(async () => ({ default: (await import('../load/load-view.tsx')).LoadView }));
const AgentView = lazy(async () => ({ default: (await import('../agent/agent-view.tsx')).AgentView }));

const SERVER_TABS = [
  { id: 'compose', name: 'Compose' },
  { id: 'probe', name: 'Probe' },
  { id: 'load', name: 'Load' },
  { id: 'agent', name: 'Agent' },
] as const;

function View({ tab, session }: { tab: Tab; session: Session }): ReactNode {
  if (tab === 'timeline') return <TimelineView session={session} />;
  if (tab === 'check') return <CheckView session={session} />;
  if (tab === 'replay') return <ReplayView session={session} />;
  if (tab === 'stats') return <StatsView session={session} />;
  if (tab === 'probe') return <ProbeView key={session.server?.id} session={session} />;
  if (tab === 'load') return <LoadView key={session.server?.id} session={session} />;
  if (tab === 'agent') return <AgentView key={session.server?.id} session={session} />;
  if (tab === 'host') return <HostView key={session.path} path={session.path} />;
  return tab === 'compose' ? <ComposeView session={session} /> : <CatalogView key={tab} tab={tab} session={session} />;
}

function Placeholder({ selected: { server, path }, error }: { selected: Selected; error?: string }): ReactNode {
  const another = (
    <button className="button" onClick={chooseCapture}>
      Open another…
    </button>
  );
  if (error)
    return (
      <Empty title="This capture cannot be opened" action={another}>
        {server?.recordingProblem ?? error}
      </Empty>
    );
  if (path || server?.state !== 'stopped')
    return <div className="empty late">{path ? 'Opening the capture…' : 'Starting…'}</div>;
  const start = (
    <button className="button primary" onClick={() => startServer(server)}>
      {server.isApproved ? 'Launch' : 'Review'} {server.settings.name}
    </button>
  );
  return (
    <Empty title="Nothing recorded yet" action={start}>
      {!server.isApproved && 'It came from a file, so it starts only once you have read and approved its settings. '}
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
  const countOf = (...lists: ListName[]): string | undefined => {
    const counts = lists.flatMap((list) => session?.overview.lists[list]?.count ?? []);
    return counts.length > 0 ? formatCount(counts.reduce((sum, count) => sum + count)) : undefined;
  };
  const check = useCheck(session);
  const tally = (['error', 'warning'] as const).map((level) => {
    const count = check.value?.counts[level];
    return count ? (
      <b key={level} className={level} title={`Check found ${plural(count, level)}`}>
        {formatCount(count)}{' '}
      </b>
    ) : undefined;
  });
  const tabs: { id: Tab; name: string; count?: ReactNode }[] = [
    { id: 'timeline', name: 'Timeline' },
    { id: 'tools', name: 'Tools', count: countOf('tools') },
    { id: 'resources', name: 'Resources', count: countOf('resources', 'resourceTemplates') },
    { id: 'prompts', name: 'Prompts', count: countOf('prompts') },
    { id: 'check', name: 'Check', count: tally },
    { id: 'replay', name: 'Replay' },
    { id: 'stats', name: 'Statistics' },
    ...(session?.overview.header.tap ? [{ id: 'host', name: 'Host' } as const] : []),
    ...(selected.server ? SERVER_TABS : []),
  ];
  return (
    <CheckContext value={check}>
      <SessionHeader selected={selected} overview={session?.overview} />
      <Tabs label="Views" tabs={tabs} current={tab} onChange={(id) => setPlace({ tab: id })}>
        {session ? (
          <Suspense>
            <View tab={tab} session={session} />
          </Suspense>
        ) : (
          <Placeholder selected={selected} error={error} />
        )}
      </Tabs>
      <BreakpointDocks selected={selected} />
      {selected.server && <AskDock server={selected.server} />}
    </CheckContext>
  );
}
