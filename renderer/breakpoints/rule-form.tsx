import { type FormEvent, type ReactNode, useState } from 'react';
import type { Effect } from '../../shared/api/breakpoints.ts';
import { FAULT_MESSAGE, MAX_DELAY_MS } from '../../shared/breakpoints/effects.ts';
import { messageOf } from '../../shared/format.ts';
import { INTERNAL_ERROR } from '../../shared/protocol/revisions.ts';
import { api } from '../api.ts';
import { usePlace } from '../store.ts';
import { InputField } from '../ui/fields.tsx';
import { Alert } from '../ui/note.tsx';

const EFFECTS: Record<Effect['kind'], string> = {
  hold: 'Hold it',
  delay: 'Delay it',
  error: 'Return an error',
  'tool-error': 'Return a tool error',
  cut: 'Cut the reply short',
  disconnect: 'Disconnect',
};

const AMOUNT = { type: 'number', className: 'labelled amount' };

function effectOf(kind: Effect['kind'], form: FormData): Effect {
  const message = String(form.get('message'));
  if (kind === 'delay') return { kind, ms: Number(form.get('ms')) };
  if (kind === 'error') return { kind, code: Number(form.get('code')), message };
  return kind === 'tool-error' ? { kind, message } : { kind };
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
        <InputField
          label="When a frame matches"
          className="labelled grow"
          isCode
          placeholder="tool:refund from:server"
          value={filter}
          onChange={setFilter}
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
          <InputField {...AMOUNT} label="By (ms)" name="ms" required min={0} max={MAX_DELAY_MS} defaultValue={2000} />
        )}
        {kind === 'error' && <InputField {...AMOUNT} label="Code" name="code" required defaultValue={INTERNAL_ERROR} />}
        {kind.endsWith('error') && (
          <InputField
            className="labelled grow"
            spellCheck={false}
            label="Message"
            name="message"
            defaultValue={FAULT_MESSAGE}
          />
        )}
        <InputField {...AMOUNT} label="Times" name="times" min={1} placeholder="Always" />
        <button className="button primary">Add rule</button>
      </form>
      <Alert text={problem} />
    </>
  );
}
