import { createContext, use } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import type { CheckSummary } from '../../shared/api/check.ts';
import { api } from '../api.ts';
import type { Session } from '../session/session.ts';
import { usePlace, useStore } from '../store.ts';
import { useWork } from '../ui/work-progress.tsx';
import { type Queried, useQuery } from '../use-query.ts';

/** Asked for once, for the tab's count, the list of tools and the Check tab. */
export const CheckContext = createContext<Queried<CheckSummary>>({});

export const useSummary = (): CheckSummary | undefined => use(CheckContext).value;

/** The saved server that the capture is of. It keeps what is silenced. */
export function useOwner(session: Session | undefined): ServerEntry | undefined {
  const id = session?.server?.id ?? session?.capture?.server;
  return useStore(({ app }) => app.servers.find((server) => server.id === id));
}

export function useCheck(session: Session | undefined): Queried<CheckSummary> {
  const { against } = usePlace();
  const silenced = JSON.stringify(useOwner(session)?.silenced);
  const path = session?.path;
  const checked = session?.overview.checked;
  const isFinishing = useWork('check', path ?? '') !== undefined;
  const { value, error } = useQuery(
    async () => (path && checked ? { path, summary: await api.check(path, against ?? null) } : undefined),
    [path, checked, against, silenced, isFinishing],
  );
  return { value: value?.path === path ? value?.summary : undefined, error };
}
