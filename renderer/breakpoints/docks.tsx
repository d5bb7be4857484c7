import { lazy, type ReactNode, Suspense } from 'react';
import type { Selected } from '../session/session.ts';
import { usePlace } from '../store.ts';
import { useGate } from './gates.ts';

const RulesDock = lazy(async () => ({ default: (await import('./rules-dock.tsx')).RulesDock }));
const HeldDock = lazy(async () => ({ default: (await import('./held-dock.tsx')).HeldDock }));

/** They sit under the views, so a call can be made from its form and caught in the same place. */
export function BreakpointDocks({ selected }: { selected: Selected }): ReactNode {
  const gate = useGate(selected);
  const { showsRules } = usePlace();
  if (!gate) return undefined;
  return (
    <>
      <Suspense>{showsRules && <RulesDock key={gate.key} gate={gate} />}</Suspense>
      <Suspense>{gate.held.length > 0 && <HeldDock key={gate.key} gate={gate} />}</Suspense>
    </>
  );
}
