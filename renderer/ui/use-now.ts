import { useEffect, useState } from 'react';

/** The time, ticking only while something is being waited for, so an idle window does no work. */
export function useNow(isTicking: boolean, everyMs: number = 200): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!isTicking) return undefined;
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [isTicking, everyMs]);
  return now;
}
