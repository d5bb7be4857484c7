import { type ReactNode, useId, useState } from 'react';
import { createPortal } from 'react-dom';
import {
  MODEL_APIS,
  type ModelApi,
  type ModelSettings,
  MOST_TURNS,
  NEW_MODEL,
  originOf,
} from '../../shared/agent/settings.ts';
import type { ModelState } from '../../shared/api/agent.ts';
import { messageOf, oneLine } from '../../shared/format.ts';
import { api } from '../api.ts';
import { NO_KEYCHAIN } from '../servers/keychain-note.tsx';
import { useJobVersion, useStore } from '../store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Checkbox, InputField } from '../ui/fields.tsx';
import { Note } from '../ui/note.tsx';
import { useQuery } from '../use-query.ts';
import { Problem } from './parts.tsx';

export function useModel(): ModelState | undefined {
  const version = useJobVersion('agent');
  return useQuery(() => api.modelState(), [version]).value;
}

export function FileProblem({ model: { problem } }: { model: ModelState }): ReactNode {
  const fix = 'Mend or remove the file. Until then it is left alone, and new settings last until you quit.';
  return problem && <Note note={{ severity: 'warning', title: problem, fix }} />;
}

function Labelled({ label, children }: { label: string; children(id: string): ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="labelled grow">
      <label htmlFor={id}>{label}</label>
      {children(id)}
    </div>
  );
}

function ModelDialog({ model, onClose }: { model: ModelState; onClose(): void }): ReactNode {
  const [settings, setSettings] = useState(model.settings ?? NEW_MODEL);
  /** Null leaves the kept key as it is. */
  const [key, setKey] = useState<string | null>(null);
  const [listing, setListing] = useState<{ names?: string[]; problem?: string; isBusy?: boolean }>({});
  const hasKeychain = useStore(({ app }) => app.hasKeychain);
  const change = (changed: Partial<ModelSettings>): void => setSettings({ ...settings, ...changed });
  const origin = originOf(settings.baseUrl);
  const isKept = key === null && model.keyed.includes(origin ?? '');
  const moveTo = (endpoint: Pick<ModelSettings, 'api' | 'baseUrl'>): void => {
    change(endpoint);
    setListing({});
    // Forgetting was asked for the origin that was there before.
    if (key === '') setKey(null);
  };
  const chooseApi = (chosen: ModelApi): void => {
    const isUsual = settings.baseUrl === MODEL_APIS[settings.api].baseUrl;
    moveTo({ api: chosen, baseUrl: isUsual ? MODEL_APIS[chosen].baseUrl : settings.baseUrl });
    if (isUsual) setKey(null);
  };
  const list = (): void => {
    setListing({ isBusy: true });
    api.listModels({ api: settings.api, baseUrl: settings.baseUrl }, key).then(
      (names) => setListing(names.length > 0 ? { names } : { problem: 'The list is empty. Type the name instead.' }),
      (error: unknown) => setListing({ problem: messageOf(error) }),
    );
  };
  const count = (label: string, name: 'maxTokens' | 'maxTurns', most?: number): ReactNode => (
    <InputField
      label={label}
      className="labelled grow"
      type="number"
      required
      min={1}
      max={most}
      value={settings[name] || ''}
      onChange={(text) => change({ [name]: Number(text) })}
    />
  );
  return (
    <FormDialog title="Model settings" action="Save" onSubmit={() => api.saveModel(settings, key)} onClose={onClose}>
      <FileProblem model={model} />
      <div className="line">
        <Labelled label="API">
          {(id) => (
            <select
              id={id}
              className="field"
              value={settings.api}
              onChange={({ target }) => chooseApi(target.value as ModelApi)}
            >
              {Object.entries(MODEL_APIS).map(([value, { name }]) => (
                <option key={value} value={value}>
                  {name}
                </option>
              ))}
            </select>
          )}
        </Labelled>
        <InputField
          label="Base URL"
          className="labelled grow"
          isCode
          required
          value={settings.baseUrl}
          onChange={(baseUrl) => moveTo({ api: settings.api, baseUrl })}
        />
      </div>
      <Labelled label="Key">
        {(id) => (
          <>
            <div className="line">
              <input
                id={id}
                className="field mono"
                type="password"
                autoComplete="off"
                placeholder={isKept ? 'Kept. Type to replace it' : 'None. A local endpoint may need none'}
                value={key ?? ''}
                onChange={({ target }) => setKey(target.value || null)}
              />
              {isKept && (
                <button type="button" className="button" onClick={() => setKey('')}>
                  Forget the key
                </button>
              )}
            </div>
            <p className="dim small">
              It is sent only to {origin ?? 'the base URL'}.{' '}
              {hasKeychain ? 'It is encrypted with the system keychain.' : NO_KEYCHAIN}
            </p>
          </>
        )}
      </Labelled>
      <Labelled label="Model">
        {(id) => (
          <div className="line">
            <input
              id={id}
              className="field mono"
              required
              spellCheck={false}
              value={settings.model}
              onChange={({ target }) => change({ model: target.value })}
            />
            <button type="button" className="button" disabled={listing.isBusy} onClick={list}>
              List models
            </button>
          </div>
        )}
      </Labelled>
      {listing.names && (
        <select
          className="field"
          aria-label="The endpoint's models"
          value={listing.names.includes(settings.model) ? settings.model : ''}
          onChange={({ target }) => change({ model: target.value })}
        >
          <option value="" disabled>
            Choose one of {listing.names.length}
          </option>
          {listing.names.map((name) => (
            <option key={name} value={name}>
              {oneLine(name, 100)}
            </option>
          ))}
        </select>
      )}
      {listing.problem && <Problem title="No models were listed" text={listing.problem} />}
      <Labelled label="System prompt">
        {(id) => (
          <textarea
            id={id}
            className="field"
            placeholder="Optional"
            value={settings.system}
            onChange={({ target }) => change({ system: target.value })}
          />
        )}
      </Labelled>
      <div className="line">
        {count('Max tokens a turn', 'maxTokens')}
        {count('Cap on turns', 'maxTurns', MOST_TURNS)}
      </div>
      <Checkbox checked={settings.seesImages} onChange={(isOn) => change({ seesImages: isOn })}>
        Pass images to the model
      </Checkbox>
    </FormDialog>
  );
}

export function ModelButton({ model, isPrimary }: { model: ModelState; isPrimary?: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button className={isPrimary ? 'button primary' : 'button'} onClick={() => setOpen(true)}>
        {model.settings ? 'Model settings…' : 'Set up a model…'}
      </button>
      {isOpen && createPortal(<ModelDialog model={model} onClose={() => setOpen(false)} />, document.body)}
    </>
  );
}
