import { type ReactNode, useState } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import { api } from '../api.ts';
import { closeDialog, useStore } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { NO_KEYCHAIN } from './keychain-note.tsx';

export function SecretsDialog({ server }: { server: ServerEntry }): ReactNode {
  const hasKeychain = useStore(({ app }) => app.hasKeychain);
  const [values, setValues] = useState(Object.fromEntries(server.missingSecrets.map((label) => [label, ''])));
  const start = async (): Promise<void> => {
    await api.provideSecrets(server.id, values);
    await api.startServer(server.id);
  };
  return (
    <FormDialog
      title={`${server.settings.name} needs its secrets`}
      action="Start"
      onSubmit={start}
      onClose={closeDialog}
    >
      <p className="dim">
        {hasKeychain ? 'The keychain does not have them. What you enter is encrypted with it.' : NO_KEYCHAIN}
      </p>
      {Object.entries(values).map(([label, value]) => (
        <label key={label} className="labelled">
          <code>{label}</code>
          <textarea
            className="field mono secret"
            rows={1}
            required
            spellCheck={false}
            value={value}
            onChange={({ target }) => setValues({ ...values, [label]: target.value })}
          />
        </label>
      ))}
    </FormDialog>
  );
}
