/** Shows all that would run, or be sent, before a server from a file first starts. */
import type { ReactNode } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import { escapeControls, oneLine } from '../../shared/format.ts';
import type { Target } from '../../shared/servers/settings.ts';
import { startServer } from '../actions.ts';
import { api } from '../api.ts';
import { closeDialog, openDialog } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { useQuery } from '../use-query.ts';

const pairs = (entries: [string, string | undefined][], joint: string): string[] =>
  entries.flatMap(([name, value]) => (value === undefined ? [] : `${name}${joint}${value}`));

function factsOf(target: Target): [label: string, parts: string[]][] {
  if (target.transport === 'http')
    return [
      ['URL', [target.url]],
      ['Headers', pairs(target.headers, ': ')],
      ['Sign-in and certificates', pairs(Object.entries({ ...target.oauth, ...target.tls }), ': ')],
    ];
  return [
    ['Command', [target.command, ...target.args]],
    ['Folder', [target.cwd]],
    [
      'Variables',
      [...pairs(Object.entries(target.env), '='), ...(target.inheritEnv ? ["and all of Tapline's own"] : [])],
    ],
  ];
}

function LeftOut({ id }: { id: string }): ReactNode {
  const { value: names = [] } = useQuery(() => api.variablesLeftOut(id), [id]);
  if (names.length === 0) return undefined;
  return (
    <p className="warning prose" role="note">
      The host also passed {oneLine(names.join(', '), 2000)}. A tap records no values, so this run goes without them.
      Add any that the server needs with Edit….
    </p>
  );
}

export function ApproveDialog({ server }: { server: ServerEntry }): ReactNode {
  const { id, settings, source } = server;
  const isHttp = settings.target.transport === 'http';
  const approve = async (): Promise<void> => {
    await api.approveServer(id);
    // After this dialog has closed, since starting may open another.
    setTimeout(startServer, 0, { ...server, isApproved: true });
  };
  const edit = (
    <button type="button" className="button" onClick={() => openDialog({ kind: 'server', id })}>
      Edit…
    </button>
  );
  return (
    <FormDialog
      title={`${isHttp ? 'Connect to' : 'Run'} ${settings.name}?`}
      action="Approve and start"
      aside={edit}
      onSubmit={approve}
      onClose={closeDialog}
    >
      <p className="dim prose">
        {source ? `It comes from ${source.file ?? 'pasted text'}.` : 'Its settings come from a file.'}{' '}
        {isHttp ? 'These headers go to this address.' : 'It will run as you, with access to your files.'}
      </p>
      {factsOf(settings.target).map(
        ([label, parts]) =>
          parts.length > 0 && (
            <div key={label} className="labelled">
              <h3 className="heading">{label}</h3>
              <ul className="chips line wrap" aria-label={label}>
                {parts.map((part, index) => (
                  <li key={index}>{part ? escapeControls(part) : <i className="dim">empty</i>}</li>
                ))}
              </ul>
            </div>
          ),
      )}
      <LeftOut id={id} />
    </FormDialog>
  );
}
