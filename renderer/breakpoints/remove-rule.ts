/** While its removal can be undone, a rule is only switched off and hidden, so it comes back in its place and with its counts. */
import { create } from 'zustand';
import type { GateRule } from '../../shared/api/breakpoints.ts';
import { api } from '../api.ts';
import { showToast, useStore } from '../store.ts';
import { refreshGates } from './gates.ts';

const useHidden = create<Record<string, boolean>>(() => ({}));
const keyOf = (gate: string, id: number): string => `${id} ${gate}`;

export function useShownRules(gate: string, rules: GateRule[]): GateRule[] {
  const hidden = useHidden();
  return rules.filter(({ id }) => !hidden[keyOf(gate, id)]);
}

/** Whether Undo was chosen, once the offer has gone. */
function offerUndo(text: string): Promise<boolean> {
  return new Promise((resolve) => {
    const offer = { text, undo: () => resolve(true) };
    showToast(offer);
    const unsubscribe = useStore.subscribe(({ toast }) => {
      if (toast === offer) return;
      unsubscribe();
      // Undo takes the toast away just before it runs.
      queueMicrotask(() => resolve(false));
    });
  });
}

export async function removeRule(gate: string, { id, isOn }: GateRule): Promise<void> {
  await api.controlGate(gate, { do: 'switch', id, isOn: false });
  useHidden.setState({ [keyOf(gate, id)]: true });
  const isUndone = await offerUndo('Removed the rule.');
  // A tap or a server that has gone meanwhile took its rules with it.
  await api.controlGate(gate, isUndone ? { do: 'switch', id, isOn } : { do: 'remove', id }).catch(() => {});
  await refreshGates();
  useHidden.setState({ [keyOf(gate, id)]: false });
}
