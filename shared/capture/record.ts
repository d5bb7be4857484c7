/** The capture file: a header line, then one record a line. docs/capture-format.md is its manual. */
import { asArray, asObject, asString, isObject, type JsonObject, tryParse } from '../json/value.ts';
import type { Header, Target } from '../servers/settings.ts';

export const FORMAT_VERSION = 1;
export const CAPTURE_EXTENSION = '.tapline';

export interface CaptureHeader {
  tapline: number;
  /** ISO 8601. */
  started?: string;
  name?: string;
  /** The id of the saved server that was recorded. */
  server?: string;
  target?: Target;
  /** Present when a tap recorded it. */
  tap?: TapHeader;
}

/** What the host gave the server, beside the command and the folder in `target`. */
export interface TapHeader {
  /** The host's name, if the tap was told it. */
  host?: string;
  path?: string;
  /** The names of all variables. Their values are not recorded. */
  variables?: string[];
}

export const SIDES = ['client', 'server', 'tapline'] as const;
export type Side = (typeof SIDES)[number];
export type RecordKind = 'frame' | 'noise' | 'stderr' | 'http' | 'event';

export type EventName =
  | 'launch'
  | 'connect'
  | 'disconnect'
  /** One step of OAuth. */
  | 'auth'
  /** A request that will get no reply, or a call that Tapline did not carry through. */
  | 'unanswered'
  /** Tapline began to end the connection. */
  | 'close'
  | 'signal'
  | 'exit'
  | 'timeout'
  | 'failure'
  | 'warning'
  /** What an imported source lacked. */
  | 'import'
  /** A line of an imported log that is no traffic, and one that could not be read. */
  | 'log'
  | 'unreadable'
  /** The next request is the replay's own, and no part of what it replays. */
  | 'replay'
  /** A frame was held or altered, by hand or by a standing rule. */
  | 'breakpoint'
  /** The start, a finding or the end of a probe, and of a load run. */
  | 'probe'
  | 'load'
  /** One turn of a model in a dry run. */
  | 'agent'
  /** A message between Tapline and an MCP App. */
  | 'app'
  /** The capture was cut from a longer one. */
  | 'trim'
  /** The user's note on a row, and their name for the capture. Neither is traffic: see `isAnnotation`. */
  | 'note'
  | 'rename';

/** What an `http` record holds. `sse` is an event with no message in it. */
export type HttpPart = 'head' | 'body' | 'sse' | 'error';

export interface CaptureRecord {
  t: number;
  from: Side;
  kind: RecordKind;
  /** Counts the launches within a capture. Ids pair only within one. */
  conn?: number;
  raw?: string;
  base64?: string;
  /** The line terminator, when it was not a line feed. */
  end?: string;
  masked?: true;
  /** Counts the HTTP exchanges within a capture. */
  exchange?: number;
  part?: HttpPart;
  /** The other fields of the server-sent event that carried a frame. */
  sse?: string;
  event?: EventName;
  data?: JsonObject;
}

/** One labelled fact that supports a diagnosis. */
export type Evidence = [label: string, text: string];

export interface Diagnosis {
  message: string;
  evidence: Evidence[];
  fix?: string;
}

export function evidenceOf(record: CaptureRecord): Evidence[] {
  const { evidence } = asObject(record.data);
  if (!Array.isArray(evidence)) return [];
  return evidence.filter(
    (item): item is Evidence => Array.isArray(item) && typeof item[0] === 'string' && typeof item[1] === 'string',
  );
}

/** Editors and people add these; they carry nothing. */
export function isFiller(line: string): boolean {
  return line.charCodeAt(0) !== 0x7b && /^\s*(?:$|#|\/\/)/.test(line);
}

const MAX_DATA_DEPTH = 32;

/** An object with a `toString` of its own, or a very deep list, would make `Number()` and templates throw. */
function tamed(value: unknown, depth: number = 0): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth === MAX_DATA_DEPTH) return null;
  const members = value as Record<string, unknown>;
  for (const key in members) {
    if (key === 'toString') delete members[key as string];
    else if (typeof members[key] === 'object') members[key] = tamed(members[key], depth + 1);
  }
  return value;
}

/** Any program may have written the header, so only what has the right shape is taken from it. */
function targetOf(value: unknown): Target | undefined {
  const { command, args, cwd, env, inheritEnv, url, headers, tls } = asObject(tamed(value));
  if (typeof url === 'string') {
    const { ca, cert, key } = asObject(tls);
    const pairs = asArray(headers).map((pair): Header => [String(asArray(pair)[0]), String(asArray(pair)[1])]);
    // How to sign in is not taken from a file: it could send a key's signature or a token anywhere.
    return {
      transport: 'http',
      url,
      headers: pairs,
      tls: { ca: asString(ca), cert: asString(cert), key: asString(key) },
      oauth: {},
    };
  }
  if (typeof command !== 'string') return undefined;
  const variables = Object.entries(asObject(env)).map(([name, text]) => [name, String(text)]);
  return {
    transport: 'stdio',
    command,
    args: asArray(args).map(String),
    cwd: asString(cwd) ?? '',
    env: Object.fromEntries(variables),
    inheritEnv: inheritEnv === true,
  };
}

export function parseHeader(line: string): CaptureHeader {
  const header = tryParse(line.trim());
  if (!isObject(header) || !Number.isInteger(header.tapline) || (header.tapline as number) < 1) {
    throw new Error(
      `is not a Tapline capture: its first line is not a UTF-8 header such as {"tapline":${FORMAT_VERSION}}.`,
    );
  }
  if ((header.tapline as number) > FORMAT_VERSION) {
    throw new Error(
      `is in capture format ${header.tapline}, and this Tapline reads up to format ${FORMAT_VERSION}. Update Tapline to open it.`,
    );
  }
  const { started, name, server, target, tap } = header;
  return {
    tapline: header.tapline as number,
    started: asString(started),
    name: asString(name),
    server: asString(server),
    target: targetOf(target),
    tap: isObject(tap)
      ? {
          host: asString(tap.host),
          path: asString(tap.path),
          variables: asArray(tap.variables).filter((one) => typeof one === 'string'),
        }
      : undefined,
  };
}

/** Undefined when the line is not a record. */
export function parseRecord(line: string): CaptureRecord | undefined {
  const record = tryParse(line);
  if (!isObject(record) || !Number.isFinite(record.t) || typeof record.kind !== 'string') return undefined;
  if (!SIDES.includes(record.from as Side)) return undefined;
  const isText = (value: unknown): boolean => value === undefined || typeof value === 'string';
  const fieldsFit = isText(record.raw) && isText(record.base64) && isText(record.end) && isText(record.event);
  if (!fieldsFit) return undefined;
  const { data, conn, exchange, part, sse } = record;
  const isFlat =
    data === undefined &&
    typeof conn !== 'object' &&
    typeof exchange !== 'object' &&
    typeof part !== 'object' &&
    typeof sse !== 'object';
  return (isFlat ? record : tamed(record)) as CaptureRecord;
}

/**
 * A frame whose body an imported log shortened or left out, or a reply that a breakpoint or a fault made. It pairs,
 * but says nothing of what its side sent.
 */
export const isPartial = ({ data }: CaptureRecord): boolean =>
  data !== undefined && (asObject(data).partial === true || asObject(data).injected === 'reply');

/** An event that says why the connection failed. */
export function isFailure({ event, data }: CaptureRecord): boolean {
  return event === 'failure' || ((event === 'exit' || event === 'disconnect') && asObject(data).unexpected === true);
}

/** A launch, even one that failed, or a connect. A `connect` that names a transport is a later step of one. */
export function beginsConnection({ event, data }: CaptureRecord): boolean {
  if (event === 'connect') return asObject(data).transport === undefined;
  return event === 'launch' || (event === 'failure' && asObject(data).stage === 'launch');
}

/** What the user added afterwards. It has no row, takes no time, and no rule sees it. */
export function isAnnotation({ kind, event }: CaptureRecord): boolean {
  return kind === 'event' && (event === 'note' || event === 'rename');
}

/** Ends a line that was cut off, so that an annotation can follow it without making it a damaged line. */
export const CUT_MARK = '// cut off here';

export function eventLine(t: number, event: EventName, raw: string, data?: JsonObject): string {
  return `${JSON.stringify({ t, from: 'tapline', kind: 'event', event, raw, data } satisfies CaptureRecord)}\n`;
}
