/** Tells a lost session from any other 400 or 404. */
import { asString } from '../../../shared/json/value.ts';
import { parseFrame } from '../../../shared/protocol/message.ts';
import { INVALID_PARAMS, METHOD_NOT_FOUND } from '../../../shared/protocol/revisions.ts';

const SESSION = String.raw`(?:mcp[- ])?session(?:[- ]?id)?\b`;
/** How the SDKs and their examples say it. */
const SAYS_LOST = new RegExp(
  [
    String.raw`\b(?:invalid|unknown|expired|missing|no valid|no such|no transport found for) ${SESSION}`,
    String.raw`\b${SESSION}(?: \S+)? (?:is |was |has |has been )?(?:not found|expired|invalid|unknown|terminated)`,
    'server not initialized',
  ].join('|'),
  'i',
);

export function isSessionLost(status: number, body: string, requestId: string | undefined): boolean {
  const first = parseFrame(body)?.messages[0];
  const error = first?.type === 'error' ? first : undefined;
  // These are about the method and its arguments, which may well speak of sessions of their own.
  if (error?.body.code === METHOD_NOT_FOUND || error?.body.code === INVALID_PARAMS) return false;
  if (SAYS_LOST.test((error ? (asString(error.body.message) ?? '') : body).slice(0, 2000))) return true;
  const isOwnReply = requestId !== undefined && error?.id === requestId;
  return status === 404 && !isOwnReply;
}
