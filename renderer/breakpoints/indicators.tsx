import './breakpoints.css';
import { OctagonPause } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GateEntry } from '../../shared/api/breakpoints.ts';
import { oneLine } from '../../shared/format.ts';
import type { Selected } from '../session/session.ts';
import { select, setPlace, usePlace } from '../store.ts';
import { describeGate, useGate, useGates } from './gates.ts';

export function BreakpointsButton({ selected }: { selected: Selected }): ReactNode {
  const gate = useGate(selected);
  const { showsRules = false } = usePlace();
  if (!gate) return undefined;
  const state = describeGate(gate);
  return (
    <button
      className={`button ${state && 'armed'}`}
      aria-label="Breakpoints"
      aria-pressed={showsRules}
      title={`Breakpoints: ${state || 'hold frames, or inject faults'}`}
      onClick={() => setPlace({ showsRules: !showsRules })}
    >
      <OctagonPause />
      <span className="if-wide">Breakpoints</span>
    </button>
  );
}

function show({ key, isTap }: GateEntry): void {
  select(isTap ? { kind: 'capture', path: key } : { kind: 'server', id: key });
  setPlace({ showsRules: true });
}

/** For every server and tap, whichever is selected. */
export function ArmedGates(): ReactNode {
  const { gates } = useGates();
  return gates.filter(describeGate).map((gate) => (
    <button key={gate.key} className="armed line" onClick={() => show(gate)}>
      <OctagonPause />
      {oneLine(gate.name, 40)}: {describeGate(gate)}
    </button>
  ));
}
