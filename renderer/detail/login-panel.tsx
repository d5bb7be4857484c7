import type { ReactNode } from 'react';
import type { LoginStatus, ServerEntry } from '../../shared/api.ts';
import { formatDuration, oneLine } from '../../shared/format.ts';
import { api } from '../api.ts';
import { attempt, useStore } from '../store.ts';
import { LocalJsonTree } from '../ui/json-tree.tsx';
import { useNow } from '../ui/use-now.ts';

function describeExpiry(msLeft: number): string {
  if (msLeft === Infinity) return 'Not stated';
  if (msLeft < 1000) return 'Expired; the next request renews it';
  return `In ${formatDuration(Math.round(msLeft / 1000) * 1000)}`;
}

export function LoginPanel({ server, login }: { server: ServerEntry; login: LoginStatus }): ReactNode {
  const hasKeychain = useStore(({ app }) => app.hasKeychain);
  const { issuer, clientId, clientSource, askedScope, scopeSource, grantedScope, expiresAt, hasRefreshToken, claims } =
    login;
  const left = (expiresAt ?? Infinity) - useNow(expiresAt !== undefined, 1000);

  const facts = {
    Issuer: issuer,
    Client: `${clientId} (${clientSource})`,
    Asked: askedScope ? `${askedScope} (from ${scopeSource})` : 'No scope',
    Granted: grantedScope ?? 'As asked',
    Expires: describeExpiry(left),
    Kept: hasKeychain ? 'In the keychain' : 'In memory, as there is no keychain',
    Renewal: hasRefreshToken ? 'By its refresh token' : 'No refresh token',
  };
  const change = (action: 'refresh' | 'expire' | 'forget') => (): void => attempt(api.changeLogin(server.id, action));
  return (
    <div className="labelled" role="group" aria-label="Token">
      <h3 className="heading">Token</h3>
      <dl className="facts tight">
        {Object.entries(facts).flatMap(([name, text]) => [
          <dt key={name}>{name}</dt>,
          <dd key={`${name} value`}>{oneLine(text, 400)}</dd>,
        ])}
      </dl>
      <div className="line">
        <button className="button" disabled={server.state !== 'ready'} onClick={change('refresh')}>
          Refresh
        </button>
        <button className="button" onClick={change('expire')}>
          Expire
        </button>
        <button className="button" onClick={change('forget')}>
          Forget
        </button>
      </div>
      {claims ? (
        <LocalJsonTree label="Claims" json={claims} />
      ) : (
        <p className="dim">The token is opaque, so it has no claims to show.</p>
      )}
    </div>
  );
}
