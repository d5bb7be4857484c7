import { type ReactNode, useState } from 'react';
import { api } from '../api.ts';
import { closeDialog } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { NameField, useCaptureName } from './name-field.tsx';

export function RenameDialog({ path }: { path: string }): ReactNode {
  const [name, setName] = useState(useCaptureName(path));
  return (
    <FormDialog
      title="Rename this capture"
      action="Rename"
      disabled={!name.trim()}
      onClose={closeDialog}
      onSubmit={() => api.renameCapture(path, name)}
    >
      <NameField name={name} onChange={setName} />
      <p className="dim">The file stays where it is:</p>
      <pre className="dim">{path}</pre>
    </FormDialog>
  );
}
