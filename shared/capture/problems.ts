/** What can be wrong with a row, beyond a request that failed. */
import { formatCount } from '../format.ts';
import { MAX_NESTING } from '../limits.ts';
import type { RowTable, Status } from './tables.ts';

export type Severity = 'error' | 'warning';

interface Problem {
  severity: Severity;
  /** For the Status column. */
  label: string;
  title: string;
  why: string;
}

export const PROBLEMS = {
  failure: { severity: 'error', label: 'failed', title: 'The connection failed', why: '' },
  noise: {
    severity: 'error',
    label: 'not JSON',
    title: 'The server printed text to stdout',
    why: 'stdout carries the protocol, so a host may drop the connection here. Logs belong on stderr.',
  },
  clientNoise: {
    severity: 'error',
    label: 'not JSON',
    title: 'The client sent text that is not JSON',
    why: 'The server cannot read it as a message, and may answer with a parse error or drop the connection.',
  },
  streamNoise: {
    severity: 'error',
    label: 'not JSON',
    title: 'The server sent something that is not JSON',
    why: 'A reply, and the data of each event in its stream, must be a JSON-RPC message.',
  },
  invalid: {
    severity: 'error',
    label: 'invalid',
    title: 'This is JSON, but not valid JSON-RPC',
    why: 'A host may ignore the message or drop the connection.',
  },
  tooDeep: {
    severity: 'error',
    label: 'too deep',
    title: `The frame is nested more than ${formatCount(MAX_NESTING)} levels deep`,
    why: 'Tapline recorded it whole, but does not read into it.',
  },
  orphan: {
    severity: 'error',
    label: 'unmatched',
    title: 'This reply answers no open request',
    why: 'Its id was never used, was already answered, or changed type: 3 and "3" are different ids.',
  },
  encoding: {
    severity: 'error',
    label: 'not UTF-8',
    title: 'The frame is not valid UTF-8',
    why: 'MCP requires UTF-8. Hosts garble such text or fail on it. The Raw tab shows the bytes.',
  },
  unreadable: {
    severity: 'error',
    label: 'unreadable',
    title: 'This line of the capture file is not a record',
    why: 'The file was edited or damaged here. The lines around it are unaffected.',
  },
  badEntry: {
    severity: 'warning',
    label: 'bad entry',
    title: 'The list is not valid throughout',
    why: 'Tapline shows every entry, but a host may drop the whole list.',
  },
  incomplete: {
    severity: 'warning',
    label: 'incomplete',
    title: 'The result lacks fields that 2026-07-28 requires',
    why: 'The official SDK refuses such a result.',
  },
  bom: {
    severity: 'warning',
    label: 'BOM',
    title: 'The frame starts with a byte order mark',
    why: 'Bytes 0 to 2 are EF BB BF. Some hosts cannot parse such a frame, and wait until they time out.',
  },
  crlf: {
    severity: 'warning',
    label: 'CRLF',
    title: 'The frame ends with CRLF',
    why: 'Frames end with a line feed alone. Most hosts accept a carriage return before it, but not all.',
  },
  unterminated: {
    severity: 'warning',
    label: 'no newline',
    title: 'No line feed follows this frame',
    why: 'Hosts read a line at a time, so they never see this frame on its own.',
  },
  reusedId: {
    severity: 'warning',
    label: 'id reused',
    title: 'Another open request has the same id',
    why: 'Replies cannot be told apart. Tapline pairs them in order.',
  },
  warning: { severity: 'warning', label: 'warning', title: 'Tapline noticed something about the connection', why: '' },
  altered: {
    severity: 'warning',
    label: 'altered',
    title: 'A breakpoint or a fault changed this',
    why: 'It was done on purpose, and is no fault of the server or the host.',
  },
} as const satisfies Record<string, Problem>;

export type ProblemId = keyof typeof PROBLEMS;
export const PROBLEM_IDS = Object.keys(PROBLEMS) as ProblemId[];

export const bitOf = (id: ProblemId): number => 1 << PROBLEM_IDS.indexOf(id);

const ERROR_BITS = PROBLEM_IDS.filter((id) => PROBLEMS[id].severity === 'error').reduce(
  (bits, id) => bits | bitOf(id),
  0,
);
export const FAILED: ReadonlySet<Status> = new Set(['error', 'tool error', 'timed out', 'no reply']);

export function problemsOfRow(rows: RowTable, row: number): ProblemId[] {
  const bits = rows.problems.get(row);
  return bits === 0 ? [] : PROBLEM_IDS.filter((id) => bits & bitOf(id));
}

/** The row is a line of the file that is not a record. */
export const isDamaged = (rows: RowTable, row: number): boolean => (rows.problems.get(row) & bitOf('unreadable')) !== 0;

export function severityOf(rows: RowTable, row: number): Severity | undefined {
  const bits = rows.problems.get(row);
  const status = rows.statusOf(row);
  if (bits & ERROR_BITS || FAILED.has(status)) return 'error';
  return bits !== 0 || status === 'late' ? 'warning' : undefined;
}
