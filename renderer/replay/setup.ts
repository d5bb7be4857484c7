/** What the user chose for each capture's replay. The ignored paths outlive the window; consent does not. */
import { create } from 'zustand';
import type { ReplayRequest } from '../../shared/api/replay.ts';
import { asArray, tryParse } from '../../shared/json/value.ts';

export interface Setup extends Omit<ReplayRequest, 'server'> {
  /** A server's id, or the path of a capture to compare with. */
  target?: string;
  /** The settings of the server that `allowed` was given for. */
  allowedFor?: string;
  ignored: string[];
  onlyChanged: boolean;
  step?: number;
}

const useSetups = create<Record<string, Setup>>(() => ({}));
const keyOf = (path: string): string => `ignored ${path}`;
const initial = new Map<string, Setup>();

function setupOf(setups: Record<string, Setup>, path: string): Setup {
  if (!initial.has(path)) {
    const ignored = asArray(tryParse(localStorage.getItem(keyOf(path)) ?? '')).map(String);
    initial.set(path, {
      protocol: 'auto',
      pace: 'full',
      filter: '',
      without: [],
      allowed: [],
      ignored,
      onlyChanged: false,
    });
  }
  return setups[path] ?? initial.get(path)!;
}

export const useSetup = (path: string): Setup => useSetups((setups) => setupOf(setups, path));

export function changeSetup(path: string, change: Partial<Setup>): void {
  if (change.ignored) localStorage.setItem(keyOf(path), JSON.stringify(change.ignored));
  useSetups.setState((setups) => ({ [path]: { ...setupOf(setups, path), ...change } }));
}
