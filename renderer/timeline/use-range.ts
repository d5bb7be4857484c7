import { api } from '../api.ts';
import { useCursor } from '../store.ts';
import { useLiveQuery } from '../use-query.ts';

export interface Range {
  /** The rows at its two ends. */
  ends: [number, number];
  /** Positions among the rows that the filter shows. */
  first: number;
  last: number;
  count: number;
}

/** The selection, when it is of several rows and the filter shows both its ends. */
export function useRange(path: string, filter: string): Range | undefined {
  const { row, anchor } = useCursor(path);
  const isSeveral = row !== undefined && anchor !== undefined && row !== anchor;
  const { value } = useLiveQuery(path, async (): Promise<Range | undefined> => {
    if (!isSeveral) return undefined;
    const positions = await Promise.all([anchor, row].map((end) => api.position(path, filter, end)));
    const [first, last] = [Math.min(...positions), Math.max(...positions)];
    return first < 0 ? undefined : { ends: [anchor, row], first, last, count: last - first + 1 };
  }, [filter, isSeveral && row, anchor]);
  return isSeveral ? value : undefined;
}
