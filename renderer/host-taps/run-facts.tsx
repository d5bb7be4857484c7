import type { ReactNode } from 'react';
import type { RunComparison } from '../../shared/compare/run-compare.ts';
import type { RunFact } from '../../shared/compare/run-facts.ts';
import { escapeControls, oneLine } from '../../shared/format.ts';
import { showRow } from '../store.ts';
import { Differences } from '../ui/differences.tsx';

type Sides = Record<'host' | 'own', string>;

const SEVERITIES = { symptom: 'error', cause: 'warning', minor: 'info', same: 'info' };
const GROUPS = [
  ['symptom', 'Where the traffic first differs'],
  ['cause', 'What could cause a failure'],
  ['minor', 'Smaller differences'],
] as const;

function Fact({ fact, names, paths }: { fact: RunFact; names: Sides; paths: Sides }): ReactNode {
  const title = oneLine(fact.title, 200);
  return (
    <section className="note" data-severity={SEVERITIES[fact.weight]} aria-label={title}>
      <h3>{title}</h3>
      {fact.weight !== 'same' && <p>{escapeControls(fact.effect)}</p>}
      <div className="run-sides">
        {(['host', 'own'] as const).map((side) => {
          const { text, row } = fact[side];
          return (
            <div key={side} role="group" aria-label={names[side]}>
              <div className="line small">
                <span className="dim">{names[side]}</span>
                {row !== undefined && (
                  <button className="link" onClick={() => showRow(paths[side], row)}>
                    Show the row
                  </button>
                )}
              </div>
              <pre tabIndex={0}>{escapeControls(text)}</pre>
            </div>
          );
        })}
      </div>
      {fact.differences && <Differences differences={fact.differences} />}
    </section>
  );
}

export function RunFacts({
  comparison: { host, facts },
  paths,
}: {
  comparison: RunComparison;
  paths: Sides;
}): ReactNode {
  const names = { host: oneLine(host, 60), own: 'Tapline' };
  const weighing = (wanted: RunFact['weight']): RunFact[] => facts.filter(({ weight }) => weight === wanted);
  const cards = (weight: RunFact['weight']): ReactNode =>
    weighing(weight).map((fact) => <Fact key={fact.title} fact={fact} names={names} paths={paths} />);
  const same = weighing('same');
  const traffic = same.find(({ title }) => title === 'Traffic');
  return (
    <div className="body stack">
      {traffic && <p className="good">{traffic.host.text}.</p>}
      {GROUPS.filter(([weight]) => weighing(weight).length > 0).map(([weight, heading]) => (
        <div key={weight} className="stack run-facts">
          <h2 className="heading">{heading}</h2>
          {cards(weight)}
        </div>
      ))}
      {same.length > 0 && (
        <details className="run-facts">
          <summary className="dim">The same in both: {same.map(({ title }) => title).join(', ')}</summary>
          <div className="stack">{cards('same')}</div>
        </details>
      )}
    </div>
  );
}
