/** The authorization code grant with PKCE, through the user's browser. */
import { randomBytes } from 'node:crypto';
import { type OAuthClientInformationMixed, startAuthorization } from '@modelcontextprotocol/client';
import { checkedLink } from '../../../shared/links.ts';
import { Failure } from '../failure.ts';
import { aborted, within } from '../waiting.ts';
import type { AuthContext } from './authorizer.ts';
import type { Callback } from './callback.ts';
import type { Discovery } from './login.ts';
import type { Steps } from './steps.ts';

const SIGN_IN_DEADLINE_MS = 600_000;

/** Nothing else in the answer is looked at, or shown, until `state` and `iss` are right. */
function codeOf(params: URLSearchParams, state: string, { issuer, metadata }: Discovery): string {
  if (params.get('state') !== state)
    throw new Failure('auth', 'The redirect did not bring back the state that was sent, so its code was not used.');
  const iss = params.get('iss');
  const isPromised =
    (metadata as { authorization_response_iss_parameter_supported?: unknown } | undefined)
      ?.authorization_response_iss_parameter_supported === true;
  if (iss === null ? isPromised : iss !== issuer)
    throw new Failure(
      'auth',
      `The redirect has ${iss === null ? 'no iss' : `iss ${iss}`}, where the issuer is ${issuer}, so its code was not used.`,
    );
  const code = params.get('code');
  if (code) return code;
  throw new Failure(
    'auth',
    `The authorization server refused: ${[params.get('error'), params.get('error_description')].filter(Boolean).join(': ')}`,
  );
}

export function authorizeInBrowser(
  { listener, recorder, signal }: AuthContext,
  steps: Steps,
  {
    discovery,
    client,
    callback,
    scope,
  }: { discovery: Discovery; client: OAuthClientInformationMixed; callback: Callback; scope?: string },
): Promise<{ authorizationCode: string; codeVerifier: string; iss?: string }> {
  const { issuer, metadata, resource } = discovery;
  const { redirectUri } = callback;
  const work = async (): Promise<{ authorizationCode: string; codeVerifier: string; iss?: string }> => {
    const state = randomBytes(16).toString('base64url');
    const { authorizationUrl, codeVerifier } = await startAuthorization(issuer, {
      metadata,
      clientInformation: client,
      redirectUrl: redirectUri,
      scope,
      state,
      resource,
    });
    const url = checkedLink(authorizationUrl.href);
    steps.note('Sign-in', {
      detail: 'waiting for the browser',
      outcome: 'waiting',
      evidence: [
        ['Link', url],
        ['Redirect URI', redirectUri],
      ],
    });

    const done = new AbortController();
    const refused = listener
      .ask({ kind: 'login', url, issuer, scope, redirectUri }, done.signal)
      .then((answer) => ('refusal' in answer ? Promise.reject(new Failure('auth', answer.refusal)) : callback.params));
    const params = await within(SIGN_IN_DEADLINE_MS, Promise.race([callback.params, refused, aborted(signal)])).finally(
      () => done.abort(),
    );
    if (!params)
      throw new Failure(
        'auth',
        `The browser did not come back to ${redirectUri} in ${SIGN_IN_DEADLINE_MS / 60_000} minutes.`,
      );
    const authorizationCode = codeOf(params, state, discovery);
    recorder.masker.add('code', authorizationCode);
    return { authorizationCode, codeVerifier, iss: params.get('iss') ?? undefined };
  };
  return steps.run(
    'Sign-in',
    `A redirect to ${redirectUri} with a code, the same state, and iss ${issuer}`,
    work,
    () => ({ detail: 'code received' }),
  );
}
