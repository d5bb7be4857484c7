/** Reads JSON-RPC leniently: whatever can be understood is, and the flaw is named beside it. */
import { JsonSpan } from '../json/span.ts';
import { asObject, asString, isObject, type JsonObject, tryParse } from '../json/value.ts';
import { MAX_NESTING } from '../limits.ts';

export interface Message {
  type: 'request' | 'notification' | 'result' | 'error' | 'invalid';
  /** The id as JSON text, so that `3` and `"3"` differ and a 64-bit id stays whole. */
  id?: string;
  method?: string;
  /** `params`, `result` or `error`. For deciding, never for display: its numbers are rounded. */
  body: JsonObject;
  /** How the message breaks JSON-RPC, if it does. */
  flaw?: string;
}

export interface Frame {
  /** One message, or those of a batch. */
  messages: Message[];
  tooDeep: boolean;
  /** Of a long frame. It has been scanned, and so knows where its large values end. */
  span?: JsonSpan;
}

const invalid = (flaw: string): Message => ({ type: 'invalid', body: {}, flaw });

export const isReply = ({ type }: Message): boolean => type === 'result' || type === 'error';

/** What a request is about: a tool, a prompt or a URI. */
export const subjectOf = (params: JsonObject): string | undefined => asString(params.name) ?? asString(params.uri);

/** The message at `part` of a frame. */
export function spanOfMessage(frame: JsonSpan, part: number): JsonSpan {
  return frame.items[part] ?? frame;
}

function idOf(id: unknown, text: string, part: number): string | undefined {
  if (id === undefined || id === null) return undefined;
  if (Number.isSafeInteger(id)) return String(id);
  if (typeof id === 'string') return JSON.stringify(id);
  return spanOfMessage(JsonSpan.of(text), part).get('id')?.raw;
}

function readMessage(value: unknown, text: string, part: number): Message {
  if (!isObject(value)) return invalid('A JSON-RPC message is an object.');
  const id = idOf(value.id, text, part);
  const declared = value.jsonrpc !== undefined;
  let flaw = value.jsonrpc === '2.0' ? undefined : 'It lacks "jsonrpc": "2.0".';

  // Structured logs also have fields such as `method`, `id` and `error`, so ask more of the undeclared.
  const { method } = value;
  if (typeof method === 'string' && (declared || /^\w+\/|^ping$|^initialize$/.test(method))) {
    if (value.id === null) flaw ??= 'The id of a request must not be null.';
    return { type: id === undefined ? 'notification' : 'request', id, method, body: asObject(value.params), flaw };
  }
  const failed = value.error !== undefined && value.error !== null;
  if (failed && (declared || asObject(value.error).code !== undefined)) {
    const body = isObject(value.error) ? value.error : { message: value.error };
    if ('result' in value) flaw ??= 'It has both "result" and "error".';
    if (!Number.isInteger(body.code)) flaw ??= 'An error needs an integer "code".';
    if (typeof body.message !== 'string') flaw ??= 'An error needs a "message" string.';
    return { type: 'error', id, body, flaw };
  }
  if (id !== undefined && (declared || 'result' in value)) {
    if (!('result' in value)) flaw ??= 'A reply needs "result" or "error".';
    if (!isObject(value.result)) flaw ??= 'A result must be an object.';
    if ('error' in value) flaw ??= 'It has both "result" and "error".';
    return { type: 'result', id, body: asObject(value.result), flaw };
  }
  return invalid('It is neither a request, a notification nor a reply.');
}

/** The envelope alone, so that the request which asked for it can be told. */
function envelopeOf(span: JsonSpan): unknown {
  return Object.fromEntries(span.members.map((member) => [member.key, member.isContainer ? {} : tryParse(member.raw)]));
}

/** Parsing keeps a stack as deep as the text, so a deeper frame than this is taken on trust. */
const MAX_PARSED_DEPTH = 1_000_000;

function readDeepFrame(text: string, span: JsonSpan): Frame | undefined {
  try {
    if (span.depth <= MAX_PARSED_DEPTH) JSON.parse(text.slice(span.start));
    return { messages: [{ ...readMessage(envelopeOf(span), text, 0), flaw: undefined }], tooDeep: true };
  } catch {
    return undefined;
  }
}

/** A failed JSON.parse is slow, and most stray text gives itself away at once. */
const LOOKS_LIKE_JSON = /^\s*(?:\{|\[\s*[-\d{["\]tfn]|(?:"[^]*"|[-\d][-+.\deE]*|true|false|null)\s*$)/;

/** Undefined when the text is not JSON. A byte order mark is passed over. */
export function parseFrame(text: string): Frame | undefined {
  if (text.charCodeAt(0) !== 0x7b && !LOOKS_LIKE_JSON.test(text)) return undefined;
  const span = text.length > 2 * MAX_NESTING ? JsonSpan.of(text) : undefined;
  if (span && span.depth > MAX_NESTING) return readDeepFrame(text, span);
  const value = tryParse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
  if (value === undefined) return undefined;
  const isBatch = Array.isArray(value) && value.some((item) => asObject(item).jsonrpc !== undefined);
  return {
    messages: isBatch ? value.map((item, part) => readMessage(item, text, part)) : [readMessage(value, text, 0)],
    tooDeep: false,
    span,
  };
}

export function describeError(error: JsonObject): string {
  const message = typeof error.message === 'string' ? error.message : 'no message';
  return typeof error.code === 'number' ? `${message} (${error.code})` : message;
}
