/** Requests to the MCP server itself: its headers and credentials, redirects, and signing in when it asks. */
import { Readable } from 'node:stream';
import type { Header, HttpTarget } from '../../../shared/servers/settings.ts';
import type { Authorizer } from '../auth/authorizer.ts';
import { Failure } from '../failure.ts';
import { MAX_ERROR_BODY_BYTES, readBody } from './bodies.ts';
import type { Refusal } from './causes.ts';
import { basicAuthorization, headerIf, overlay } from './headers.ts';
import type { HttpClient, HttpRequest, HttpResponse } from './http-client.ts';

const MAX_REDIRECTS = 10;

const isAuthorization = ([name]: Header): boolean => name.toLowerCase() === 'authorization';
/** A scheme with nothing after it, left over from a template. */
const isEmptyCredential = ([, value]: Header): boolean => /^\s*(?:bearer|basic)?\s*$/i.test(value);

export function headerWarnings({ headers }: HttpTarget): string[] {
  return headers.flatMap((header) => {
    const [name, value] = header;
    if (isAuthorization(header) && isEmptyCredential(header))
      return 'The Authorization header holds no credential, so it is not sent.';
    if (/\$\{[^}]+\}/.test(value))
      return `The ${name} header holds a placeholder that nothing expanded. The server gets it as literal text.`;
    const dropsType =
      name.toLowerCase() === 'accept' && !(value.includes('application/json') && value.includes('text/event-stream'));
    return dropsType
      ? 'The custom Accept header does not name both application/json and text/event-stream, so a server may answer 406.'
      : [];
  });
}

export class Endpoint {
  readonly url: URL;
  private readonly custom: Header[];
  private session: { id: string; origin: string } | undefined;

  constructor(
    target: HttpTarget,
    readonly client: HttpClient,
    private readonly authorizer: Authorizer,
    private readonly mask: (text: string) => string,
    private readonly warn: (text: string) => void,
  ) {
    this.url = new URL(target.url);
    this.custom = overlay(
      headerIf('Authorization', basicAuthorization(this.url)),
      target.headers.filter((header) => !(isAuthorization(header) && isEmptyCredential(header))),
    );
  }

  get sessionId(): string | undefined {
    return this.session?.id;
  }

  /** Takes the session that a response begins, if it begins one. With no response, drops the session. */
  setSession(response?: HttpResponse): void {
    const id = response?.headers['mcp-session-id'];
    this.session = typeof id === 'string' ? { id, origin: response!.url.origin } : undefined;
  }

  /** `maySignIn` is false for requests that are not worth a login, such as the farewell. */
  async send(request: HttpRequest, maySignIn: boolean = true): Promise<HttpResponse> {
    const challenges = new Set<number>();
    for (let next = request; ;) {
      const token = await this.authorizer.token(maySignIn);
      const response = await this.follow(next, token);
      const challenge = response.headers['www-authenticate'] ?? '';
      const wantsLogin =
        response.status === 401 || (response.status === 403 && challenge.includes('insufficient_scope'));
      if (!wantsLogin || !maySignIn) return response;

      const refusal = await this.refusalOf(response);
      request.delivery?.cameBack();
      const evidence = [
        ['WWW-Authenticate', challenge || 'not sent'],
        ['Body', refusal.body.slice(0, 600) || 'empty'],
      ] satisfies [string, string][];
      const refuse = (why: string): Failure =>
        new Failure('auth', `The server answered HTTP ${response.status} ${response.statusText}${why}`, evidence);
      if (response.url.origin !== this.url.origin)
        throw refuse(
          ` after a redirect to ${response.url.origin}. Credentials never follow a redirect to another origin: use that URL directly.`,
        );
      if (!token && this.custom.some(isAuthorization))
        throw refuse(
          ' to the Authorization header that is configured. Correct it, or remove it to sign in with OAuth.',
        );
      if (challenges.has(response.status))
        throw refuse(
          ' again, to a token that had just been issued. Check the audience and the scopes that it expects.',
        );
      challenges.add(response.status);
      await this.authorizer.meet({ status: response.status, header: challenge, token });
      next = { ...request, exchange: undefined, of: response.exchange, purpose: 'again, with the new token' };
    }
  }

  /** Reads a small body, and leaves it to be read again. */
  async peek(response: HttpResponse): Promise<Buffer> {
    const bytes = Buffer.concat((await readBody(response.body, MAX_ERROR_BODY_BYTES)).chunks);
    response.body = Readable.from([bytes]);
    return bytes;
  }

  /** Reads and records a body that is no JSON-RPC message. */
  async refusalOf(response: HttpResponse, bytes?: Buffer): Promise<Refusal> {
    const body = bytes ?? (await this.peek(response));
    if (body.length > 0) this.client.record(response.exchange, 'server', 'body', body);
    const { url, status, headers } = response;
    const isRedirect = status >= 300 && status < 400 && headers.location && URL.canParse(headers.location, url.href);
    const next = isRedirect ? new URL(headers.location!, url) : undefined;
    const location = next && this.mask(next.origin + next.pathname);
    return { ...response, url: url.origin + url.pathname, body: this.mask(body.toString()), location };
  }

  private async follow(first: HttpRequest, token: string | undefined): Promise<HttpResponse> {
    let request = first;
    let isHome = true;
    for (let hops = 0; ; hops++) {
      isHome &&= request.url.origin === this.url.origin;
      const session: Header[] =
        this.session?.origin === request.url.origin ? [['Mcp-Session-Id', this.session.id]] : [];
      const credentials = isHome ? overlay(this.custom, token ? [['Authorization', `Bearer ${token}`]] : []) : [];
      const response = await this.client.send({
        ...request,
        headers: overlay([...request.headers, ...session], credentials),
      });
      const {
        status,
        headers: { location },
      } = response;
      if (![301, 302, 307, 308].includes(status) || !location || !URL.canParse(location, request.url.href))
        return response;

      await this.refusalOf(response);
      request.delivery?.cameBack();
      const url = new URL(location, request.url);
      if (!/^https?:$/.test(url.protocol))
        throw new Failure('connect', `The server redirects to a ${url.protocol} URL, which is not HTTP.`);
      if (hops === MAX_REDIRECTS)
        throw new Failure(
          'connect',
          `The server redirected more than ${MAX_REDIRECTS} times, last to ${url.origin}${url.pathname}.`,
        );
      if (status < 307 && request.method === 'POST')
        this.warn(
          `The server redirects with ${status}, which most hosts follow with a GET that fails. Use ${url.origin}${url.pathname} directly.`,
        );
      request = { ...request, url, exchange: undefined, of: response.exchange, purpose: `redirected by ${status}` };
    }
  }
}
