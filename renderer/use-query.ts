import { type DependencyList, startTransition, useEffect, useRef, useState } from 'react';
import { messageOf } from '../shared/format.ts';
import { useStore } from './store.ts';
import { useLatest } from './ui/use-latest.ts';

export interface Queried<T> {
  value?: T;
  error?: string;
}

type Ask<T> = () => Promise<T> | undefined;

/** Gives the last answer, and a function that asks again. One question is in flight at most, so a flood never queues up. */
function useAsking<T>(ask: Ask<T>, canWait: boolean = false): [Queried<T>, () => void] {
  const [result, setResult] = useState<Queried<T>>({});
  const latest = useLatest(ask);
  const turn = useRef({ isDue: false, isBusy: false });
  const askAgain = useLatest(async (): Promise<void> => {
    const state = Object.assign(turn.current, { isDue: true });
    if (state.isBusy) return;
    state.isBusy = true;
    while (state.isDue) {
      state.isDue = false;
      try {
        const value = await latest();
        if (canWait) startTransition(() => setResult({ value }));
        else setResult({ value });
      } catch (error) {
        setResult(({ value }) => ({ value, error: messageOf(error) }));
      }
    }
    state.isBusy = false;
  });
  return [result, askAgain];
}

/** Asks again when the inputs change. The last answer stays until the next one comes. */
export function useQuery<T>(ask: Ask<T>, inputs: DependencyList): Queried<T> {
  const [result, askAgain] = useAsking(ask);
  // oxlint-disable-next-line react-hooks/exhaustive-deps
  useEffect(() => void askAgain(), inputs);
  return result;
}

/** Also asks again whenever the capture changes. That draws nothing until there is an answer, and with `canWait` other answers go first. */
export function useLiveQuery<T>(path: string, ask: Ask<T>, inputs: DependencyList, canWait?: boolean): Queried<T> {
  const [result, askAgain] = useAsking(ask, canWait);
  // oxlint-disable-next-line react-hooks/exhaustive-deps
  useEffect(() => void askAgain(), [path, ...inputs]);
  useEffect(
    () => useStore.subscribe((now, before) => now.versions[path] !== before.versions[path] && askAgain()),
    [path, askAgain],
  );
  return result;
}
