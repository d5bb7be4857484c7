import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isSecretName } from '../../shared/secrets/conceal.ts';
import { IconButton } from '../ui/icon-button.tsx';

export type Pair = [name: string, value: string];

/** Name and value pairs, with an empty row always waiting at the end. */
export function VariableRows({
  noun,
  pairs,
  onChange,
}: {
  noun: string;
  pairs: Pair[];
  onChange(pairs: Pair[]): void;
}): ReactNode {
  return [...pairs, ['', ''] as Pair].map(([name, value], index) => {
    const set = (pair: Pair): void => onChange(pairs.toSpliced(index, 1, pair));
    return (
      <div key={index} className="variable line">
        <input
          className="field mono"
          aria-label={`${noun} ${index + 1} name`}
          placeholder="Name"
          spellCheck={false}
          value={name}
          onChange={({ target }) => set([target.value.trim(), value])}
        />
        <textarea
          className={`field mono ${isSecretName(name) ? 'secret' : ''}`}
          rows={1}
          aria-label={`${noun} ${index + 1} value`}
          placeholder="Value"
          spellCheck={false}
          value={value}
          onChange={({ target }) => set([name, target.value])}
        />
        <IconButton
          label={`Remove ${noun.toLowerCase()} ${index + 1}`}
          disabled={index === pairs.length}
          onClick={() => onChange(pairs.toSpliced(index, 1))}
        >
          <X />
        </IconButton>
      </div>
    );
  });
}
