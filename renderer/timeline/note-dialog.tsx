import { type ReactNode, useState } from 'react';
import { api } from '../api.ts';
import { closeDialog } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';

export function NoteDialog({ path, row, note = '' }: { path: string; row: number; note?: string }): ReactNode {
  const [text, setText] = useState(note);
  return (
    <FormDialog
      title={note ? 'Edit the note' : 'Add a note'}
      action="Save note"
      disabled={text.trim() === note}
      onSubmit={() => api.setNote(path, row, text)}
      onClose={closeDialog}
    >
      <label className="labelled">
        <span className="dim">It is saved in the capture file, for whoever opens it.</span>
        <textarea
          className="field"
          aria-label="Note text"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
    </FormDialog>
  );
}
