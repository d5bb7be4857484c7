import { useEffect, useRef, useState } from 'react';
import type { CaptureEntry } from '../../shared/api.ts';
import type { SearchNews } from '../../shared/api/documents.ts';
import { parseFilter } from '../../shared/capture/filter.ts';
import { messageOf } from '../../shared/format.ts';
import { api } from '../api.ts';
import { useStore } from '../store.ts';

const TYPING_PAUSE_MS = 150;

export interface Search {
  query: string;
  /** Only captures with a match. */
  found: (SearchNews & { capture: CaptureEntry })[];
  /** Why a capture was passed over. */
  skipped: string[];
  /** In captures, with a fraction for the one under way. */
  searched: number;
  captures: number;
  isCancelled?: boolean;
  /** What is wrong with the query. */
  problem?: string;
}

async function run(query: string, signal: AbortSignal, report: (search: Search) => void): Promise<void> {
  const { captures } = useStore.getState().app;
  const id = crypto.randomUUID();
  let search: Search = { query, found: [], skipped: [], searched: 0, captures: captures.length };
  const update = (change: Partial<Search>): void => report((search = { ...search, ...change }));
  try {
    if (parseFilter(query).length === 0) return;
  } catch (error) {
    return update({ problem: messageOf(error) });
  }
  signal.addEventListener('abort', () => void api.endSearch(id).catch(() => {}));
  update({});
  for (const [index, capture] of captures.entries()) {
    const earlier = search.found;
    try {
      for (let news: SearchNews | undefined; !news?.isDone;) {
        news = await api.searchCapture(id, capture.path, query);
        if (signal.aborted) return;
        const found = news.total > 0 ? [...earlier, { ...news, capture }] : earlier;
        update({ found, searched: index + (news.isDone ? 1 : Math.min(news.progress, 0.99)) });
      }
    } catch (error) {
      if (signal.aborted) return;
      update({ skipped: [...search.skipped, messageOf(error)], searched: index + 1 });
    }
  }
}

/** Searches every listed capture, newest first, until the query changes. Cancelling keeps what was found. */
export function useSearch(query: string): [Search | undefined, cancel: () => void] {
  const [search, setSearch] = useState<Search>();
  const latest = useRef<AbortController>(undefined);
  useEffect(() => {
    const ending = (latest.current = new AbortController());
    const timer = setTimeout(() => void run(query, ending.signal, setSearch), TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      ending.abort();
    };
  }, [query]);
  const cancel = (): void => {
    latest.current!.abort();
    setSearch((now) => now && { ...now, isCancelled: true });
  };
  return [search?.query === query ? search : undefined, cancel];
}
