import { type ReactNode, useState } from 'react';
import { MAX_NAME_LENGTH, type RowChoice } from '../../shared/api/documents.ts';
import { clip, oneLine, plural } from '../../shared/format.ts';
import { api } from '../api.ts';
import { closeDialog, select, useCursor, useFilterOf } from '../store.ts';
import { useRange } from '../timeline/use-range.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { ProgressLine, useOwnWork } from '../ui/work-progress.tsx';
import { useLiveQuery } from '../use-query.ts';
import { NameField, useCaptureName } from './name-field.tsx';

/** The likeliest first. */
function useChoices(path: string): Map<string, { label: string; choice: RowChoice }> {
  const filter = useFilterOf(path);
  const range = useRange(path, filter);
  const { row } = useCursor(path);
  const { value: page } = useLiveQuery(path, () => api.rows(path, filter, 0, 0), [filter]);
  const count = page && !page.searching ? ` (${plural(page.total, 'row')})` : '';
  const choices = new Map<string, { label: string; choice: RowChoice }>();
  if (range)
    choices.set('range', {
      label: `The ${plural(range.count, 'selected row')}`,
      choice: { filter, range: range.ends },
    });
  if (filter) choices.set('filter', { label: `What matches ${oneLine(filter, 80)}${count}`, choice: { filter } });
  if (!range && row !== undefined)
    choices.set('row', { label: 'The selected row', choice: { filter: '', range: [row, row] } });
  return choices.set('all', { label: 'Every row', choice: { filter: '' } });
}

export function TrimDialog({ path }: { path: string }): ReactNode {
  const [name, setName] = useState(clip(`${useCaptureName(path)} (trimmed)`, MAX_NAME_LENGTH));
  const choices = useChoices(path);
  const [picked = choices.keys().next().value!, pick] = useState<string>();
  const work = useOwnWork('trim', path);
  const trim = async (): Promise<void> => {
    const trimmed = await api.trimCapture(path, choices.get(picked)!.choice, name);
    select({ kind: 'capture', path: trimmed });
  };
  return (
    <FormDialog
      title="Trim to a new capture"
      action="Trim"
      disabled={!name.trim() || !choices.has(picked)}
      onClose={closeDialog}
      onSubmit={trim}
    >
      <NameField name={name} onChange={setName} />
      <div className="labelled" role="radiogroup" aria-label="Keep">
        Keep
        {Array.from(choices, ([id, { label }]) => (
          <label key={id} className="line">
            <input type="radio" name="keep" checked={id === picked} onChange={() => pick(id)} />
            {label}
          </label>
        ))}
      </div>
      <p className="dim">
        {choices.size === 1 && 'To keep fewer, filter the timeline or select rows with Shift first. '}
        Nested rows and notes come along, with the launch, handshake and lists. The original stays as it is.
      </p>
      {work && <ProgressLine {...work} />}
    </FormDialog>
  );
}
