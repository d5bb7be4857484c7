import { type ReactNode, useState } from 'react';
import type { ServerEntry } from '../../shared/api.ts';
import { REVISIONS } from '../../shared/protocol/revisions.ts';
import { concealTarget } from '../../shared/secrets/conceal.ts';
import { lineOf } from '../../shared/servers/command-line.ts';
import {
  DEFAULT_TIMEOUT_SECONDS,
  headerProblem,
  type HttpTarget,
  looksLikeUrl,
  MAX_TIMEOUT_SECONDS,
  type ServerSettings,
  suggestName,
  type Target,
} from '../../shared/servers/settings.ts';
import { isRunning, launchAdded, removeServer } from '../actions.ts';
import { api } from '../api.ts';
import { attempt, closeDialog, useStore } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Checkbox, InputField } from '../ui/fields.tsx';
import { useQuery } from '../use-query.ts';
import { CommandBox } from './command-box.tsx';
import { KeychainNote } from './keychain-note.tsx';
import { ClientFields, HttpFields, TextField } from './settings-fields.tsx';
import { type Pair, VariableRows } from './variable-rows.tsx';

const NO_HTTP: HttpTarget = { transport: 'http', url: '', headers: [], tls: {}, oauth: {} };

export function ServerDialog({ server, initial }: { server?: ServerEntry; initial?: ServerSettings }): ReactNode {
  const { windows, defaultFolder } = useStore((store) => store.app);
  const stdio = initial?.target.transport === 'stdio' ? initial.target : undefined;
  // The name that a mistyped command gave should go with the mistake.
  const isNamedAfterTypo = server?.state === 'failed' && initial?.name === suggestName(server.settings.target);
  const [form, setForm] = useState({
    name: isNamedAfterTypo ? '' : (initial?.name ?? ''),
    line: initial ? lineOf(initial.target, windows) : '',
    folder: stdio?.cwd ?? defaultFolder,
    variables: Object.entries(stdio?.env ?? {}) as Pair[],
    inheritEnv: stdio?.inheritEnv ?? false,
    http: initial?.target.transport === 'http' ? initial.target : NO_HTTP,
    client: initial?.client ?? {},
    protocol: initial?.protocol ?? 'auto',
    timeout: String(initial?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS),
  });
  const change = (fields: Partial<typeof form>): void => setForm({ ...form, ...fields });
  const isUrl = looksLikeUrl(form.line);
  const pairs = (isUrl ? form.http.headers : form.variables).filter(([name, value]) => name || value);

  const targetOf = async (): Promise<Target> => {
    const parsed = await api.parseCommand(form.line, form.folder);
    if (parsed.transport === 'http')
      return { ...form.http, url: parsed.url, headers: pairs.map(([name, value]) => [name, value.trim()]) };
    return { ...parsed, env: { ...Object.fromEntries(pairs), ...parsed.env }, inheritEnv: form.inheritEnv };
  };
  const { value: typed } = useQuery(targetOf, [form]);
  const save = async (): Promise<void> => {
    const target = await targetOf();
    const problem = pairs.some(([name]) => !name)
      ? 'A value has no name.'
      : target.transport === 'http' && target.headers.map(headerProblem).find(Boolean);
    if (problem) throw new Error(problem);
    const roots = form.client.roots?.map((root) => root.trim()).filter(Boolean);
    const name = form.name.trim() || suggestName(concealTarget(target).target);
    const settings: ServerSettings = {
      name,
      target,
      protocol: form.protocol,
      timeoutSeconds: Number(form.timeout),
      client: { ...form.client, roots: roots?.length ? roots : undefined },
    };
    await (server ? api.updateServer(server.id, settings) : launchAdded(api.addServer(settings)));
  };

  return (
    <FormDialog
      title={server ? `Edit ${server.settings.name}` : 'Add a server'}
      action={server ? 'Save' : 'Save and launch'}
      aside={
        server && (
          <button
            type="button"
            className="button danger"
            onClick={() => attempt(removeServer(server.id).finally(closeDialog))}
          >
            Remove server
          </button>
        )
      }
      onSubmit={save}
      onClose={closeDialog}
    >
      <div className="labelled">
        Command or URL
        <CommandBox line={form.line} folder={form.folder} onChange={(line) => change({ line })} />
      </div>
      <div className="columns">
        <InputField
          label="Name"
          placeholder="From the above"
          value={form.name}
          onChange={(text) => change({ name: text })}
        />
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
        <label className="labelled" title="Progress extends it">
          Timeout in seconds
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
      {isUrl ? (
        <HttpFields target={form.http} onChange={(http) => change({ http })} />
      ) : (
        <>
          <TextField label="Working folder" value={form.folder} onChange={(folder = '') => change({ folder })} />
          <div className="labelled">
            Variables
            <VariableRows noun="Variable" pairs={form.variables} onChange={(variables) => change({ variables })} />
            <Checkbox
              className="line dim"

              checked={form.inheritEnv}
              onChange={(isOn) => change({ inheritEnv: isOn })}
            >
              Also pass all of Tapline’s own variables. A host passes only a few.
            </Checkbox>
          </div>
        </>
      )}
      <ClientFields client={form.client} onChange={(client) => change({ client })} />
      {server?.remembersLegacy && (
        <p className="dim small">
          This server spoke the legacy era, so it starts without the probe. Saving makes Tapline probe again.
        </p>
      )}
      {server && isRunning(server) && (
        <p className="dim small">A change to anything but the name or the roots restarts the server.</p>
      )}
      <KeychainNote target={typed} />
    </FormDialog>
  );
}
