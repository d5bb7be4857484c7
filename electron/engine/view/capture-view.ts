/** Answers a front's questions about one capture. */
import { appEventOf } from '../../../shared/apps/event.ts';
import { MAX_APP_LENGTH } from '../../../shared/apps/extension.ts';
import { parseFilter } from '../../../shared/capture/filter.ts';
import { isAnswered, isLaterRoundRow, percentilesOf } from '../../../shared/capture/latency.ts';
import { inOrder, type Stats, type StatsOrder, statsOf } from '../../../shared/capture/stats.ts';
import { NONE, type Status } from '../../../shared/capture/tables.ts';
import type {
  CallOutcome,
  CaptureQueries,
  CatalogChange,
  DiffLine,
  Note,
  Overview,
  Part,
  RowDetail,
  RowPage,
  TextRange,
  TextSlice,
} from '../../../shared/capture/view.ts';
import { lineDiff } from '../../../shared/compare/line-diff.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { type JsonPage, pageOf, treeOf } from '../../../shared/json/tree.ts';
import { syntaxProblem } from '../../../shared/json/value.ts';
import type { CatalogItem, ListName } from '../../../shared/protocol/catalog.ts';
import type { Silence } from '../../../shared/rules/findings.ts';
import { type CaptureReader, sizeOf } from '../capture/reader.ts';
import { notesOnCall } from '../check/call-notes.ts';
import { Checker } from '../check/checker.ts';
import { withFindings, withMark } from '../check/row-findings.ts';
import { catalogChangesOf, catalogOf, definitionsOf } from './catalog-view.ts';
import { describeRow } from './describe-row.ts';
import { curlOf, httpDetailOf } from './http-detail.ts';
import { noteOfEvent, notesOf } from './notes.ts';
import { contentsOf, endOfCall, outcomeOf } from './outcome.ts';
import { RowFilter } from './row-filter.ts';
import { sliceHex, sliceString, sliceText } from './slices.ts';

/** The status bar's percentiles are over this many of the latest calls. */
const LATENCY_SAMPLE = 1000;
const CHECKED_AT_ONCE = 1000;
const MAX_NAMES = 5000;

export class CaptureView implements CaptureQueries {
  readonly checker: Checker;
  silenced: Silence[] = [];
  /** The entry whose payload was last asked for. */
  shown: number | undefined;
  private checked = '';
  private filter: RowFilter;
  private query = '';
  private isIndexed = false;
  private counted: { entries: number; stats: Stats } | undefined;

  constructor(readonly reader: CaptureReader) {
    this.filter = new RowFilter(reader, []);
    // A fault that has been mended leaves the list with the next restart.
    this.checker = new Checker(reader, 'since the last start');
  }

  /** Says whether the findings may have changed since the last time. */
  markChecked(): boolean {
    const { problems, session } = this.reader.timeline;
    const before = this.checked;
    this.checked = [
      this.checker.revision,
      session.lists.tools?.entries.at(-1),
      ...Array.from(problems.values(), ({ count }) => count),
    ].join();
    return this.checked !== before;
  }

  /** Does one slice of indexing or searching. False when there is nothing more for now. */
  advance(): boolean {
    this.isIndexed = !this.reader.advance();
    return this.filter.advance() || !this.isIndexed;
  }

  get isSearching(): boolean {
    return this.filter.isSearching;
  }

  overview(): Overview {
    const { reader } = this;
    const { totals, session, problems } = reader.timeline;
    const { failureRow } = session;
    const lists = Object.entries(session.lists).map(
      ([list, pages]) => [list, { count: pages.count, revision: pages.entries.at(-1) }] as const,
    );
    return {
      header: reader.header,
      indexed: this.isIndexed ? 1 : reader.offset / reader.file.stat().size,
      cutOff: reader.cutOff,
      ...totals,
      phases: session.phases(),
      identity: reader.identity,
      failure:
        failureRow === undefined
          ? undefined
          : { row: failureRow, note: this.explained([noteOfEvent(reader, failureRow, 'error')], failureRow)[0]! },
      problems: Array.from(problems, ([id, seen]) => ({ id, ...seen })),
      checked: this.checked,
      lists: Object.fromEntries(lists),
      latency: this.latency(),
    };
  }

  rows(query: string, wantedStart: number, count: number): RowPage {
    const filter = this.filterFor(query);
    const total = filter.count;
    const start = Math.max(0, Math.min(wantedStart < 0 ? total : wantedStart, total - count));
    const rows = Array.from({ length: Math.min(count, total - start) }, (_, index) =>
      withMark(describeRow(this.reader, filter.at(start + index)), this.checker, this.silenced),
    );
    return { total, start, rows, searching: filter.isSearching };
  }

  position(query: string, row: number): number {
    return this.filterFor(query).positionOf(row);
  }

  names(): { methods: string[]; tools: string[] } {
    const { methods, tools } = this.reader.timeline.rows;
    return { methods: methods.all.slice(1, MAX_NAMES), tools: tools.all.slice(1, MAX_NAMES) };
  }

  detail(row: number, nth: number): RowDetail {
    const { reader } = this;
    const { rows } = reader.timeline;
    if (row >= rows.count) throw new Error('The capture has no such row.');
    const partCount = rows.entryCount.get(row);
    const kind = rows.kindOf(row);
    const first = rows.first.get(row);
    const { record, text } = kind === 'event' ? reader.load(first) : {};
    const { heading, message } = record?.event === 'app' ? appEventOf(text!) : {};
    if (message) {
      const part = { ...this.part(first, 'Message'), size: Buffer.byteLength(message.raw), tree: treeOf(message) };
      const notes: Note[] = [{ severity: 'info', title: heading!, text: '', evidence: [] }];
      return { row: describeRow(reader, row), notes, parts: [part], partCount };
    }
    const parts = this.partsOf(row, nth);
    const isRequest = kind === 'request' && rows.sideOf(row) === 'client';
    const params = isRequest ? reader.message(first).get('params') : undefined;
    const request = isRequest
      ? {
          method: rows.methodOf(row),
          entry: first,
          params: params && { from: params.start, length: params.raw.length },
        }
      : undefined;
    const http = httpDetailOf(reader, row, (entry, role) => this.part(entry, role));
    return {
      row: describeRow(reader, row),
      notes: this.explained(notesOf(reader, row), row),
      parts,
      partCount,
      request,
      http,
    };
  }

  children(entry: number, container: number, after: number): JsonPage {
    return pageOf(this.reader.load((this.shown = entry)).span.at(container), after);
  }

  text({ entry, string, from, length }: TextRange): TextSlice {
    const { text, span } = this.reader.load((this.shown = entry));
    return string === undefined ? sliceText(text, from, length) : sliceString(span.at(string), from, length);
  }

  hex(entry: number, from: number, length: number): TextSlice {
    const { record, text } = this.reader.load(entry);
    return sliceHex(
      record.base64 === undefined ? Buffer.from(text) : Buffer.from(record.base64, 'base64'),
      from,
      length,
    );
  }

  catalog(list: ListName): CatalogItem[] {
    return catalogOf(this.reader, list);
  }

  catalogChanges(): CatalogChange[] {
    return catalogChangesOf(this.reader);
  }

  definition(list: ListName, index: number): string | null {
    return definitionsOf(this.reader, list)[index]?.raw ?? null;
  }

  lastCall(method: string, subject: string): CallOutcome | null {
    const [row] = this.latestCalls(method, subject);
    return row === undefined ? null : this.outcome(row);
  }

  sentAt(t: number): CallOutcome | null {
    const row = this.rowSentAt(t);
    return row === undefined ? null : this.outcome(row);
  }

  /** The result, or else the error. */
  resultAt(t: number): JsonSpan | undefined {
    const row = this.rowSentAt(t);
    const end = row === undefined ? undefined : endOfCall(this.reader, row);
    return end?.get('result') ?? end?.get('error');
  }

  checkCall(row: number): Note[] {
    const { reader } = this;
    const { rows } = reader.timeline;
    const end =
      rows.methodOf(row) === 'tools/call' && /^(?:ok|error|tool error)$/.test(rows.statusOf(row))
        ? endOfCall(reader, row)
        : undefined;
    if (!end) return [];
    const tool = definitionsOf(reader, 'tools').find((one) => one.get('name')?.string === rows.toolOf(row));
    return notesOnCall(
      tool,
      reader.message(rows.first.get(row)).get('params')?.get('arguments')?.raw ?? '{}',
      end.get('result'),
    );
  }

  changes(uri: string): DiffLine[] | null {
    const [latest, earlier] = this.latestCalls('resources/read', uri, 'ok');
    return earlier === undefined ? null : lineDiff(contentsOf(this.reader, earlier), contentsOf(this.reader, latest!));
  }

  curl(row: number): string {
    const command = curlOf(this.reader, row);
    if (!command) throw new Error('This row has no HTTP request.');
    return command;
  }

  stats(order: StatsOrder, count: number): Stats {
    const { rows, entries, totals } = this.reader.timeline;
    if (this.counted?.entries !== entries.count)
      this.counted = { entries: entries.count, stats: statsOf(rows, totals.end) };
    const { stats } = this.counted;
    return { ...stats, groups: inOrder(stats.groups, order).slice(0, count) };
  }

  private outcome(row: number): CallOutcome {
    const outcome = outcomeOf(this.reader, row);
    const { reply } = outcome;
    this.shown = reply?.entry;
    const result = reply && reply.length <= MAX_APP_LENGTH ? endOfCall(this.reader, row)?.get('result') : undefined;
    return { ...outcome, result: result && { entry: reply!.entry, from: result.start, length: result.raw.length } };
  }

  private explained(notes: Note[], row: number): Note[] {
    // A short capture is checked at once, so that a failure never shows without its cure.
    if (this.checker.behind < CHECKED_AT_ONCE) while (this.checker.advance());
    return withFindings(notes, this.reader, this.checker, row, this.silenced);
  }

  /** Newest first. */
  private *latestCalls(method: string, subject: string, status?: Status): Generator<number> {
    const { rows } = this.reader.timeline;
    const number = rows.subjects.all.indexOf(subject);
    if (number <= 0) return;
    for (const row of rows.latestRequests()) {
      const isCall = rows.subject.get(row) === number && rows.methodOf(row) === method && rows.parent.get(row) === NONE;
      if (isCall && (!status || rows.statusOf(row) === status)) yield row;
    }
  }

  private rowSentAt(t: number): number | undefined {
    const { rows } = this.reader.timeline;
    let found: number | undefined;
    for (let row = rows.count - 1; row >= 0 && rows.startOf(row) >= t; row--)
      if (rows.sideOf(row) === 'client' && rows.kindOf(row) !== 'http') found = row;
    return found;
  }

  private filterFor(query: string): RowFilter {
    if (query !== this.query) {
      this.filter = new RowFilter(this.reader, parseFilter(query), this.filter);
      this.query = query;
    }
    // A small capture is searched at once, so its list never flickers through an empty state.
    this.filter.advance();
    return this.filter;
  }

  /** A negative `nth` is the last. */
  private partsOf(row: number, nth: number): Part[] {
    const { rows } = this.reader.timeline;
    const count = rows.entryCount.get(row);
    const kind = rows.kindOf(row);
    if (kind === 'request')
      return ['Request', 'Reply'].slice(0, count).map((role, index) => this.part(rows.entryOf(row, index), role));
    const isText = kind === 'event' || kind === 'noise' || kind === 'stderr';
    return [this.part(rows.entryOf(row, nth < 0 ? count : nth), isText ? 'Text' : 'Message')];
  }

  private part(entry: number, role: string): Part {
    const { record, text, span } = this.reader.load(entry);
    const isJson =
      record.kind === 'frame' &&
      this.reader.timeline.rows.kindOf(this.reader.timeline.entries.row.get(entry)) !== 'noise';
    return {
      entry,
      role,
      t: record.t,
      from: record.from,
      kind: record.kind,
      size: sizeOf(record),
      length: text.length,
      end: record.end ?? '\n',
      isHttp: record.exchange !== undefined,
      masked: record.masked === true,
      binary: record.base64 !== undefined,
      tree: isJson || (record.part === 'body' && span.isContainer && !syntaxProblem(text)) ? treeOf(span) : undefined,
    };
  }

  private latency(): Overview['latency'] {
    const { rows } = this.reader.timeline;
    const call = rows.methods.all.indexOf('tools/call');
    if (call < 0) return undefined;
    const durations: number[] = [];
    for (const row of rows.latestRequests()) {
      if (durations.length === LATENCY_SAMPLE) break;
      if (rows.method.get(row) === call && !isLaterRoundRow(rows, row) && isAnswered(rows, row))
        durations.push(rows.duration.get(row));
    }
    return percentilesOf(durations);
  }
}
