/** Claude Desktop's mcp.log, and its mcp-server-NAME.log, which also has the server's stderr. */
import { type CaptureRecord, type EventName, isFiller, type Side } from '../../../../shared/capture/record.ts';
import { tryParse } from '../../../../shared/json/value.ts';
import { parseFrame } from '../../../../shared/protocol/message.ts';
import { parseInstant } from '../../../../shared/transfer/instants.ts';
import { type Envelope, envelopeOf, partialFrame, TRUNCATED_BODIES } from './partial.ts';
import type { Line, SourceFile } from './source-file.ts';
import { eventAt, Findings, frameAt, nameOf, type Reading, UNTIMED } from './source.ts';

const LEVEL = '(?:info|warn|warning|error|debug|verbose)';
/** The two files have the level and the server's name in opposite order. */
export const CLAUDE_ENTRY = new RegExp(
  String.raw`(\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-][\d:]{5})) (?:\[${LEVEL}\] \[([^\]]{1,200})\]|\[([^\]]{1,200})\] \[${LEVEL}\]|\[${LEVEL}\](?= Launching| MCP))(?: |$)`,
  'g',
);
const MESSAGE = /^Message\sfrom\s(client|server):\s/;
const SHORTENED = /\.{0,3}\[\d+ chars truncated\]\.{0,3}/;
/** The log keeps 256 characters of each end. */
const MIN_KEPT_LENGTH = 250;
const MAX_SHORTENED_LENGTH = 600;

interface LogEntry extends Line {
  t: number;
  /** Absent for stderr. */
  server?: string;
  /** It is of the log that has stderr. */
  isOwnLog?: boolean;
}

/** stderr without a line feed runs into the next entry. A message may quote a log, so nothing after an entry's start is split. */
function* entriesOf(file: SourceFile): Generator<LogEntry> {
  let open: LogEntry | undefined;
  for (const { place, text } of file.lines()) {
    const [start] = text.matchAll(CLAUDE_ENTRY);
    // An object that is logged with an entry may take several lines.
    if (open && !start && /^[\s}]/.test(text) && open.text.length < 100_000) {
      open.text += `\n${text}`;
      if (!text.startsWith('}')) continue;
    }
    const wasContinued = open?.text.endsWith(`\n${text}`);
    if (open) yield open;
    open = undefined;
    if (wasContinued) continue;
    const before = text.slice(0, start?.index);
    if (before.trim()) yield { place, text: before, t: UNTIMED };
    if (!start) continue;
    const entry = {
      place,
      text: text.slice(start.index + start[0].length).trimEnd(),
      t: parseInstant(start[1]) ?? UNTIMED,
      server: start[2] ?? start[3] ?? '',
      isOwnLog: start[3] !== undefined,
    };
    if (entry.text.endsWith('{')) open = entry;
    else yield entry;
  }
  if (open) yield open;
}

/** Newer logs have only words: `method="tools/call" id=5 params`, `id=5 result`, `id=5 error(code=-32603)`. */
function envelopeOfWords(words: string): Envelope {
  if (!/^(?:method="|id=\S+ (?:result|error))/.test(words)) return {};
  const json = (text: string | undefined): string | undefined =>
    text === undefined || /^-?(?:0|[1-9]\d*)$/.test(text) || typeof tryParse(text) === 'string'
      ? text
      : JSON.stringify(text);
  return {
    id: json(/(?:^| )id=(\S+)/.exec(words)?.[1]),
    method: json(/^method=("[^"]*")/.exec(words)?.[1]),
    code: / error\b/.test(words) ? String(Number(/code=(-?\d{1,15})/.exec(words)?.[1] ?? 0)) : undefined,
  };
}

function messageRecord(
  { t, place }: LogEntry,
  conn: number,
  from: Side,
  payload: string,
  findings: Findings,
): CaptureRecord {
  if (parseFrame(payload)) {
    // A cut from within one string to within another leaves valid JSON.
    const isShortened = payload.length < MAX_SHORTENED_LENGTH && payload.search(SHORTENED) >= MIN_KEPT_LENGTH;
    if (isShortened) findings.lacks.add(TRUNCATED_BODIES);
    return { ...frameAt(t, conn, from, payload), data: isShortened ? { partial: true } : undefined };
  }
  const [beginning = '', ending] = payload.split(SHORTENED);
  const envelope = ending === undefined ? envelopeOfWords(payload) : envelopeOf(beginning, ending);
  const partial = partialFrame(t, conn, from, envelope, payload);
  if (partial) findings.lacks.add(ending === undefined ? 'the bodies of messages' : TRUNCATED_BODIES);
  return partial ?? findings.skip(place, 'its message is not JSON', payload, t);
}

function eventOf(text: string): EventName {
  if (text.startsWith('Initializing server')) return 'launch';
  return text === 'Server transport closed' ? 'disconnect' : 'log';
}

function* recordsOf(file: SourceFile, findings: Findings): Generator<CaptureRecord> {
  const connections = new Map<string, number>();
  let count = 0;
  let conn = 1;
  let isOwnLog = false;
  for (const entry of entriesOf(file)) {
    const { t, server } = entry;
    if (server === undefined) {
      if (entry.text.startsWith('```') || (isFiller(entry.text) && !isOwnLog)) continue;
      if (isOwnLog || count === 0) yield { t, from: 'server', kind: 'stderr', conn, raw: entry.text };
      else yield findings.skip(entry.place, 'it is no log entry', entry.text, t);
      continue;
    }
    isOwnLog ||= entry.isOwnLog!;
    const suffix = entry.text.lastIndexOf(' { metadata: undefined }');
    const text = suffix >= 0 && entry.text.endsWith('undefined }') ? entry.text.slice(0, suffix) : entry.text;

    if (server && (eventOf(text) === 'launch' || !connections.has(server))) connections.set(server, ++count);
    conn = connections.get(server) ?? conn;
    const [prefix, from] = MESSAGE.exec(text) ?? [];
    if (prefix) yield messageRecord(entry, conn, from as Side, text.slice(prefix.length), findings);
    else yield eventAt(t, conn, eventOf(text), server ? `${server}: ${text}` : text);
  }
  findings.lacks.add(isOwnLog ? 'the times of stderr' : 'stderr');
  if (connections.size === 1) findings.name = nameOf([...connections.keys()][0]);
  else
    findings.notes.add(
      `It holds ${connections.size} servers. To check, replay or mock one, open its own mcp-server-NAME.log.`,
    );
}

export const importClaudeLog = (file: SourceFile) => (): Reading => {
  const findings = new Findings('the exact bytes', 'the server’s command');
  return { findings, records: recordsOf(file, findings) };
};
