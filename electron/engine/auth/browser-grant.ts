/** The authorization code grant with PKCE, through the user's browser. */
import { randomBytes } from 'node:crypto';
import { type OAuthClientInformationMixed, startAuthorization } from '@modelcontextprotocol/client';
import { clip, formatDuration } from '../../../shared/format.ts';
import { checkedLink } from '../../../shared/links.ts';
import type { Ask } from '../../../shared/protocol/asks.ts';
import { Failure } from '../failure.ts';
import { aborted, within } from '../waiting.ts';
import type { AuthContext } from './authorizer.ts';
import type { Callback } from './callback.ts';
import type { Discovery } from './login.ts';
import type { Steps } from './steps.ts';

const SIGN_IN_DEADLINE_MS = 600_000;

/** Only the names of the rest are shown, since none of it can be trusted. */
function describeStray(params: URLSearchParams): string {
  const state = params.get('state');
  const names = clip([...params.keys()].join(', '), 200);
  return `${state === null ? 'no state' : `the state ${JSON.stringify(clip(state, 100))}`} (its parameters: ${names})`;
}

/** Nothing else in the answer is looked at, or shown, until `iss` is right. */
function codeOf(params: URLSearchParams, { issuer, metadata }: Discovery): string {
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

/** Shows the link to the user, and gives the query that the browser comes back with. */
async function waitForRedirect(
  { listener, signal, patience = {} }: AuthContext,
  callback: Callback,
  state: string,
  link: Ask,
): Promise<URLSearchParams> {
  const done = new AbortController();
  const { ms = SIGN_IN_DEADLINE_MS, afterStrayMs } = patience;
  const began = performance.now();
  let stray: string | undefined;
  let giveUp: (nothing: undefined) => void;
  let timer: NodeJS.Timeout | undefined;
  const givenUp = new Promise<undefined>((resolve) => (giveUp = resolve));
  const arrived = callback.expect(state, (wrong) => {
    stray = describeStray(wrong);
    listener.warn(
      `A redirect came back with ${stray}, where "${state}" was sent. It may be from an old tab, so Tapline refused it and keeps waiting.`,
    );
    if (afterStrayMs !== undefined) timer ??= setTimeout(giveUp, afterStrayMs, undefined);
  });
  const refused = listener
    .ask(link, done.signal)
    .then((answer) => ('refusal' in answer ? Promise.reject(new Failure('auth', answer.refusal)) : arrived));
  const params = await within(ms, Promise.race([arrived, refused, givenUp, aborted(signal)])).finally(() => {
    clearTimeout(timer);
    done.abort();
  });
  if (!params) {
    const waited = formatDuration(Math.min(ms, performance.now() - began));
    throw new Failure(
      'auth',
      stray
        ? `The browser did not bring back the state that was sent in ${waited}. A redirect came with ${stray}, and was not used.`
        : `The browser did not come back to ${callback.redirectUri} in ${waited}.`,
    );
  }
  return params;
}

interface Grant {
  authorizationCode: string;
  codeVerifier: string;
  iss?: string;
}

export function authorizeInBrowser(
  context: AuthContext,
  steps: Steps,
  {
    discovery,
    client,
    callback,
    scope,
  }: { discovery: Discovery; client: OAuthClientInformationMixed; callback: Callback; scope?: string },
): Promise<Grant> {
  const { issuer, metadata, resource } = discovery;
  const { redirectUri } = callback;
  const work = async (): Promise<Grant> => {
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

    const params = await waitForRedirect(context, callback, state, { kind: 'login', url, issuer, scope, redirectUri });
    const authorizationCode = codeOf(params, discovery);
    context.recorder.masker.add('code', authorizationCode);
    return { authorizationCode, codeVerifier, iss: params.get('iss') ?? undefined };
  };
  return steps.run(
    'Sign-in',
    `A redirect to ${redirectUri} with a code, the same state, and iss ${issuer}`,
    work,
    () => ({ detail: 'code received' }),
  );
}
