import { type ReactNode, useState } from 'react';
import { formatCount } from '../../shared/format.ts';

const PAGE = 50;

/** The first items of a long list, and a button for more. One that was just added is never hidden. */
export function usePaged<T>(all: T[]): [shown: T[], more: ReactNode] {
  const [{ count, length }, setPaging] = useState({ count: PAGE, length: all.length });
  if (all.length !== length)
    setPaging({ count: count === length && all.length === length + 1 ? all.length : count, length: all.length });
  const more = all.length > count && (
    <button type="button" className="link add" onClick={() => setPaging({ count: count + PAGE, length })}>
      Show more of the other {formatCount(all.length - count)}
    </button>
  );
  return [all.slice(0, count), more];
}
