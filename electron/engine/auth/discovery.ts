/** Finds a server's authorization server, in the order that the specification gives. */
import {
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  type OAuthProtectedResourceMetadata,
} from '@modelcontextprotocol/client';
import { Failure } from '../failure.ts';
import type { Discovery } from './login.ts';
import type { Steps } from './steps.ts';

function issuerMismatch(listed: string, stated: string): Failure {
  let same = 0;
  while (listed[same] !== undefined && listed[same] === stated[same]) same++;
  return new Failure(
    'auth',
    `The issuer does not match: the MCP server names ${listed}, and the metadata found there says ${stated}.`,
    [
      ['Difference', `${listed}\n${stated}\n${' '.repeat(same)}^`],
      ['Change', `authorization_servers in the MCP server's resource metadata, to exactly ${stated}`],
    ],
  );
}

async function resourceMetadata(
  steps: Steps,
  server: URL,
  resourceMetadataUrl: URL | undefined,
): Promise<OAuthProtectedResourceMetadata | undefined> {
  let found: OAuthProtectedResourceMetadata;
  try {
    found = await discoverOAuthProtectedResourceMetadata(server, { resourceMetadataUrl }, steps.fetch);
  } catch (error) {
    // Servers of 2025-03-26 have none. One that names its metadata must have it.
    if (resourceMetadataUrl || error instanceof Failure || steps.lastStatus < 400) throw error;
    return undefined;
  }
  if (checkResourceAllowed({ requestedResource: server, configuredResource: found.resource })) return found;
  throw new Failure(
    'auth',
    `The metadata is for the resource ${found.resource}, and this server is ${server.href}. A token for one must not go to the other.`,
  );
}

export async function discover(
  steps: Steps,
  serverUrl: string,
  resourceMetadataUrl: URL | undefined,
): Promise<Discovery> {
  const { origin, pathname } = new URL(serverUrl);
  const server = new URL(origin + pathname);
  const resource = await steps.run(
    'Resource metadata',
    'JSON whose resource is this server, with its authorization_servers',
    () => resourceMetadata(steps, server, resourceMetadataUrl),
    (found) =>
      found
        ? { detail: 'found', evidence: [['Resource', found.resource]] }
        : { detail: 'none, so the origin', outcome: 'skipped' },
  );

  const listed = resource?.authorization_servers?.[0];
  const expected = listed ?? origin;
  const metadata = await steps.run(
    'Authorization server',
    `Metadata whose issuer is ${expected}`,
    async () => {
      const found = await discoverAuthorizationServerMetadata(expected, {
        fetchFn: steps.fetch,
        skipIssuerValidation: true,
      });
      if (!found && listed) throw new Failure('auth', `${listed} has no metadata at any of the well-known URLs.`);
      // With no resource metadata, nobody has said what the issuer is: 2025-03-26 asks only that it be this origin's.
      const matches =
        !found ||
        (listed
          ? [listed, listed.replace(/\/$/, '')].includes(found.issuer)
          : `${found.issuer}/`.startsWith(`${origin}/`));
      if (!matches) throw issuerMismatch(expected, found.issuer);
      return found;
    },
    (found) =>
      found
        ? { detail: found.issuer.replace(/^\w+:\/\//, '') }
        : { detail: 'none, so the default paths', outcome: 'skipped' },
  );
  return {
    issuer: metadata?.issuer ?? expected,
    metadata,
    resource: resource?.resource ?? server.href,
    supportedScope: resource?.scopes_supported?.join(' ') || undefined,
  };
}
