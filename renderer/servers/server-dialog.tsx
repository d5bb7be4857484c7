import { type ReactNode, useState } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import { REVISIONS } from '../../shared/protocol/revisions.ts';
import { concealTarget } from '../../shared/secrets/conceal.ts';
import { joinCommandLine } from '../../shared/servers/command-line.ts';
import {
  DEFAULT_TIMEOUT_SECONDS,
  MAX_TIMEOUT_SECONDS,
  type ServerSettings,
  suggestName,
} from '../../shared/servers/settings.ts';
import { isRunning, launchAdded } from '../actions.ts';
import { api } from '../api.ts';
import { closeDialog, openDialog, useStore } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { CommandBox } from './command-box.tsx';
import { KeychainNote } from './keychain-note.tsx';
import { type Pair, VariableRows } from './variable-rows.tsx';

export function ServerDialog({ server, initial }: { server?: ServerEntry; initial?: ServerSettings }): ReactNode {
  const { windows, defaultFolder } = useStore((store) => store.app);
  const [form, setForm] = useState({
    name: initial?.name ?? '',
    line: initial ? joinCommandLine([initial.target.command, ...initial.target.args], windows) : '',
    folder: initial?.target.cwd ?? defaultFolder,
    variables: Object.entries(initial?.target.env ?? {}) as Pair[],
    inheritEnv: initial?.target.inheritEnv ?? false,
    protocol: initial?.protocol ?? 'auto',
    timeout: String(initial?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS),
  });
  const change = (fields: Partial<typeof form>): void => setForm({ ...form, ...fields });
  const env = Object.fromEntries(form.variables.filter(([name]) => name));

  const save = async (): Promise<void> => {
    if (form.variables.some(([name, value]) => !name && value)) throw new Error('A variable has a value but no name.');
    const parsed = await api.parseCommand(form.line, form.folder);
    const target = { ...parsed, env: { ...env, ...parsed.env }, inheritEnv: form.inheritEnv };
    const name = form.name.trim() || suggestName(concealTarget(target).target);
    const settings: ServerSettings = { name, target, protocol: form.protocol, timeoutSeconds: Number(form.timeout) };
    await (server ? api.updateServer(server.id, settings) : launchAdded(api.addServer(settings)));
  };

  const action = !server ? 'Save and launch' : isRunning(server) ? 'Save and restart' : 'Save';
  return (
    <FormDialog
      title={server ? `Edit ${server.settings.name}` : 'Add a server'}
      action={action}
      onSubmit={save}
      onClose={closeDialog}
    >
      <div className="labelled">
        Command
        <CommandBox line={form.line} folder={form.folder} onChange={(line) => change({ line })} />
      </div>
      <div className="columns">
        <label className="labelled">
          Name
          <input
            className="field"
            placeholder="From the command"
            value={form.name}
            onChange={({ target }) => change({ name: target.value })}
          />
        </label>
        <label className="labelled">
          Working folder
          <input
            className="field mono"
            spellCheck={false}
            value={form.folder}
            onChange={({ target }) => change({ folder: target.value })}
          />
        </label>
      </div>
      <div className="labelled">
        Variables
        <VariableRows noun="Variable" pairs={form.variables} onChange={(variables) => change({ variables })} />
        <label className="line dim">
          <input
            type="checkbox"
            checked={form.inheritEnv}
            onChange={({ target }) => change({ inheritEnv: target.checked })}
          />
          Also pass all of Tapline’s own variables. A host passes only a few.
        </label>
      </div>
      <div className="columns">
        <label className="labelled">
          Protocol
          <select
            className="field"
            value={form.protocol}
            onChange={({ target }) => change({ protocol: target.value as ServerSettings['protocol'] })}
          >
            <option value="auto">Automatic</option>
            {REVISIONS.map((revision) => (
              <option key={revision}>{revision}</option>
            ))}
          </select>
        </label>
        <label className="labelled">
          Timeout in seconds, extended by progress
          <input
            className="field"
            type="number"
            required
            min={0.1}
            max={MAX_TIMEOUT_SECONDS}
            step="any"
            value={form.timeout}
            onChange={({ target }) => change({ timeout: target.value })}
          />
        </label>
      </div>
      {server?.remembersLegacy && (
        <p className="dim small">
          This server spoke the legacy era, so it starts without the probe. Saving makes Tapline probe again.
        </p>
      )}
      <KeychainNote line={form.line} folder={form.folder} env={env} />
      {server && (
        <button
          type="button"
          className="link error dialog-aside"
          onClick={() => openDialog({ kind: 'remove', id: server.id })}
        >
          Remove server…
        </button>
      )}
    </FormDialog>
  );
}
