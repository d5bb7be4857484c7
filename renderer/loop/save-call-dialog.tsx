import { type ReactNode, useMemo, useState } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import { oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { isSecretName } from '../../shared/secrets/conceal.ts';
import { labelsIn } from '../../shared/secrets/masker.ts';
import { api } from '../api.ts';
import { Preview } from '../catalog/editor-parts.tsx';
import { closeDialog } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { InputField } from '../ui/fields.tsx';
import { useQuery } from '../use-query.ts';

function secretNamesIn(value: JsonSpan): string[] {
  const isInClear =
    value.key !== undefined && isSecretName(value.key) && value.string && labelsIn(value.string).length === 0;
  return isInClear ? [value.key!] : [...value.members, ...value.items].flatMap(secretNamesIn);
}

export function SaveCallDialog({ server, tool, json }: { server: ServerEntry; tool: string; json: string }): ReactNode {
  const { value: saved } = useQuery(() => api.savedCalls(server.id), [server.id]);
  const [name, setName] = useState('');
  const [typedFile, setFile] = useState<string>();
  const file = typedFile ?? saved?.file ?? '';
  const inClear = useMemo(() => [...new Set(secretNamesIn(JsonSpan.of(json)))], [json]);
  const replaces = file === saved?.file && saved.calls.some((call) => call.name === name.trim());
  return (
    <FormDialog
      title={`Save this call of ${oneLine(tool, 80)}`}
      action={replaces ? 'Replace' : 'Save'}
      disabled={!name.trim() || !file.trim()}
      onSubmit={() => api.saveCall(server.id, { name: name.trim(), tool, arguments: json }, file.trim())}
      onClose={closeDialog}
    >
      <InputField label="Name" placeholder="What this call shows" value={name} onChange={setName} />
      <InputField label="File" isCode value={file} onChange={setFile} />
      <p className="dim small">
        The file is plain JSON, for a team to commit. The server's own secrets are written as placeholders.
      </p>
      {inClear.length > 0 && (
        <p className="warning">
          {oneLine(inClear.join(', '), 200)} will be written as typed. If that is secret, do not commit the file.
        </p>
      )}
      {saved && saved.calls.length > 0 && file !== saved.file && (
        <p className="warning prose">
          A server has one file of calls. Those in {saved.file} stay there, and leave the list.
        </p>
      )}
      <Preview title="Arguments" json={json} />
    </FormDialog>
  );
}
