import path from 'node:path';
import { type Handler, json, plainServer, type Serve } from './http.ts';
import { ROOT } from './servers.ts';

/** Makes the command line follow a sign-in link to its end. */
export const WITH_BROWSER = { env: { BROWSER: path.join(ROOT, 'e2e/support/browser.js') } };

/** An MCP server behind an authorization server that approves at once. Tests break either by changing `mock`. */
export async function protectedServer(serve: Serve, behind: Handler = plainServer()) {
  const mock = {
    metadata: {} as Record<string, unknown>,
    metadataPath: '/x/meta',
    redirect: {} as Record<string, string>,
    /** Answers a token request in place of the usual. */
    onToken: undefined as Handler | undefined,
    /** What tools/call needs, on top of a token. */
    callScope: undefined as string | undefined,
    grantsScope: true,
    /** Tokens that the MCP server accepts, with their scopes. */
    valid: new Map<string, string>(),
  };
  let scope = '';
  let issued = 0;

  const authority = await serve((seen, response, request) => {
    const url = new URL(seen.path, authority.origin);
    if (url.pathname === '/.well-known/oauth-authorization-server/realms/r') {
      const endpoints = Object.fromEntries(
        ['authorization', 'token', 'registration'].map((name) => [`${name}_endpoint`, `${authority.origin}/${name}`]),
      );
      return json(response, {
        issuer,
        ...endpoints,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        ...mock.metadata,
      });
    }
    if (url.pathname === '/registration')
      return json(
        response,
        { ...seen.message, client_id: `client-${authority.seen.length}`, client_secret: 'canary-client-secret' },
        201,
      );
    if (url.pathname === '/authorization') {
      scope = mock.grantsScope ? (url.searchParams.get('scope') ?? '') : 'read';
      const query = new URLSearchParams({
        code: 'canary-code/1',
        state: url.searchParams.get('state')!,
        iss: issuer,
        ...mock.redirect,
      });
      return response.writeHead(302, { location: `${url.searchParams.get('redirect_uri')}?${query}` }).end();
    }
    if (url.pathname !== '/token') return response.writeHead(404).end();
    if (mock.onToken?.(seen, response, request)) return undefined;
    const token = `canary-access-${++issued}`;
    mock.valid.set(token, scope);
    return json(response, {
      access_token: token,
      token_type: 'Bearer',
      expires_in: 3600,
      refresh_token: `canary-refresh-${issued}`,
      scope,
    });
  });
  const issuer = `${authority.origin}/realms/r`;

  const mcp = await serve((seen, response, request) => {
    if (seen.path === '/x/meta')
      return json(response, { resource: mcp.url, authorization_servers: [issuer], scopes_supported: ['read'] });
    if (seen.path !== '/mcp') return response.writeHead(404).end();
    const granted = mock.valid.get(seen.headers.authorization?.replace('Bearer ', '') ?? '');
    const challenge = `Bearer resource_metadata="${mcp.origin}${mock.metadataPath}"`;
    if (granted === undefined) return response.writeHead(401, { 'www-authenticate': challenge }).end();
    if (seen.message?.method === 'tools/call' && mock.callScope && !granted.includes(mock.callScope)) {
      return response
        .writeHead(403, { 'www-authenticate': `${challenge}, error="insufficient_scope", scope="${mock.callScope}"` })
        .end();
    }
    return behind(seen, response, request);
  });
  const requestsTo = (name: string) => authority.seen.filter((seen) => seen.path.startsWith(`/${name}`));
  return { mock, mcp, authority, issuer, requestsTo };
}
