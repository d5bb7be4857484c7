import { useEffect } from 'react';
import { api } from '../api.ts';
import { isLive, type Session } from '../session/session.ts';
import { attempt, setCursor, useStore } from '../store.ts';

/** A larger capture opens on its overview: a huge row's detail would hold up the first filter. */
const MAX_SEARCHED_BYTES = 5_000_000;
const PREFERRED = ['is:error', 'is:request -method:server/discover', ''];

async function chooseFirstRow(path: string): Promise<void> {
  for (const filter of PREFERRED) {
    const [first] = (await api.rows(path, filter, 0, 1)).rows;
    if (useStore.getState().cursors[path]) return;
    if (first) return setCursor(path, { row: first.id, mustShow: true });
  }
}

/** A past capture opens on its first error, or else on its first request. */
export function useFirstRow(session: Session, filter: string): void {
  const { path, capture, overview } = session;
  const isSmall = overview.bytes < MAX_SEARCHED_BYTES;
  const isDue = capture !== undefined && !isLive(session) && overview.indexed === 1 && isSmall && !filter;
  useEffect(() => {
    if (isDue && !useStore.getState().cursors[path]) attempt(chooseFirstRow(path));
  }, [path, isDue]);
}
