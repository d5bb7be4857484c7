/** What signing in to one server leaves behind. It is kept like any secret: in the keychain, or in memory. */
import type { AuthorizationServerMetadata, OAuthClientInformationMixed } from '@modelcontextprotocol/client';
import type { LoginStatus } from '../../../shared/api.ts';
import { syntaxProblem } from '../../../shared/json/value.ts';

export interface Discovery {
  issuer: string;
  /** Absent for a server of 2025-03-26 that relies on the default endpoints. */
  metadata?: AuthorizationServerMetadata;
  resource?: string;
  supportedScope?: string;
}

export interface Tokens {
  access: string;
  refresh?: string;
  /** OpenID's. It is kept only so that an echo of it is still masked after a restart. */
  id?: string;
  /** Absolute, so that it holds across restarts. */
  expiresAt?: number;
  askedScope?: string;
  scopeSource: string;
  grantedScope?: string;
}

/** Credentials are valid at one issuer, and are never shown to another. */
export interface Login {
  discovery: Discovery;
  client: OAuthClientInformationMixed;
  clientSource: 'pre-registered' | 'metadata document' | 'registered';
  tokens?: Tokens;
}

export interface LoginStore {
  get(): Login | undefined;
  set(login: Login | undefined): void;
}

export function loginsInMemory(): LoginStore {
  let kept: Login | undefined;
  return { get: () => kept, set: (login) => void (kept = login) };
}

export function expireLogin(logins: LoginStore): void {
  const login = logins.get();
  if (login?.tokens) logins.set({ ...login, tokens: { ...login.tokens, expiresAt: Date.now() } });
}

/** All that the window may know of a login. The tokens themselves stay in the engine. */
export function statusOfLogin(login: Login | undefined): LoginStatus | undefined {
  if (!login?.tokens) return undefined;
  const { access, refresh, id: _, ...facts } = login.tokens;
  const payload = Buffer.from(/^[\w-]+\.([\w-]+)\.[\w-]*$/.exec(access)?.[1] ?? '', 'base64url').toString();
  const claims = syntaxProblem(payload) ? undefined : payload;
  return {
    ...facts,
    issuer: login.discovery.issuer,
    clientId: login.client.client_id,
    clientSource: login.clientSource,
    hasRefreshToken: refresh !== undefined,
    claims,
  };
}
