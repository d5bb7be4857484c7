import { type ComponentProps, type FormEvent, type ReactNode, useState } from 'react';
import type { Effect } from '../../shared/api/breakpoints.ts';
import { FAULT_MESSAGE, INTERNAL_ERROR, MAX_DELAY_MS } from '../../shared/breakpoints/effects.ts';
import { messageOf } from '../../shared/format.ts';
import { api } from '../api.ts';
import { usePlace } from '../store.ts';

const EFFECTS: Record<Effect['kind'], string> = {
  hold: 'Hold it',
  delay: 'Delay it',
  error: 'Return an error',
  'tool-error': 'Return a tool error',
  cut: 'Cut the reply short',
  disconnect: 'Disconnect',
};

function effectOf(kind: Effect['kind'], form: FormData): Effect {
  const message = String(form.get('message'));
  if (kind === 'delay') return { kind, ms: Number(form.get('ms')) };
  if (kind === 'error') return { kind, code: Number(form.get('code')), message };
  return kind === 'tool-error' ? { kind, message } : { kind };
}

function Field({ label, ...input }: { label: string } & ComponentProps<'input'>): ReactNode {
  return (
    <label className={`labelled ${input.type === 'number' ? 'amount' : 'grow'}`}>
      {label}
      <input className="field" spellCheck={false} {...input} />
    </label>
  );
}

export function RuleForm({ gateKey }: { gateKey: string }): ReactNode {
  const [kind, setKind] = useState<Effect['kind']>('hold');
  const [filter, setFilter] = useState(usePlace().filter);
  const [problem, setProblem] = useState<string>();
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const rule = { filter: filter.trim(), effect: effectOf(kind, form), times: Number(form.get('times')) || undefined };
    api.controlGate(gateKey, { do: 'add', rule }).then(
      () => setProblem(undefined),
      (error: unknown) => setProblem(messageOf(error)),
    );
  };
  return (
    <>
      <form className="line" onSubmit={submit}>
        <Field
          label="When a frame matches"
          className="field mono"
          placeholder="tool:refund from:server"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        <label className="labelled">
          Then
          <select className="field" value={kind} onChange={({ target }) => setKind(target.value as Effect['kind'])}>
            {Object.entries(EFFECTS).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
        {kind === 'delay' && (
          <Field label="By (ms)" name="ms" type="number" required min={0} max={MAX_DELAY_MS} defaultValue={2000} />
        )}
        {kind === 'error' && <Field label="Code" name="code" type="number" required defaultValue={INTERNAL_ERROR} />}
        {kind.endsWith('error') && <Field label="Message" name="message" defaultValue={FAULT_MESSAGE} />}
        <Field label="Times" name="times" type="number" min={1} placeholder="Always" />
        <button className="button primary">Add rule</button>
      </form>
      {problem && (
        <p className="error" role="alert">
          {problem}
        </p>
      )}
    </>
  );
}
