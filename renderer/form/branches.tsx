import type { ReactNode } from 'react';
import { oneLine } from '../../shared/format.ts';
import type { Picker } from '../../shared/schema/shape.ts';

const MAX_PILLS = 5;

interface BranchesProps {
  name: string;
  pickers: Picker[];
  onPick(picker: number, branch: number): void;
}

export function Branches({ name, pickers, onPick }: BranchesProps): ReactNode {
  return pickers.map(({ labels, chosen }, picker) =>
    labels.length > MAX_PILLS ? (
      <select
        key={picker}
        className="field"
        aria-label={`Kind of ${name}`}
        value={chosen}
        onChange={({ target }) => onPick(picker, Number(target.value))}
      >
        {labels.map((label, branch) => (
          <option key={branch} value={branch}>
            {oneLine(label, 100)}
          </option>
        ))}
      </select>
    ) : (
      <div key={picker} className="line wrap branches" role="group" aria-label={`Kind of ${name}`}>
        {labels.map((label, branch) => (
          <button
            key={branch}
            type="button"
            className="pill"
            aria-pressed={branch === chosen}
            onClick={() => onPick(picker, branch)}
          >
            {oneLine(label, 40)}
          </button>
        ))}
      </div>
    ),
  );
}
