/** Puts OAuth on the timeline: each request that the SDK makes, and each step with what was expected and what came. */
import type { FetchLike } from '@modelcontextprotocol/client';
import type { Evidence } from '../../../shared/capture/record.ts';
import { clip, messageOf } from '../../../shared/format.ts';
import { Failure } from '../failure.ts';
import { MAX_ERROR_BODY_BYTES, readBody } from '../http/bodies.ts';
import { concealFields } from '../http/oauth-fields.ts';
import { within } from '../waiting.ts';
import type { AuthContext } from './authorizer.ts';

const REQUEST_DEADLINE_MS = 30_000;
const CORS_NOTE: Evidence = [
  'For browser clients',
  'No Access-Control-Allow-Origin came back. Tapline needs none, but a client in a web page does. Some servers send it only to a request with an Origin.',
];

export interface StepResult {
  /** A few words for the handshake strip. */
  detail: string;
  outcome?: 'ok' | 'skipped' | 'waiting' | 'failed';
  evidence?: Evidence[];
}

export class Steps {
  /** The requests of the step under way, each with its status. */
  private tried: string[] = [];
  private lacksCors = false;
  private current = '';
  lastStatus = 0;

  constructor(private readonly context: AuthContext) {}

  note(step: string, { detail, outcome = 'ok', evidence = [] }: StepResult): void {
    const { recorder, conn } = this.context;
    recorder.event(conn, 'auth', `${step}: ${detail}`, { step, outcome, detail, evidence });
  }

  async run<T>(step: string, expected: string, work: () => Promise<T>, describe: (value: T) => StepResult): Promise<T> {
    this.current = step;
    this.tried = [];
    this.lacksCors = false;
    const facts = (): Evidence[] => [
      ['Expected', expected],
      ...(this.tried.length > 0 ? [['Came back', this.tried.join('\n')] as Evidence] : []),
    ];
    try {
      const value = await work();
      const result = describe(value);
      this.note(step, {
        ...result,
        evidence: [...facts(), ...(result.evidence ?? []), ...(this.lacksCors ? [CORS_NOTE] : [])],
      });
      return value;
    } catch (error) {
      if (this.context.signal.aborted) throw new Failure('cancelled', 'Signing in was cancelled.');
      const evidence = [...facts(), ...(error instanceof Failure ? error.evidence : [])];
      const cause = clip(this.context.recorder.masker.text(explain(error)), 600);
      this.note(step, { detail: 'failed', outcome: 'failed', evidence: [['Cause', cause], ...evidence] });
      throw Object.assign(
        new Failure('auth', `The server wants authorization, and OAuth failed at "${step}". ${cause}`, evidence),
        { cause: error },
      );
    }
  }

  /** The server's own headers and token never go on these requests. */
  readonly fetch: FetchLike = async (input, init = {}) => {
    const { client, signal } = this.context;
    const url = new URL(input);
    const text = init.body === undefined ? undefined : String(init.body);
    const method = init.method ?? 'GET';
    const shown = text && concealFields(text, this.context.recorder.masker);
    const exchange = this.context.recorder.newExchange();
    const request = {
      url,
      method,
      headers: [...new Headers(init.headers)],
      body: text === undefined ? undefined : Buffer.from(text),
      signal,
    };
    const attempt = async (): Promise<Response> => {
      const sent = client.send({ ...request, exchange, purpose: `OAuth: ${this.current}`, optional: method === 'GET' });
      if (shown) client.record(exchange, 'client', 'body', shown);
      const response = await sent;
      const body = Buffer.concat((await readBody(response.body, MAX_ERROR_BODY_BYTES)).chunks);
      if (body.length > 0)
        client.record(exchange, 'server', 'body', concealFields(body.toString(), this.context.recorder.masker));
      this.lastStatus = response.status;
      this.lacksCors ||= response.status < 300 && !response.headers['access-control-allow-origin'];
      this.tried.push(`${response.status} from ${method} ${url.origin}${url.pathname}`);
      const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]);
      return new Response(body.length > 0 ? body : null, { status: response.status, headers });
    };
    const response = await within(REQUEST_DEADLINE_MS, attempt());
    if (!response) throw new Failure('auth', `${url.origin} did not answer in ${REQUEST_DEADLINE_MS / 1000} s.`);
    return response;
  };
}

function explain(error: unknown): string {
  const { issues, code, name } = error as {
    issues?: { path: unknown[]; message: string }[];
    code?: unknown;
    name?: string;
  };
  if (issues)
    return `The answer is not valid: ${issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ')}.`;
  if (name === 'SyntaxError') return 'The answer is not JSON.';
  const message = messageOf(error);
  return name === 'OAuthError' && message !== code ? `${String(code)}: ${message}` : message;
}
