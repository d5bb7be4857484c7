import { useRef } from 'react';
import type { AgentEntry, AgentRunState } from '../../shared/api/agent.ts';
import { api } from '../api.ts';
import { useJobVersion } from '../store.ts';
import { useQuery } from '../use-query.ts';

export type ShownRun = Omit<AgentRunState, 'changed'> & { entries: AgentEntry[] };

/** Asks only for what changed, so an entry that is at rest keeps its identity and is not drawn again. */
export function useRun(owner: string): ShownRun | undefined {
  const known = useRef<ShownRun>(undefined);
  const version = useJobVersion('agent');
  return useQuery(async () => {
    const { changed, ...state } = await api.agentRun(owner, known.current?.revision ?? 0);
    const entries = known.current?.conversation === state.conversation ? [...known.current.entries] : [];
    for (const [index, entry] of changed) entries[index] = entry;
    return (known.current = { ...state, entries });
  }, [owner, version]).value;
}
