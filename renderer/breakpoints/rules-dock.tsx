import { Trash2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GateEntry, GateRule } from '../../shared/api/breakpoints.ts';
import { describeEffect } from '../../shared/breakpoints/effects.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { api } from '../api.ts';
import { attempt, setPlace } from '../store.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { removeRule, useShownRules } from './remove-rule.ts';
import { RuleForm } from './rule-form.tsx';

function Rule({ gateKey, rule }: { gateKey: string; rule: GateRule }): ReactNode {
  const { id, isOn, effect, filter, fired, left } = rule;
  return (
    <li className="line">
      <label className={`line grow ${isOn ? '' : 'dim'}`}>
        <input
          type="checkbox"
          role="switch"
          aria-checked={isOn}
          checked={isOn}
          onChange={() => attempt(api.controlGate(gateKey, { do: 'switch', id, isOn: !isOn }))}
        />
        <strong className="clipped">{describeEffect(effect)}</strong>
        <code className="clipped">{filter || 'every frame'}</code>
      </label>
      <span className="dim">
        Fired {plural(fired, 'time')}
        {left !== undefined && ` · ${formatCount(left)} left`}
      </span>
      <IconButton label="Remove rule" onClick={() => attempt(removeRule(gateKey, rule))}>
        <Trash2 />
      </IconButton>
    </li>
  );
}

export function RulesDock({ gate }: { gate: GateEntry }): ReactNode {
  const { key } = gate;
  const rules = useShownRules(key, gate.rules);
  return (
    <section className="rules-dock side" aria-label="Breakpoints and faults">
      <div className="line">
        <h2>Breakpoints and faults</h2>
        <span className="dim grow clipped">
          {rules.length === 0
            ? 'Add a rule to hold frames that match a filter, or to break them. An empty filter matches every frame.'
            : 'The first rule that matches a frame is applied.'}
        </span>
        <IconButton label="Hide the rules" onClick={() => setPlace({ showsRules: false })}>
          <X />
        </IconButton>
      </div>
      {rules.length > 0 && (
        <ul aria-label="Rules">
          {rules.map((rule) => (
            <Rule key={rule.id} gateKey={key} rule={rule} />
          ))}
        </ul>
      )}
      <RuleForm gateKey={key} />
    </section>
  );
}
