import { type ReactNode, useState } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import { escapeControls } from '../../shared/format.ts';
import { HOST_IDS, HOSTS } from '../../shared/hosts/hosts.ts';
import type { ExportFormat } from '../../shared/hosts/write-config.ts';
import { api } from '../api.ts';
import { speaksSse } from '../session/session.ts';
import { closeDialog } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { useQuery } from '../use-query.ts';

const FORMATS: [ExportFormat, string][] = [
  ...HOST_IDS.map((id): [ExportFormat, string] => [id, HOSTS[id].name]),
  ['claude-mcp-add', 'claude mcp add'],
];

export function ExportDialog({ server: { id, settings, capture } }: { server: ServerEntry }): ReactNode {
  const [format, setFormat] = useState(FORMATS[0]![0]);
  const { value: written, error } = useQuery(
    async () => api.exportServer(id, format, capture !== undefined && speaksSse(await api.overview(capture))),
    [id, format],
  );
  return (
    <FormDialog
      title={`Copy ${settings.name} for a host`}
      action="Copy"
      disabled={!written || error !== undefined}
      onSubmit={() => navigator.clipboard.writeText(written!.text)}
      onClose={closeDialog}
    >
      <div className="line wrap">
        {FORMATS.map(([one, name]) => (
          <button key={one} type="button" className="pill" aria-pressed={one === format} onClick={() => setFormat(one)}>
            {name}
          </button>
        ))}
      </div>
      <pre className={`field ${error ? 'error' : ''}`} role="status" aria-label="Config">
        {error ?? escapeControls(written?.text ?? '')}
      </pre>
      {!error &&
        written?.notes.map((note) => (
          <p key={note} className="dim small prose">
            {note}
          </p>
        ))}
    </FormDialog>
  );
}
