/** Brings in servers from a host's settings, a file or pasted text. Nothing is started. */
import { type ReactNode, useState } from 'react';
import type { ConfigPreview, ConfigSource } from '../../shared/api/hosts.ts';
import { oneLine, plural } from '../../shared/format.ts';
import { lineOf } from '../../shared/servers/command-line.ts';
import { api } from '../api.ts';
import { closeDialog, select, useStore } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Checkbox } from '../ui/fields.tsx';
import { toggled } from '../ui/lists.ts';
import { useQuery } from '../use-query.ts';
import { ConfigSection, NoConfigs, pathOf, PickFile } from './config-parts.tsx';

/** One line with nothing of JSON or of a variable in it is a path. */
function sourceOf(typed: string): ConfigSource {
  return /[\n{=]/.test(typed.trim()) ? { text: typed } : { file: pathOf(typed) };
}

const keyOf = ({ file }: ConfigPreview, name: string): string => JSON.stringify([file, name]);

interface ConfigProps {
  config: ConfigPreview;
  isTicked(key: string): boolean;
  onToggle(key: string): void;
}

function Config({ config, isTicked, onToggle }: ConfigProps): ReactNode {
  const windows = useStore(({ app }) => app.windows);
  const { entries, variables } = config;
  return (
    <ConfigSection config={config} isEmpty={!variables && entries.length === 0}>
      {variables && <p className="prose mono">{oneLine(variables.join(', '), 1000)}</p>}
      {entries.map(({ name, target, problem: flaw }) => (
        <Checkbox
          key={name}

          aria-label={name}
          disabled={!target}
          checked={target !== undefined && isTicked(keyOf(config, name))}
          onChange={() => onToggle(keyOf(config, name))}
        >
          <span className="config-name clipped">{oneLine(name, 100)}</span>
          {target ? (
            <code className="dim grow clipped">{oneLine(lineOf(target, windows), 300)}</code>
          ) : (
            <small className="error grow prose">{oneLine(flaw!, 400)}</small>
          )}
        </Checkbox>
      ))}
    </ConfigSection>
  );
}

export function ImportDialog(): ReactNode {
  const servers = useStore(({ app }) => app.servers);
  const [typed, setTyped] = useState('');
  const [flipped, setFlipped] = useState<string[]>([]);
  const [chosenServer, chooseServer] = useState<string>();
  const isTyped = typed.trim() !== '';
  const { value: found } = useQuery(() => api.findConfigs(), []);
  const { value: read } = useQuery(() => (isTyped ? api.readConfig(sourceOf(typed)) : undefined), [typed]);
  const configs = (isTyped ? read && [read] : found) ?? [];
  // What the user brought is wanted; what Tapline found is only offered.
  const isTicked = (key: string): boolean => flipped.includes(key) !== isTyped;
  const namesIn = (config: ConfigPreview): string[] =>
    config.entries.flatMap(({ name, target }) => (target && isTicked(keyOf(config, name)) ? name : []));
  const count = configs.flatMap(namesIn).length;
  const importAction = count > 0 ? `Import ${plural(count, 'server')}` : 'Import';
  const variables = isTyped ? read?.variables : undefined;
  const launched = servers.filter(({ settings, demo }) => settings.target.transport === 'stdio' && !demo);
  const receiver = chosenServer ?? launched[0]?.id;

  const type = (text: string): void => {
    setTyped(text);
    setFlipped([]);
  };
  const submit = async (): Promise<void> => {
    const ids = variables ? [receiver!] : [];
    if (variables) await api.importVariables(sourceOf(typed), receiver!);
    for (const config of configs.filter((one) => namesIn(one).length > 0))
      ids.push(...(await api.importServers(config.file ? { file: config.file } : { text: typed }, namesIn(config))));
    if (ids[0]) select({ kind: 'server', id: ids[0] });
  };
  return (
    <FormDialog
      title="Import servers"
      action={variables ? `Add ${plural(variables.length, 'variable')}` : importAction}
      aside={<span className="dim small">Nothing runs until you approve it.</span>}
      disabled={variables ? !receiver : count === 0}
      onSubmit={submit}
      onClose={closeDialog}
    >
      <div className="line command-line">
        <textarea
          className="field mono config-source"
          rows={1}
          aria-label="A path, or pasted text"
          placeholder="A path, or paste a config, a server.json or a .env file"
          spellCheck={false}
          value={typed}
          onChange={({ target }) => type(target.value)}
        />
        <PickFile onPick={type} />
      </div>
      {!isTyped && found?.length === 0 && <NoConfigs />}
      {configs.map((config) => (
        <Config
          key={config.file ?? ''}
          config={config}
          isTicked={isTicked}
          onToggle={(key) => setFlipped(toggled(flipped, key))}
        />
      ))}
      {variables && !receiver && <p className="dim">Variables go to a server with a command. Add one first.</p>}
      {variables && receiver && (
        <label className="labelled">
          Add them to
          <select className="field" value={receiver} onChange={({ target }) => chooseServer(target.value)}>
            {launched.map(({ id, settings }) => (
              <option key={id} value={id}>
                {settings.name}
              </option>
            ))}
          </select>
        </label>
      )}
    </FormDialog>
  );
}
