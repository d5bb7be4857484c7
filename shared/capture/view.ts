/** What a front can ask of a capture. Every answer is small, whatever the capture's size. */
import type { Difference } from '../compare/json-diff.ts';
import type { JsonNode, JsonPage } from '../json/tree.ts';
import type { CatalogItem, ListName } from '../protocol/catalog.ts';
import type { Identity } from '../protocol/identity.ts';
import type { Phase } from './phases.ts';
import type { ProblemId, Severity } from './problems.ts';
import type { CaptureHeader, Evidence, RecordKind, Side } from './record.ts';
import type { Stats, StatsOrder } from './stats.ts';
import type { Summary } from './summary.ts';
import type { RowKind, Status } from './tables.ts';

export interface Row extends Summary {
  id: number;
  t: number;
  kind: RowKind;
  from: Side;
  /** The method, or what the row is when it has none. */
  label: string;
  status: Status;
  /** The label of its worst problem. */
  problem?: string;
  severity?: Severity;
  size: number;
  duration?: number;
  nested: boolean;
  httpStatus?: number;
  /** The user's own. */
  note?: string;
}

export interface RowPage {
  /** How many rows match. */
  total: number;
  start: number;
  rows: Row[];
  /** True while free text is still being searched for, so more rows may match. */
  searching: boolean;
}

export interface Note {
  severity: Severity | 'info';
  title: string;
  text: string;
  evidence: Evidence[];
  fix?: string;
}

/** One record of a row. */
export interface Part {
  entry: number;
  role: string;
  t: number;
  from: Side;
  kind: RecordKind;
  size: number;
  /** Length of its text. */
  length: number;
  end: string;
  /** It came in an HTTP message, and so has no terminator. */
  isHttp: boolean;
  masked: boolean;
  /** Its bytes are not UTF-8. */
  binary: boolean;
  /** Absent when it is not JSON. */
  tree?: JsonNode;
}

export interface HttpDetail {
  /** Heads and bodies as they crossed, and whatever else of the exchange is not a frame. */
  parts: (Part & { head?: string })[];
  /** What happened when, in milliseconds from the request. */
  moments: [label: string, ms: number][];
}

export interface RowDetail {
  row: Row;
  notes: Note[];
  /** Request and reply; of folded progress, one update. */
  parts: Part[];
  partCount: number;
  /** The HTTP exchange that carried the row. */
  http?: HttpDetail;
  /** Set for a request of the client's, so that it can be opened in its form. */
  request?: { method: string; entry: number; params?: { from: number; length: number } };
}

/** `start` is where the text or the base64 data stands in the reply. */
export type ContentBlock = { label: string } & (
  | { type: 'text'; start: number; length: number; mimeType?: string; head: TextSlice }
  | { type: 'link'; uri: string; tree: JsonNode }
  | { type: 'binary'; mimeType: string; start: number; size: number }
  | { type: 'json'; tree: JsonNode }
);

export interface CatalogChange {
  list: ListName;
  name: string;
  kind: 'added' | 'removed' | 'changed';
  differences: Difference[];
}

export interface DiffLine {
  mark: '+' | '-' | ' ';
  text: string;
}

/** A request with all that followed from it: progress, rounds of input, and its task. */
export interface CallOutcome {
  row: Row;
  /** The request's id, as JSON text. */
  requestId?: string;
  notes: Note[];
  progress?: { progress: number; total?: number; text: string };
  reply?: { entry: number; size: number; length: number; error?: string; blocks: ContentBlock[]; moreBlocks: number };
  /** Where the result is, if it is small enough for an MCP App. */
  result?: TextRange;
}

export interface Overview {
  header: CaptureHeader;
  /** From 0 to 1. */
  indexed: number;
  /** The file ends in the middle of a record. */
  cutOff: boolean;
  frames: number;
  bytes: number;
  /** The time of the last record. */
  end: number;
  phases: Phase[];
  identity?: Identity;
  /** Why the latest connection failed. */
  failure?: { row: number; note: Note };
  problems: { id: ProblemId; count: number; row: number }[];
  /** Changes once the rules have caught up with new findings. */
  checked: string;
  /** `revision` changes whenever the list does. */
  lists: Partial<Record<ListName, { count: number; revision: number }>>;
  latency?: { p50: number; p95: number };
}

/** A stretch of a record's text, or of one decoded string in it. */
export interface TextRange {
  entry: number;
  /** Where the string starts in the record's JSON. */
  string?: number;
  from: number;
  length: number;
}

export interface TextSlice {
  text: string;
  /** Where the next slice starts, if there is one. */
  next?: number;
}

export interface CaptureQueries {
  overview(): Overview;
  /** A negative `start` asks for the last rows. */
  rows(filter: string, start: number, count: number): RowPage;
  /** Where a row stands among those that match; -1 if it does not. */
  position(filter: string, row: number): number;
  names(): { methods: string[]; tools: string[] };
  /** `nth` picks one update of folded progress; -1 is the latest. */
  detail(row: number, nth: number): RowDetail;
  children(entry: number, container: number, after: number): JsonPage;
  text(range: TextRange): TextSlice;
  hex(entry: number, from: number, length: number): TextSlice;
  catalog(list: ListName): CatalogItem[];
  /** Against the connection before. */
  catalogChanges(): CatalogChange[];
  /** One entry of a list, as JSON text. */
  definition(list: ListName, index: number): string | null;
  /** The latest request of a method about a tool, a prompt or a URI. */
  lastCall(method: string, subject: string): CallOutcome | null;
  /** What the client sent at a time. */
  sentAt(t: number): CallOutcome | null;
  /** How the latest read of a resource differs from the one before. Null until there are two. */
  changes(uri: string): DiffLine[] | null;
  /** A finished tool call, against its tool's schemas. */
  checkCall(row: number): Note[];
  curl(row: number): string;
  /** With the first `count` groups in that order. */
  stats(order: StatsOrder, count: number): Stats;
}
