import { type ReactNode, useState } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import { api } from '../api.ts';
import { attempt, closeDialog } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { useQuery } from '../use-query.ts';

export function WatchDialog({ server: { id, watch, settings } }: { server: ServerEntry }): ReactNode {
  const { value: suggested } = useQuery(() => api.suggestWatch(id), [id]);
  const [typed, setTyped] = useState<string>();
  const text = typed ?? (watch ?? suggested ?? []).join('\n');
  const paths = text.split('\n').flatMap((line) => line.trim() || []);
  const stop = watch && (
    <button type="button" className="button" onClick={() => attempt(api.setWatch(id, null).then(closeDialog))}>
      Stop watching
    </button>
  );
  return (
    <FormDialog
      title={`${settings.target.transport === 'http' ? 'Reconnect to' : 'Restart'} ${settings.name} on save`}
      action="Watch"
      aside={stop}
      disabled={paths.length === 0}
      onSubmit={() => api.setWatch(id, paths)}
      onClose={closeDialog}
    >
      <label className="labelled">
        Files and folders, one on each line
        <textarea
          className="field mono"
          rows={2}
          aria-label="Files and folders"
          spellCheck={false}
          value={text}
          onChange={({ target }) => setTyped(target.value)}
        />
      </label>
      <p className="dim small">In a folder, only source code counts. Name a data file itself to watch it.</p>
      <p className="dim">
        After each change your forms stay as they are, and Tapline shows what changed in the catalog. It then runs the
        saved calls that are read-only or that you have allowed, and marks those whose result changed.
      </p>
    </FormDialog>
  );
}
