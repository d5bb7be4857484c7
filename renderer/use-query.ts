import { type DependencyList, useEffect, useRef, useState } from 'react';
import { messageOf } from '../shared/format.ts';
import { useStore } from './store.ts';

export interface Queried<T> {
  value?: T;
  error?: string;
}

/**
 * Asks again when the inputs change, with one question in flight at most, so a flood never queues up.
 * The last answer stays until the next one comes.
 */
export function useQuery<T>(ask: () => Promise<T> | undefined, inputs: DependencyList): Queried<T> {
  const [result, setResult] = useState<Queried<T>>({});
  const turn = useRef<{ next?: typeof ask; busy: boolean }>({ busy: false });
  useEffect(() => {
    const state = Object.assign(turn.current, { next: ask }) as typeof turn.current;
    if (state.busy) return;
    state.busy = true;
    void (async (): Promise<void> => {
      while (state.next) {
        const { next } = state;
        state.next = undefined;
        try {
          const value = await next();
          setResult({ value });
        } catch (error) {
          setResult(({ value }) => ({ value, error: messageOf(error) }));
        }
      }
      state.busy = false;
    })();
    // oxlint-disable-next-line react-hooks/exhaustive-deps
  }, inputs);
  return result;
}

/** Also asks again whenever the capture changes. */
export function useLiveQuery<T>(path: string, ask: () => Promise<T> | undefined, inputs: DependencyList): Queried<T> {
  const version = useStore((store) => store.versions[path]);
  return useQuery(ask, [path, version, ...inputs]);
}
