import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { oneLine } from '../../shared/format.ts';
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
  // A toast would be out of reach behind the dialog, so the offer to undo stands here.
  const [removed, setRemoved] = useState<{ index: number; pair: Pair }[]>([]);
  const last = removed.at(-1);
  const remove = (index: number): void => {
    if (pairs[index]!.some(Boolean)) setRemoved([...removed, { index, pair: pairs[index]! }]);
    onChange(pairs.toSpliced(index, 1));
  };
  const undo = (): void => {
    setRemoved(removed.slice(0, -1));
    onChange(pairs.toSpliced(last!.index, 0, last!.pair));
  };
  const rows = [...pairs, ['', ''] as Pair].map(([name, value], index) => {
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
          onClick={() => remove(index)}
        >
          <X />
        </IconButton>
      </div>
    );
  });
  return (
    <>
      {rows}
      {last && (
        <p className="dim small" role="status">
          Removed {oneLine(last.pair[0], 80) || `the ${noun.toLowerCase()}`}.{' '}
          <button type="button" className="link" onClick={undo}>
            Undo
          </button>
        </p>
      )}
    </>
  );
}
