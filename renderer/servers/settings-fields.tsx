/** The parts of the server dialog. Each edits its own piece of the settings. */
import type { ReactNode } from 'react';
import {
  type ClientSettings,
  DEFAULT_REDIRECT_URI,
  type Feature,
  FEATURES,
  type HttpTarget,
  type OAuthSettings,
} from '../../shared/servers/settings.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Checkbox } from '../ui/fields.tsx';
import { VariableRows } from './variable-rows.tsx';

interface TextFieldProps {
  label: string;
  value: string | undefined;
  placeholder?: string;
  isSecret?: boolean;
  onChange(value: string | undefined): void;
}

export function TextField({ label, value = '', placeholder, isSecret, onChange }: TextFieldProps): ReactNode {
  return (
    <label className="labelled grow">
      {label}
      <input
        className={`field mono ${isSecret ? 'secret' : ''}`}
        spellCheck={false}
        placeholder={placeholder}
        value={value}
        onChange={({ target }) => onChange(target.value || undefined)}
      />
    </label>
  );
}

function Section({ title, isSet, children }: { title: string; isSet: boolean; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary>
        {title} {isSet && <span className="pill">set</span>}
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}

const hasValues = (values: object): boolean => Object.values(values).some((value) => value !== undefined);

const GRANT_NAMES = {
  authorization_code: 'Sign in through the browser',
  client_credentials: 'Client credentials',
  identity_assertion: "Exchange an identity provider's ID token",
};

function OAuthFields({ oauth, onChange }: { oauth: OAuthSettings; onChange(oauth: OAuthSettings): void }): ReactNode {
  const { grant = 'authorization_code' } = oauth;
  const field = (key: Exclude<keyof OAuthSettings, 'grant'>, label: string, placeholder?: string): ReactNode => (
    <TextField
      label={label}
      placeholder={placeholder}
      isSecret={key === 'clientSecret' || key === 'idToken'}
      value={oauth[key]}
      onChange={(value) => onChange({ ...oauth, [key]: value })}
    />
  );
  return (
    <Section title="OAuth" isSet={hasValues(oauth)}>
      <div className="columns">
        <label className="labelled">
          Grant
          <select
            className="field"
            value={grant}
            onChange={({ target }) => onChange({ ...oauth, grant: target.value as typeof grant })}
          >
            {Object.entries(GRANT_NAMES).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
        {field('scope', 'Scopes', 'Those that the server names')}
      </div>
      <div className="columns">
        {field('clientId', 'Client id', grant === 'authorization_code' ? 'Registers itself' : '')}
        {field('clientSecret', 'Client secret')}
        {field('privateKeyFile', 'Or its key file', 'key.pem')}
      </div>
      {grant === 'authorization_code' && (
        <>
          {field('clientMetadataUrl', 'Client metadata document', 'https://example.com/client.json')}
          <div className="line with-copy">
            {field('redirectUri', 'Redirect URI', DEFAULT_REDIRECT_URI)}
            <CopyButton label="Copy the redirect URI" getText={() => oauth.redirectUri ?? DEFAULT_REDIRECT_URI} />
          </div>
        </>
      )}
      {grant === 'identity_assertion' && (
        <div className="columns">
          {field('idpTokenEndpoint', 'Its token endpoint')}
          {field('idpClientId', 'Client id there')}
          {field('idToken', 'ID token')}
        </div>
      )}
    </Section>
  );
}

export function HttpFields({
  target,
  onChange,
}: {
  target: HttpTarget;
  onChange(target: HttpTarget): void;
}): ReactNode {
  const file = (key: keyof HttpTarget['tls'], label: string): ReactNode => (
    <TextField
      label={label}
      placeholder={`${key}.pem`}
      value={target.tls[key]}
      onChange={(value) => onChange({ ...target, tls: { ...target.tls, [key]: value } })}
    />
  );
  return (
    <>
      <div className="labelled">
        Headers
        <VariableRows noun="Header" pairs={target.headers} onChange={(headers) => onChange({ ...target, headers })} />
      </div>
      <OAuthFields oauth={target.oauth} onChange={(oauth) => onChange({ ...target, oauth })} />
      <Section title="Certificates" isSet={hasValues(target.tls)}>
        <div className="columns">
          {file('ca', 'Authority to trust')}
          {file('cert', 'Client certificate')}
          {file('key', 'Its key')}
        </div>
      </Section>
    </>
  );
}

const FEATURE_NAMES: Record<Feature, string> = {
  elicitation: 'Elicitation by form',
  'elicitation-url': 'Elicitation by link',
  sampling: 'Sampling',
  'sampling-tools': 'Sampling with tools',
  roots: 'Roots',
  tasks: 'Tasks',
};

export function ClientFields({
  client,
  onChange,
}: {
  client: ClientSettings;
  onChange(client: ClientSettings): void;
}): ReactNode {
  const features = client.features ?? FEATURES;
  // A host's exact introduction would hide the edit.
  const announce = (change: ClientSettings): void => onChange({ ...client, ...change, recorded: undefined });
  const toggle = (feature: Feature): void =>
    announce({ features: FEATURES.filter((one) => features.includes(one) !== (one === feature)) });
  return (
    <Section title="What Tapline announces" isSet={hasValues({ ...client, logLevel: undefined })}>
      <div className="columns">
        <TextField
          label="Client name"
          placeholder="tapline"
          value={client.name}
          onChange={(name) => announce({ name })}
        />
        <TextField
          label="Client version"
          placeholder="Tapline's own"
          value={client.version}
          onChange={(version) => announce({ version })}
        />
      </div>
      <div className="features">
        {FEATURES.map((feature) => (
          <Checkbox key={feature} checked={features.includes(feature)} onChange={() => toggle(feature)}>
            {FEATURE_NAMES[feature]}
          </Checkbox>
        ))}
      </div>
      <label className="labelled">
        Root folders, one a line
        <textarea
          className="field mono"
          rows={1}
          spellCheck={false}
          value={client.roots?.join('\n') ?? ''}
          onChange={({ target }) => onChange({ ...client, roots: target.value.split('\n') })}
        />
      </label>
    </Section>
  );
}
