import { useCallback, useLayoutEffect, useRef } from 'react';

/** One function for the component's life, which calls the latest one given. It keeps memoised children still. */
export function useLatest<Args extends unknown[], Result>(run: (...args: Args) => Result): (...args: Args) => Result {
  const latest = useRef(run);
  useLayoutEffect(() => {
    latest.current = run;
  });
  return useCallback((...args) => latest.current(...args), []);
}
