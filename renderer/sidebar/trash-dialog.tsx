import { type ReactNode, useState } from 'react';
import { TRASH_DAYS } from '../../shared/api.ts';
import { formatBytes, messageOf } from '../../shared/format.ts';
import { restore } from '../actions.ts';
import { api } from '../api.ts';
import { closeDialog, showToast, useStore } from '../store.ts';
import { Alert } from '../ui/note.tsx';
import { Sheet } from '../ui/sheet.tsx';
import { sizeOf, whenOf } from './facts.ts';

export function TrashDialog(): ReactNode {
  const trash = useStore(({ app }) => app.trash);
  const [problem, setProblem] = useState<string>();
  const finish = (action: Promise<unknown>): void =>
    void action.then(closeDialog, (error: unknown) => setProblem(messageOf(error)));
  const empty = async (): Promise<void> => {
    await api.emptyTrash(trash.map(({ id }) => id));
    showToast({ text: `Emptied the trash, which freed ${sizeOf(trash)}.`, isNews: true });
  };
  return (
    <Sheet title="Trash" onClose={closeDialog}>
      <p className="dim">
        {trash.length === 0 && 'The trash is empty. '}
        Removed servers and deleted captures stay here for {TRASH_DAYS} days. The next start after that frees their
        space.
      </p>
      {trash.length > 0 && (
        <>
          <ul className="trash" aria-label="Deleted">
            {trash.map(({ id, label, at, bytes }) => (
              <li key={id} className="line">
                <span className="grow clipped">{label}</span>
                <small className="dim">
                  {formatBytes(bytes)} · {whenOf(at)}
                </small>
                <button className="button" aria-label={`Restore ${label}`} onClick={() => finish(restore(id))}>
                  Restore
                </button>
              </li>
            ))}
          </ul>
          <div className="line">
            <p className="grow dim">Emptying it frees {sizeOf(trash)} now, and cannot be undone.</p>
            <button className="button danger" onClick={() => finish(empty())}>
              Empty the trash
            </button>
          </div>
        </>
      )}
      <Alert text={problem} />
    </Sheet>
  );
}
