/** The actions of what is on screen, which only their own components can carry out. */
import { useEffect } from 'react';
import type { MenuAction } from '../ui/menu.tsx';
import { useLatest } from '../ui/use-latest.ts';

const sources = new Set<() => MenuAction[]>();

export const offeredActions = (): MenuAction[] => [...sources].flatMap((source) => source());

export function useOffered(actions: MenuAction[]): void {
  const source = useLatest(() => actions);
  useEffect(() => {
    sources.add(source);
    return () => void sources.delete(source);
  }, [source]);
}
