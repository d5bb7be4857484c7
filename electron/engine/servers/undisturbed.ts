/** A probe and a load run blame the server for all that happens, so neither runs beside the other, a breakpoint or a fault rule. */
import type { ManagedServer } from './managed-server.ts';

type Trial = 'probe' | 'load run';

const underWay = new WeakMap<ManagedServer, Trial>();

export function refuseIfDisturbed(server: ManagedServer): void {
  const other = underWay.get(server);
  if (other)
    throw new Error(
      `Nothing was sent: a ${other} of ${server.name} is under way, and the two would spoil each other's results. Wait for it, or stop it.`,
    );
  if (server.gate.isActive)
    throw new Error(
      'Nothing was sent: what a breakpoint or a fault rule does would be blamed on the server. Switch off its rules and release its held frames first.',
    );
}

/** Refuses other trials, and ends this one if a rule is armed, until the function that it gives is called. */
export function keepUndisturbed(server: ManagedServer, trial: Trial, end: (why: string) => void): () => void {
  const { gate } = server;
  const check = (): void => {
    if (gate.isActive) end('A breakpoint or a fault rule was armed, and what it does would be blamed on the server.');
  };
  underWay.set(server, trial);
  gate.on('change', check);
  return () => {
    underWay.delete(server);
    gate.off('change', check);
  };
}
