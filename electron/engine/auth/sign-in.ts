/** Gets and renews tokens, on the SDK's OAuth functions. */
import {
  type AddClientAuthentication,
  computeScopeUnion,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  fetchToken,
  OAuthError,
  type OAuthClientProvider,
  type OAuthTokens,
  refreshAuthorization,
  registerClient,
  requestJwtAuthorizationGrant,
} from '@modelcontextprotocol/client';
import { formatDuration } from '../../../shared/format.ts';
import { Failure } from '../failure.ts';
import type { AuthContext, Challenge } from './authorizer.ts';
import { authorizeInBrowser } from './browser-grant.ts';
import { listenForCallback } from './callback.ts';
import { clientAssertion } from './client-assertion.ts';
import { discover } from './discovery.ts';
import type { Discovery, Login, Tokens } from './login.ts';
import { Steps } from './steps.ts';

type Scope = Pick<Tokens, 'askedScope' | 'scopeSource'>;

export class SignIn {
  private readonly steps: Steps;
  /** What this connection has registered. An older client may have been forgotten, and its login page is then a dead end. */
  private registered: { issuer: string; redirectUri?: string; client: Login['client'] } | undefined;
  /** Those that a token was issued for. A sign-in that was cancelled or failed has shown nothing. */
  private readonly scopesTried = new Set<string | undefined>();

  constructor(private readonly context: AuthContext) {
    this.steps = new Steps(context);
  }

  async meet({ status, header }: Challenge): Promise<void> {
    const { target, logins } = this.context;
    const challenge = extractWWWAuthenticateParams(
      new Response(null, { headers: { 'www-authenticate': header.replace(/^.*?\b(?=Bearer )/i, '') } }),
    );
    this.steps.note('Challenge', {
      detail: `HTTP ${status} ${challenge.error ?? ''}`.trim(),
      evidence: [['WWW-Authenticate', header || 'not sent']],
    });
    const discovery = await discover(this.steps, target.url, challenge.resourceMetadataUrl);

    const earlier = logins.get();
    // Forgetting a sign-in forgets its client too.
    if (!earlier) this.registered = undefined;
    const isSameIssuer = earlier?.discovery.issuer === discovery.issuer;
    if (earlier?.clientSource === 'pre-registered' && !isSameIssuer) {
      throw new Failure(
        'auth',
        `The server now names ${discovery.issuer}, and the configured client belongs to ${earlier.discovery.issuer}. Forget the sign-in to use it there.`,
      );
    }
    if (status === 401 && isSameIssuer && (await this.refreshed({ ...earlier, discovery }))) return;

    const held = isSameIssuer ? earlier.tokens : undefined;
    const sources = {
      'the settings': target.oauth.scope,
      'the challenge': challenge.scope,
      'the resource metadata': discovery.supportedScope,
    };
    const [scopeSource = 'nowhere', first] = Object.entries(sources).find(([, scope]) => scope) ?? [];
    const askedScope = computeScopeUnion(held?.askedScope, status === 403 ? challenge.scope : first);
    if (status === 403 && held?.askedScope === askedScope && this.scopesTried.has(askedScope)) {
      throw new Failure(
        'auth',
        `The server answers HTTP 403 insufficient_scope for "${challenge.scope ?? ''}", though that was asked for. Granted: ${held?.grantedScope ?? 'the same'}.`,
      );
    }
    await this.authorize(discovery, { askedScope, scopeSource: status === 403 ? 'a step-up challenge' : scopeSource });
    this.scopesTried.add(askedScope);
  }

  /** For a token that has expired. If nothing can renew it, it is dropped, and the server's next challenge starts over. */
  async renew(): Promise<void> {
    const { logins, target } = this.context;
    const login = logins.get();
    if (!login?.tokens || (await this.refreshed(login))) return;
    logins.set({ ...login, tokens: undefined });
    if ((target.oauth.grant ?? 'authorization_code') !== 'authorization_code')
      await this.authorize(login.discovery, login.tokens);
  }

  /** False when the authorization server no longer honours the token or the client. Its other failures keep both. */
  private async refreshed(login: Login): Promise<boolean> {
    const {
      discovery: { issuer, metadata, resource },
      client,
      tokens,
    } = login;
    const refreshToken = tokens?.refresh;
    if (!refreshToken) return false;
    const options = {
      metadata,
      clientInformation: client,
      refreshToken,
      resource,
      addClientAuthentication: this.assertion(login),
      fetchFn: this.steps.fetch,
    };
    try {
      await this.obtain('Refresh', login, tokens, () => refreshAuthorization(issuer, options));
      return true;
    } catch (error) {
      const { cause } = error as Error;
      if (!(cause instanceof OAuthError) || this.steps.lastStatus >= 500 || this.steps.lastStatus === 429) throw error;
      if (cause.code !== 'invalid_grant') this.registered = undefined;
      return false;
    }
  }

  private async authorize(discovery: Discovery, scope: Scope): Promise<void> {
    const { grant = 'authorization_code', redirectUri } = this.context.target.oauth;
    if (grant !== 'authorization_code')
      return this.authorizeAsMachine(await this.identify(discovery, scope.askedScope), scope);
    const { issuer, metadata, resource } = discovery;
    const wantsRefresh = scope.askedScope && metadata?.scopes_supported?.includes('offline_access');
    const asked = computeScopeUnion(scope.askedScope, wantsRefresh ? 'offline_access' : undefined);
    const callback = await listenForCallback(redirectUri);
    try {
      const login = await this.identify(discovery, asked, callback.redirectUri);
      const code = await authorizeInBrowser(this.context, this.steps, {
        discovery,
        client: login.client,
        callback,
        scope: asked,
      });
      const options = {
        ...code,
        metadata,
        clientInformation: login.client,
        redirectUri: callback.redirectUri,
        resource,
        addClientAuthentication: this.assertion(login),
        fetchFn: this.steps.fetch,
      };
      await this.obtain('Token', login, scope, () => exchangeAuthorization(issuer, options));
    } finally {
      callback.close();
    }
  }

  private authorizeAsMachine(login: Login, scope: Scope): Promise<void> {
    const { grant, idpTokenEndpoint, idpClientId, idToken } = this.context.target.oauth;
    const { issuer, metadata, resource = '' } = login.discovery;
    const fetchFn = this.steps.fetch;
    const prepareTokenRequest = async (): Promise<URLSearchParams> => {
      const asked: Record<string, string> = scope.askedScope ? { scope: scope.askedScope } : {};
      if (grant === 'client_credentials') return new URLSearchParams({ grant_type: grant, ...asked });
      if (!idpTokenEndpoint || !idpClientId || !idToken)
        throw new Failure(
          'auth',
          "This grant needs the identity provider's token endpoint, a client id there, and an ID token.",
        );
      const { jwtAuthGrant } = await requestJwtAuthorizationGrant({
        tokenEndpoint: idpTokenEndpoint,
        audience: issuer,
        resource,
        idToken,
        clientId: idpClientId,
        ...asked,
        fetchFn,
      });
      return new URLSearchParams({
        grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer',
        assertion: jwtAuthGrant,
        ...asked,
      });
    };
    // fetchToken uses only these members of a provider.
    const provider = {
      clientMetadata: {},
      clientInformation: () => ({ ...login.client, issuer }),
      prepareTokenRequest,
      addClientAuthentication: this.assertion(login),
    };
    return this.obtain('Token', login, scope, () =>
      fetchToken(provider as unknown as OAuthClientProvider, issuer, { metadata, resource, fetchFn }),
    );
  }

  /** A configured client first, then a metadata document, then dynamic registration. */
  private identify(discovery: Discovery, scope: string | undefined, redirectUri?: string): Promise<Login> {
    const { clientId, clientSecret, clientMetadataUrl } = this.context.target.oauth;
    const { issuer, metadata } = discovery;
    const work = async (): Promise<Login> => {
      if (clientId)
        return {
          discovery,
          client: { client_id: clientId, client_secret: clientSecret },
          clientSource: 'pre-registered',
        };
      if (!redirectUri) throw new Failure('auth', 'This grant needs a client id.');
      if (clientMetadataUrl && metadata?.client_id_metadata_document_supported)
        return { discovery, client: { client_id: clientMetadataUrl }, clientSource: 'metadata document' };
      if (metadata && !metadata.registration_endpoint) {
        const document = metadata.client_id_metadata_document_supported
          ? ', or the URL of a client metadata document'
          : '';
        throw new Failure(
          'auth',
          `${issuer} has no dynamic registration. Register a client there with the redirect URI ${redirectUri}, and give Tapline its id${document}.`,
        );
      }
      if (this.registered?.issuer !== issuer || this.registered.redirectUri !== redirectUri) {
        const client = await this.register(discovery, scope, redirectUri);
        this.registered = { issuer, redirectUri, client };
      }
      return { discovery, client: this.registered.client, clientSource: 'registered' };
    };
    return this.steps.run('Client', 'A client id that this issuer knows', work, ({ client, clientSource }) => ({
      detail: clientSource,
      evidence: [['Client id', client.client_id]],
    }));
  }

  private register(
    { issuer, metadata }: Discovery,
    scope: string | undefined,
    redirectUri: string,
  ): Promise<Login['client']> {
    const methods = metadata?.token_endpoint_auth_methods_supported;
    const token_endpoint_auth_method = ['none', 'client_secret_basic', 'client_secret_post'].find(
      (method) => methods?.includes(method) ?? true,
    );
    const clientMetadata = {
      client_name: 'Tapline',
      application_type: 'native',
      redirect_uris: [redirectUri],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method,
    };
    return registerClient(issuer, {
      metadata,
      clientMetadata,
      scope,
      fetchFn: this.steps.fetch,
    }).catch((error: unknown) => {
      throw metadata
        ? error
        : new Failure(
            'auth',
            'It answered HTTP 401, but publishes no OAuth metadata. If it takes an API key, add that as a header.',
          );
    });
  }

  private assertion({ client }: Login): AddClientAuthentication | undefined {
    return clientAssertion(client.client_id, this.context.target.oauth.privateKeyFile);
  }

  private async obtain(
    step: string,
    login: Login,
    { askedScope, scopeSource }: Scope,
    request: () => Promise<OAuthTokens>,
  ): Promise<void> {
    const checked = async (): Promise<OAuthTokens> => {
      const tokens = await request();
      const unfit = /[^ -~]/u.exec(tokens.access_token)?.[0];
      if (unfit)
        throw new Failure('auth', `The access_token holds ${JSON.stringify(unfit)}, which a header cannot carry.`);
      return tokens;
    };
    const issued = await this.steps.run(step, 'JSON with an access_token', checked, ({ expires_in, scope }) => ({
      detail: expires_in === undefined ? 'issued' : `good for ${formatDuration(expires_in * 1000)}`,
      evidence: [
        ['Scopes asked for', `${askedScope ?? 'none'} (from ${scopeSource})`],
        ['Scopes granted', scope ?? 'as asked'],
      ],
    }));
    const expiresAt = issued.expires_in === undefined ? undefined : Date.now() + issued.expires_in * 1000;
    this.context.logins.set({
      ...login,
      tokens: {
        access: issued.access_token,
        refresh: issued.refresh_token,
        id: issued.id_token,
        expiresAt,
        askedScope,
        scopeSource,
        grantedScope: issued.scope,
      },
    });
  }
}
