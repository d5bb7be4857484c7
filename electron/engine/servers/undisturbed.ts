/** A probe or a load run would blame the server for what a breakpoint or a fault rule does, so the two never overlap. */
import type { Gate } from '../breakpoints/gate.ts';

export function refuseIfArmed(gate: Gate): void {
  if (gate.isActive)
    throw new Error(
      'Nothing was sent: what a breakpoint or a fault rule does would be blamed on the server. Switch off its rules and release its held frames first.',
    );
}

/** Gives the function that ends the watch. */
export function onceArmed(gate: Gate, end: (why: string) => void): () => void {
  const check = (): void => {
    if (gate.isActive) end('A breakpoint or a fault rule was armed, and what it does would be blamed on the server.');
  };
  gate.on('change', check);
  return () => void gate.off('change', check);
}
