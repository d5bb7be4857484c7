/** mcpsnoop's session log: an envelope a line, with the message as JSON in `raw`. */
import type { CaptureRecord } from '../../../../shared/capture/record.ts';
import { JsonSpan } from '../../../../shared/json/span.ts';
import { asArray, asObject, asString, type JsonObject, tryParse } from '../../../../shared/json/value.ts';
import { asNumber, parseInstant } from '../../../../shared/transfer/instants.ts';
import { envelopeOf, partialFrame, TRUNCATED_BODIES } from './partial.ts';
import type { Line, SourceFile } from './source-file.ts';
import { eventAt, Findings, frameAt, nameOf, type Reading, UNTIMED } from './source.ts';

const DIRECTIONS: unknown[] = ['c2s', 's2c', 'stderr', 'meta'];

function launchOf(meta: JsonObject, t: number, conn: number, findings: Findings): CaptureRecord {
  const [command, ...args] = asArray(meta.command).filter((word) => typeof word === 'string');
  const cwd = asString(meta.cwd) ?? '';
  if (command === undefined) return eventAt(t, conn, 'log', 'The session began.');
  findings.target ??= { transport: 'stdio', command, args, cwd, env: {}, inheritEnv: false };
  findings.lacks.add('the server’s variables');
  return { ...eventAt(t, conn, 'launch', cwd ? `${command} in ${cwd}` : command), data: { file: command, args, cwd } };
}

function* recordsOfEnvelope(
  line: Line,
  envelope: JsonObject,
  conn: number,
  findings: Findings,
): Generator<CaptureRecord> {
  const { direction, status } = envelope;
  const t = parseInstant(envelope.ts) ?? UNTIMED;
  const text = asString(envelope.text);
  const from = direction === 'c2s' ? 'client' : 'server';
  const isHttp = envelope.transport === 'http';
  if (Number.isNaN(t)) findings.lacks.add('some times');
  if (isHttp) findings.lacks.add('HTTP heads').add('the URL');
  if (envelope.redacted) findings.lacks.add('the values that mcpsnoop redacted');
  if (envelope.truncated) findings.lacks.add(TRUNCATED_BODIES);
  if (typeof status === 'number' && status >= 400)
    yield eventAt(t, conn, 'log', `HTTP ${status} ${asString(envelope.auth_challenge) ?? ''}`.trim());

  if (direction === 'meta') yield launchOf(asObject(envelope.raw), t, conn, findings);
  else if (direction === 'stderr') yield { t, from, kind: 'stderr', conn, raw: text ?? '' };
  else if (envelope.raw !== undefined) yield frameAt(t, conn, from, JsonSpan.of(line.text).get('raw')!.raw);
  else if (envelope.truncated)
    yield (
      partialFrame(t, conn, from, envelopeOf(text ?? '', ''), text ?? '') ??
      findings.skip(line.place, 'its message is truncated', text ?? '', t)
    );
  else if (text !== undefined)
    yield isHttp ? eventAt(t, conn, 'log', text) : { t, from, kind: 'noise', conn, raw: text };
}

function* recordsOf(file: SourceFile, findings: Findings): Generator<CaptureRecord> {
  const sessions = new Map<unknown, { conn: number; lines: number; first: number; last: number }>();
  for (const line of file.dataLines()) {
    const envelope = asObject(tryParse(line.text));
    if (!DIRECTIONS.includes(envelope.direction)) {
      yield findings.skip(line.place, 'it is no mcpsnoop record', line.text, UNTIMED);
      continue;
    }
    const id = asString(envelope.session_id);
    const seq = asNumber(envelope.seq);
    const session = sessions.get(id) ?? { conn: sessions.size + 1, lines: 0, first: seq, last: seq };
    sessions.set(id, Object.assign(session, { lines: session.lines + 1, last: Math.max(session.last, seq) }));
    findings.name ??= nameOf(envelope.server_label);
    yield* recordsOfEnvelope(line, envelope, session.conn, findings);
  }
  const gaps = [...sessions.values()].reduce((sum, { first, last, lines }) => sum + last - first + 1 - lines, 0);
  if (gaps > findings.unreadable.count) findings.lacks.add('the records that mcpsnoop dropped');
}

export const importMcpsnoop = (file: SourceFile) => (): Reading => {
  const findings = new Findings('the exact bytes', 'the server’s exit');
  return { findings, records: recordsOf(file, findings) };
};
