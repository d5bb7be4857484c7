/** Reads an error of either SDK: what to tell the user, and whether waiting may mend it. */
import { rejectedIndex } from '../../../shared/agent/tool-names.ts';
import { messageOf } from '../../../shared/format.ts';
import { asObject, asString } from '../../../shared/json/value.ts';
import { Failure } from '../failure.ts';
import { networkFailure } from '../http/causes.ts';
import { modelProxy } from './fetch.ts';

const ADVICE: Record<number, string> = {
  401: 'Check the key in the model settings.',
  403: 'Check what the key is allowed to use.',
  404: 'Check the base URL and the name of the model.',
  407: 'The proxy wants credentials. Put them in its URL.',
  413: 'Untick some tools, or start a new conversation.',
};
const PASSING_TYPES = ['overloaded_error', 'rate_limit_error', 'api_error', 'timeout_error', 'server_error'];
/** Both vendors answer 429 when the money has run out, which no wait mends. */
const SPENT = /^insufficient_quota$|^credit_balance_exhausted$|_(?:spend|usage)_limit_/;

export interface Refusal {
  /** Not yet masked. */
  text: string;
  advice?: string;
  mayPass?: boolean;
  /** The pause that the endpoint asked for. */
  waitMs?: number;
}

function waitOf(headers: Headers): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const waits = [
    Number.parseFloat(headers.get('retry-after-ms') ?? ''),
    Number(after || Number.NaN) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return waits.find((ms) => ms >= 0);
}

const rootCause = (error: unknown): unknown => (asObject(error).cause ? rootCause(asObject(error).cause) : error);

function withoutAnswer(error: unknown, url: URL): Refusal {
  if (error instanceof SyntaxError) return { text: `${url.host} sent something that is not JSON. Check the base URL.` };
  const cause = rootCause(error) as NodeJS.ErrnoException;
  if (cause instanceof Failure) return { text: cause.message };
  if (cause.code === 'UND_ERR_SOCKET' || cause.message === 'aborted')
    return { text: `${url.host} closed the connection before the reply ended.` };
  // A model's endpoint has no CA file of its own, which is what the advice for a server would ask for.
  if (/CERT|VERIFY/.test(cause.code ?? ''))
    return { text: `The certificate of ${url.host} was refused: ${cause.message}.` };
  return { text: cause === error ? messageOf(error) : networkFailure(cause, url, modelProxy(url), '').message };
}

/** `toolLabels` are in the order of the request's tools. */
export function refusalOf(error: unknown, url: URL, toolLabels: string[] = []): Refusal {
  const { status, headers, error: body, type, code, param } = asObject(error);
  if (!(headers instanceof Headers)) return withoutAnswer(error, url);
  const inner = asObject(body).error ?? body;
  const { message, detail, details } = asObject(inner);
  const said = asString(message ?? detail ?? inner) ?? messageOf(error).replace(/^\d{3} /, '');
  if (typeof status !== 'number')
    return { text: `${url.host} failed in mid-stream: ${said}`, mayPass: PASSING_TYPES.includes(String(type)) };
  if (status < 400)
    return {
      text: `${url.host} redirects to ${headers.get('location')}`,
      advice: 'Tapline follows no redirect. If you trust that address, make it the base URL.',
    };
  if ([type, code, asObject(details).error_code].some((word) => SPENT.test(String(word))))
    return {
      text: `${url.host} answered HTTP ${status}: ${said}`,
      advice: "Check the account's credit and its spend limits.",
    };
  const tool = toolLabels[rejectedIndex(`${param} ${said}`) ?? -1];
  return {
    text: `${url.host} answered HTTP ${status}: ${said}`,
    advice: tool ? `The rejected tool is ${tool}. Untick it, or see the Check tab for what to change.` : ADVICE[status],
    mayPass: (status === 408 || status === 429 || status >= 500) && headers.get('x-should-retry') !== 'false',
    waitMs: waitOf(headers),
  };
}
