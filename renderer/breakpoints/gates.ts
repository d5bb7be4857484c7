/** The breakpoints and faults of every server and tap, asked for again whenever the engine says that they changed. */
import { create } from 'zustand';
import type { GateEntry } from '../../shared/api/breakpoints.ts';
import { plural } from '../../shared/format.ts';
import { api } from '../api.ts';
import { type Selected, useTap } from '../session/session.ts';
import { attempt, useStore } from '../store.ts';

export const useGates = create<{ gates: GateEntry[] }>(() => ({ gates: [] }));

export const refreshGates = async (): Promise<void> => useGates.setState({ gates: await api.gates() });

attempt(refreshGates());
useStore.subscribe((now, before) => {
  if (
    now.jobVersions.breakpoints !== before.jobVersions.breakpoints ||
    now.app?.servers.length !== before.app?.servers.length
  )
    attempt(refreshGates());
});

/** Undefined for a saved capture, which nothing passes through. */
export function useGate({ server, path }: Selected): GateEntry | undefined {
  const tap = useTap(path);
  const key = server?.id ?? tap?.capture;
  const known = useGates(({ gates }) => gates.find((gate) => gate.key === key));
  return known ?? (key === undefined ? undefined : { key, name: '', isTap: !server, rules: [], held: [] });
}

/** Such as "2 rules armed · 1 held". Empty when traffic passes untouched. */
export function describeGate({ rules, held }: GateEntry): string {
  const armed = rules.filter(({ isOn }) => isOn).length;
  return [armed > 0 && `${plural(armed, 'rule')} armed`, held.length > 0 && `${held.length} held`]
    .filter(Boolean)
    .join(' · ');
}
