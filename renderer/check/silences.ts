/** Silencing a rule and restoring it. Each undoes the other. */
import type { Silence } from '../../shared/rules/findings.ts';
import { api } from '../api.ts';
import { attempt, showToast, useStore } from '../store.ts';

export const nameOfSilence = ({ rule, tool }: Silence): string => (tool === undefined ? rule : `${rule} on ${tool}`);

function setSilenced(id: string, one: Silence, isOn: boolean): void {
  const now = useStore.getState().app.servers.find((server) => server.id === id)?.silenced ?? [];
  const others = now.filter(({ rule, tool }) => rule !== one.rule || tool !== one.tool);
  attempt(api.setSilenced(id, isOn ? [...others, one] : others));
}

export function silence(id: string, one: Silence): void {
  setSilenced(id, one, true);
  showToast({ text: `Silenced ${nameOfSilence(one)}.`, undo: () => setSilenced(id, one, false) });
}

export function restore(id: string, one: Silence): void {
  setSilenced(id, one, false);
  showToast({ text: `Restored ${nameOfSilence(one)}.`, undo: () => setSilenced(id, one, true) });
}
