/** A message that a log shortened or left out. Its envelope is rebuilt, so that it still pairs, and marked as partial. */
import type { CaptureRecord, Side } from '../../../../shared/capture/record.ts';
import { tryParse } from '../../../../shared/json/value.ts';
import { objectOf } from '../../../../shared/json/write.ts';
import { frameAt } from './source.ts';

export const TRUNCATED_BODIES = 'the bodies that the log truncated';

export interface Envelope {
  /** Each as JSON text. */
  id?: string;
  method?: string;
  name?: string;
  /** Set for an error. */
  code?: string;
}

const STRING = String.raw`"(?:[^"\\]|\\.){0,500}"`;
const ID = String.raw`"id":\s*(-?\d+|${STRING})`;
/** An `id` deeper in is the payload's, so only the plain members at either end are looked at. */
const PLAIN_MEMBER = String.raw`"(?:jsonrpc|method|id)":\s*(?:-?\d+|${STRING})`;
const LEADING = String.raw`^\s*\{\s*(?:${PLAIN_MEMBER},\s*){0,3}`;
const TRAILING = String.raw`(?:,\s*${PLAIN_MEMBER}){0,3}\s*\}\s*$`;

const valid = (json: string | undefined): string | undefined =>
  json !== undefined && tryParse(json) !== undefined ? json : undefined;

/** `ending` is empty when only the beginning was kept. */
export function envelopeOf(beginning: string, ending: string): Envelope {
  const atEitherEnd = (member: string): string | undefined =>
    valid(
      new RegExp(LEADING + member).exec(beginning)?.[1] ?? new RegExp(member + TRAILING).exec(ending.slice(-2000))?.[1],
    );
  return {
    id: atEitherEnd(ID),
    method: atEitherEnd(String.raw`"method":\s*(${STRING})`),
    name: valid(new RegExp(String.raw`${LEADING}"params":\s*\{\s*"name":\s*(${STRING})`).exec(beginning)?.[1]),
    code: valid(new RegExp(String.raw`${LEADING}"error":\s*\{\s*"code":\s*(-?\d+)`).exec(beginning)?.[1]),
  };
}

/** Undefined when too little is known to say what it was. `logged` is what the log has in its place. */
export function partialFrame(
  t: number,
  conn: number,
  from: Side,
  { id, method, name, code }: Envelope,
  logged: string,
): CaptureRecord | undefined {
  if (id === undefined && method === undefined) return undefined;
  const present = (members: Record<string, string | undefined>): string =>
    objectOf(Object.entries(members).filter((member): member is [string, string] => member[1] !== undefined));
  const body = present({ name, 'tapline/logged': JSON.stringify(logged) });
  const reply = code ? { error: present({ code, message: '"(not in the log)"', data: body }) } : { result: body };
  const content = method ? { method, params: body } : reply;
  return { ...frameAt(t, conn, from, present({ jsonrpc: '"2.0"', id, ...content })), data: { partial: true } };
}
