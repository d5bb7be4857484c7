import { lazy, type ReactNode, Suspense } from 'react';
import { api } from './api.ts';
import { DropZone } from './documents/drop-zone.tsx';
import { Welcome } from './servers/welcome.tsx';
import { SessionView } from './session/session-view.tsx';
import { type Session, useSelected } from './session/session.ts';
import { StatusBar } from './session/status-bar.tsx';
import { useCommands } from './shortcuts/use-commands.ts';
import { Sidebar } from './sidebar/sidebar.tsx';
import { useStore } from './store.ts';
import { Toast } from './toast.tsx';
import { ErrorBoundary } from './ui/error-boundary.tsx';
import { Split } from './ui/split.tsx';
import { ImportProgress } from './ui/work-progress.tsx';
import { useLiveQuery } from './use-query.ts';

/** Loaded just after the first paint: on first use, what is typed right after a shortcut would be lost. */
const Dialogs = lazy(async () => ({ default: (await import('./dialogs.tsx')).Dialogs }));

export function App(): ReactNode {
  const selected = useSelected();
  const path = selected?.path ?? '';
  const dialog = useStore((store) => store.dialog);
  // A new overview draws the whole window again, which must not hold up a result.
  const answer = useLiveQuery(
    path,
    async () => (path ? { path, overview: await api.overview(path) } : undefined),
    [],
    true,
  );
  const overview = answer.value?.path === path ? answer.value.overview : undefined;
  const session: Session | undefined = selected?.path && overview ? { ...selected, path, overview } : undefined;

  useCommands(selected, session);

  const main = (
    <main className="pane">
      <ErrorBoundary key={path}>
        {selected ? <SessionView selected={selected} session={session} error={answer.error} /> : <Welcome />}
      </ErrorBoundary>
    </main>
  );
  return (
    <>
      <Split
        id="window"
        panes={[
          { name: 'sidebar', size: 224, minSize: 160, content: <Sidebar /> },
          { name: 'main', minSize: 640, content: main },
        ]}
      />
      <StatusBar session={session} />
      <Suspense>
        <Dialogs dialog={dialog} selected={selected} session={session} />
      </Suspense>
      <DropZone />
      <ImportProgress />
      <Toast />
    </>
  );
}
