/** What the user chose for each server's probe. Consent lasts no longer than the window, or the server's settings. */
import { create } from 'zustand';
import type { ServerEntry } from '../../shared/api.ts';
import { PROBE_DEFAULTS } from '../../shared/api/probe.ts';
import { consentKeyOf } from '../session/session.ts';

export interface Setup extends Record<'seed' | keyof typeof PROBE_DEFAULTS, string> {
  /** Read-only tools that were unticked, and other tools that were ticked. */
  without: string[];
  allowed: string[];
}

const { calls, seconds, timeout } = PROBE_DEFAULTS;
const INITIAL: Setup = {
  seed: '',
  calls: `${calls}`,
  seconds: `${seconds}`,
  timeout: `${timeout}`,
  without: [],
  allowed: [],
};
const useSetups = create<Record<string, Setup>>(() => ({}));

export function useSetup(server: ServerEntry): [Setup, (change: Partial<Setup>) => void] {
  const key = consentKeyOf(server);
  const setup = useSetups((setups) => setups[key] ?? INITIAL);
  return [setup, (change) => useSetups.setState({ [key]: { ...setup, ...change } })];
}
