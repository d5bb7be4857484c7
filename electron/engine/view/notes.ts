/** The explanations that stand beside a row. */
import { isUtf8 } from 'node:buffer';
import { type ProblemId, PROBLEMS, problemsOfRow } from '../../../shared/capture/problems.ts';
import { type Evidence, evidenceOf } from '../../../shared/capture/record.ts';
import { isOpen, type Status } from '../../../shared/capture/tables.ts';
import type { Note } from '../../../shared/capture/view.ts';
import { clip, formatCount } from '../../../shared/format.ts';
import { asObject, syntaxProblem, tryParse } from '../../../shared/json/value.ts';
import { missingModernFields } from '../../../shared/protocol/calls.ts';
import { describeItem, listOfMethod } from '../../../shared/protocol/catalog.ts';
import { HEADER_MISMATCH } from '../../../shared/protocol/revisions.ts';
import { interventionNotes } from '../breakpoints/notes.ts';
import type { CaptureReader } from '../capture/reader.ts';
import { adviceFor } from '../http/causes.ts';
import { headerVerdicts } from './http-detail.ts';

const MAX_LISTED_ENTRIES = 20;
/** How far from a row its cause or its ending is looked for. */
const NEARBY_ROWS = 5000;

const STATUS_NOTES: Partial<Record<Status, Omit<Note, 'evidence'>>> = {
  late: {
    severity: 'warning',
    title: 'The reply came late',
    text: 'The request had been cancelled or had timed out by then. A host would have thrown this reply away.',
  },
  cancelled: { severity: 'info', title: 'The request was cancelled', text: 'A reply that still arrives is kept here.' },
};

const PROBE_NOTE: Note = {
  severity: 'info',
  title: 'This is normal for a server of the legacy era',
  text: 'Tapline asks every new server whether it speaks 2026-07-28, and goes on with initialize if not. Warnings about this request on stderr are the probe’s doing.',
  evidence: [],
};

/** The offset of the first byte that is not part of a UTF-8 character. */
function firstBadByte(bytes: Buffer): number {
  let at = 0;
  while (at < bytes.length) {
    const lead = bytes[at]!;
    const length = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (length > 1 && !isUtf8(bytes.subarray(at, at + length))) break;
    at += length;
  }
  return at;
}

function callDuring(reader: CaptureReader, row: number): Evidence[] {
  const { rows } = reader.timeline;
  for (let earlier = row - 1; earlier >= Math.max(0, row - NEARBY_ROWS); earlier--) {
    if (!rows.toolOf(earlier) || rows.kindOf(earlier) !== 'request') continue;
    const open =
      rows.statusOf(earlier) === 'waiting' || rows.startOf(earlier) + rows.duration.get(earlier) >= rows.startOf(row);
    return open ? [['Arrived during', rows.toolOf(earlier)]] : [];
  }
  return [];
}

/** Stray text on stdout while a call was open, which its result would otherwise say nothing of. */
export function noiseDuring(reader: CaptureReader, row: number): Note[] {
  const { rows } = reader.timeline;
  const end = isOpen(rows.statusOf(row)) ? Infinity : rows.startOf(row) + rows.duration.get(row);
  for (let later = row + 1; later < Math.min(rows.count, row + NEARBY_ROWS) && rows.startOf(later) <= end; later++) {
    if (!problemsOfRow(rows, later).includes('noise')) continue;
    const { severity, title, why } = PROBLEMS.noise;
    const printed = clip(reader.load(rows.first.get(later)).text, 300);
    return [{ severity, title, text: why, evidence: [['While this call was open', printed]] }];
  }
  return [];
}

function badEntries(reader: CaptureReader, row: number): Evidence[] {
  const { rows } = reader.timeline;
  const list = listOfMethod(rows.methodOf(row))!;
  const entries = asObject(tryParse(reader.message(rows.last.get(row)).get('result')?.raw ?? ''))[list];
  if (!Array.isArray(entries)) return [['Result', `/${list} must be a list.`]];
  return entries
    .map((entry, index) => ({ ...describeItem(list, entry), index }))
    .filter(({ problems }) => problems.length > 0)
    .slice(0, MAX_LISTED_ENTRIES)
    .map(({ name, problems, index }) => [clip(name ?? `Entry ${index + 1}`, 100), problems.join('\n')]);
}

function evidenceFor(problem: ProblemId, reader: CaptureReader, row: number): Evidence[] {
  const { rows } = reader.timeline;
  const ends = [...new Set([rows.first.get(row), rows.last.get(row)])];
  switch (problem) {
    case 'streamNoise':
    case 'noise': {
      const { text } = reader.load(ends[0]!);
      const broken = text.trimStart().startsWith('{') ? syntaxProblem(text) : undefined;
      return [...(broken ? [['Parser', broken] as Evidence] : []), ...callDuring(reader, row)];
    }
    case 'invalid':
      return ends.flatMap((entry) => reader.gist(entry).flaw ?? []).map((flaw) => ['Flaw', flaw]);
    case 'encoding':
      return ends
        .flatMap((entry) => reader.load(entry).record.base64 ?? [])
        .map((base64) => {
          const bytes = Buffer.from(base64, 'base64');
          const at = firstBadByte(bytes);
          return ['First bad byte', `${bytes.toString('hex', at, at + 1).toUpperCase()} at offset ${formatCount(at)}`];
        });
    case 'incomplete': {
      const present = Object.fromEntries(
        (reader.message(ends.at(-1)!).get('result')?.members ?? []).map(({ key }) => [key, true]),
      );
      return [['Missing', missingModernFields(rows.methodOf(row), present).join(', ')]];
    }
    case 'badEntry':
      return badEntries(reader, row);
    default:
      return [];
  }
}

export function noteOfEvent(reader: CaptureReader, row: number, severity: Note['severity']): Note {
  const { record, text } = reader.load(reader.timeline.rows.first.get(row));
  return { severity, title: text, text: '', evidence: evidenceOf(record) };
}

/** The event that ended the wait for a request: its timeout, or the server's exit. */
function endingOf(reader: CaptureReader, row: number): Note[] {
  const { rows, entries } = reader.timeline;
  const end = rows.startOf(row) + rows.duration.get(row);
  for (let entry = rows.first.get(row); entry < entries.count && entries.time.get(entry) <= end + 0.001; entry++) {
    const other = entries.row.get(entry);
    if (rows.kindOf(other) === 'event' && entries.time.get(entry) >= end - 0.001)
      return [noteOfEvent(reader, other, 'error')];
  }
  return [];
}

export function notesOf(reader: CaptureReader, row: number): Note[] {
  const { rows } = reader.timeline;
  const problems = problemsOfRow(rows, row);
  const altered = interventionNotes(reader, row);
  if (rows.kindOf(row) === 'event' && altered.length > 0) return altered;
  if (rows.kindOf(row) === 'event')
    return [noteOfEvent(reader, row, problems[0] ? PROBLEMS[problems[0]].severity : 'info')];

  const notes = problems
    .filter((id) => id !== 'altered')
    .map((id): Note => {
      const { severity, title, why } = PROBLEMS[id];
      return { severity, title, text: why, evidence: evidenceFor(id, reader, row) };
    });
  notes.unshift(...altered);
  const status = rows.statusOf(row);
  const statusNote = STATUS_NOTES[status];
  if (statusNote) notes.push({ ...statusNote, evidence: [] });
  if (status === 'timed out' || status === 'no reply') notes.push(...endingOf(reader, row));
  if (
    status === 'error' &&
    rows.kindOf(row) === 'request' &&
    Number(reader.message(rows.last.get(row)).get('error')?.get('code')?.raw) === HEADER_MISMATCH
  ) {
    notes.push({
      severity: 'error',
      title: 'The server says that the headers do not match the body',
      text: 'If each one matches here, something on the way has changed them.',
      evidence: headerVerdicts(reader, row),
    });
  }
  const advice = status === 'error' ? adviceFor(rows.httpStatus.get(row)) : '';
  if (advice && rows.httpStatus.get(row) !== 401)
    notes.push({ severity: 'info', title: `HTTP ${rows.httpStatus.get(row)}`, text: advice, evidence: [] });
  if (status === 'declined' && rows.methodOf(row) === 'server/discover') notes.push(PROBE_NOTE);
  return notes;
}
