/** What the user typed for each server's load runs. It outlives the window; a go-ahead to write is no part of it. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { LOAD_DEFAULTS, type LoadPlan, planOf } from '../../shared/load/plan.ts';
import { setPlace } from '../store.ts';

export interface Setup {
  /** The name of a saved call. */
  call?: string;
  mode: 'concurrency' | 'rate';
  concurrency: string;
  rate: string;
  cap: string;
  count: string;
  seconds: string;
}

const FIRST_SETUP: Setup = {
  mode: 'concurrency',
  concurrency: String(LOAD_DEFAULTS.concurrency),
  rate: '20',
  cap: String(LOAD_DEFAULTS.concurrencyAtRate),
  count: '',
  seconds: '',
};

const useSetups = create(persist((): Record<string, Setup> => ({}), { name: 'load setups' }));

export const useSetup = (server: string): Setup => useSetups((setups) => setups[server] ?? FIRST_SETUP);

export function changeSetup(server: string, change: Partial<Setup>): void {
  useSetups.setState((setups) => ({ [server]: { ...FIRST_SETUP, ...setups[server], ...change } }));
}

export function openLoad(server: string, call: string): void {
  changeSetup(server, { call });
  setPlace({ tab: 'load' });
}

const numberIn = (text: string): number | undefined => (text.trim() ? Number(text) : undefined);

export function planIn({ mode, concurrency, rate, cap, count, seconds }: Setup): LoadPlan {
  const pace =
    mode === 'rate' ? { rate: Number(rate), concurrency: numberIn(cap) } : { concurrency: Number(concurrency) };
  return planOf({ ...pace, count: numberIn(count), seconds: numberIn(seconds) });
}
