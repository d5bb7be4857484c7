/** Runs the rules over a capture, a slice at a time, as it grows. */
import { PROBLEMS, problemsOfRow } from '../../../shared/capture/problems.ts';
import { beginsConnection, type CaptureRecord, isPartial } from '../../../shared/capture/record.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asArray, asObject, asString, isObject, type JsonObject, tryParse } from '../../../shared/json/value.ts';
import { META } from '../../../shared/protocol/revisions.ts';
import { RecentMap } from '../../../shared/recent-map.ts';
import { firedOnCatalog, RULE_SETS } from '../../../shared/rules/all-rules.ts';
import type { Fired } from '../../../shared/rules/findings.ts';
import { RULE_OF_PROBLEM } from '../../../shared/rules/frame-rules.ts';
import type { Catalog, Found, Rule, Seen, Tool, Watching } from '../../../shared/rules/rule.ts';
import { toolOf } from '../../../shared/rules/tool.ts';
import type { CaptureReader } from '../capture/reader.ts';
import { definitionsOf } from '../view/catalog-view.ts';
import { validate } from './validate.ts';

const SLICE_BYTES = 50_000;
const MAX_PARSED_LENGTH = 20_000_000;
/** Past these, findings are still counted, but with their first alone. */
const MAX_MARKED_ROWS = 10_000;
const MAX_DISTINCT = 50;

export class Checker {
  /** Goes up with each finding. */
  revision = 0;
  /** The user has cancelled, so the remaining records wait. */
  isStopped = false;
  private next = 0;
  private isImport = false;
  private firstRow = 0;
  /** Through a tap, the records of several connections are mixed. */
  private readonly connections = new RecentMap<number | undefined, Checker['connection']>(1000);
  private connection: { id?: number; revision?: string } = {};
  private readonly observers: ((seen: Seen) => void)[];
  private readonly listed = new Map<string, Tool>();
  /** By rule and tool, and then by message. */
  private readonly repeats = new Map<string, Map<string, Fired>>();
  private readonly byRow = new Map<number, Fired[]>();
  /** A schema that ran past its deadline once would do so for every call. */
  private readonly slowSchemas = new Set<string>();
  private cached: { key: string; catalog: Catalog; fired?: Fired[] } | undefined;

  constructor(
    private readonly reader: CaptureReader,
    private readonly scope: 'whole' | 'since the last start',
  ) {
    const watching: Watching = {
      target: reader.header.target,
      report: (rule, found) => this.report(rule, found),
      toolNamed: (name) => this.listed.get(name),
      validate: (schema, json) => {
        if (this.slowSchemas.has(schema)) return { violations: [], unchecked: 'the schema takes too long' };
        const verdict = validate(schema, json);
        if (verdict.isLate) this.slowSchemas.add(schema);
        return verdict;
      },
    };
    this.observers = RULE_SETS.flatMap(({ observe }) => observe?.(watching) ?? []);
  }

  /** How many entries are still to be checked. */
  get behind(): number {
    return this.isStopped ? 0 : this.reader.timeline.entries.count - this.next;
  }

  /** From 0 to 1. */
  get progress(): number {
    return this.next / Math.max(1, this.reader.timeline.entries.count);
  }

  /** False when there is nothing more for now. */
  advance(): boolean {
    for (let bytes = 0; bytes < SLICE_BYTES && this.behind > 0; this.next++) {
      bytes += this.reader.timeline.entries.length.get(this.next);
      const seen = this.seenAt(this.next);
      this.forgetIfRestart(seen.record);
      // What a breakpoint put in a frame's place is neither side's doing.
      if (seen.record.from === 'tapline' && seen.record.kind === 'frame') continue;
      if (!this.isOfPartialRow(this.next, seen.record)) for (const observe of this.observers) observe(seen);
    }
    return this.behind > 0;
  }

  /** What the observers found on a row. */
  onRow(row: number): Fired[] {
    return this.byRow.get(row) ?? [];
  }

  get catalog(): Catalog {
    const { reader } = this;
    const { session } = reader.timeline;
    const key = `${session.handshakeRow} ${session.lists.tools?.entries.at(-1)}`;
    if (this.cached?.key === key) return this.cached.catalog;
    const { identity = {} } = reader;
    const announcedName = JsonSpan.of(identity.serverInfo ?? '{}').get('name')?.string;
    const catalog: Catalog = {
      tools: definitionsOf(reader, 'tools').map(({ raw }, index) => toolOf(raw, index)),
      serverName: reader.header.name ?? announcedName ?? 'server',
      announcedName,
      instructions: identity.instructions,
      revision: identity.protocolVersion,
    };
    this.cached = { key, catalog };
    return catalog;
  }

  /** For a comparison, in which a missing list would read as every tool removed. */
  get listedCatalog(): Catalog {
    const { header, identity, timeline } = this.reader;
    const declaresNone = identity !== undefined && !JsonSpan.of(identity.capabilities ?? '{}').get('tools');
    if (timeline.session.lists.tools || declaresNone) return this.catalog;
    throw new Error(`The capture of ${header.name ?? 'that server'} holds no list of tools to compare.`);
  }

  /** All that has been found so far. */
  get fired(): Fired[] {
    const { entries, session } = this.reader.timeline;
    const { catalog } = this;
    const page = session.lists.tools?.entries[0];
    this.cached!.fired ??= firedOnCatalog(catalog).map((one) =>
      Object.assign(one, { entry: page, row: page === undefined ? undefined : entries.row.get(page) }),
    );
    const onRecords = [...this.repeats.values()].flatMap((distinct) => [...distinct.values()]);
    return [...onRecords, ...this.firedOnFrames(), ...this.cached!.fired];
  }

  private firedOnFrames(): Fired[] {
    const { rows, problems } = this.reader.timeline;
    const fired = new Map<Rule, Fired>();
    for (let row = this.firstRow; row < rows.count && problems.size > 0; row++) {
      for (const problem of problemsOfRow(rows, row)) {
        const rule = RULE_OF_PROBLEM.get(problem);
        if (!rule) continue;
        const message = `${rows.methodOf(row) && `At ${rows.methodOf(row)}. `}${PROBLEMS[problem].why}`;
        if (!fired.has(rule)) fired.set(rule, { rule, found: { message }, count: 0, row, entry: rows.last.get(row) });
        fired.get(rule)!.count++;
      }
    }
    return [...fired.values()];
  }

  private forgetIfRestart(record: CaptureRecord): void {
    // The second launch after a probe is part of the same start.
    if (this.scope === 'whole' || !beginsConnection(record) || record.data?.after !== undefined) return;
    this.repeats.clear();
    this.firstRow = this.reader.timeline.entries.row.get(this.next);
    this.revision++;
  }

  private report(rule: Rule, found: Found): void {
    const entry = this.next;
    const row = this.reader.timeline.entries.row.get(entry);
    const fired: Fired = { rule, found, count: 1, entry, row };
    const key = `${rule.id} ${found.tool} ${found.targets} ${found.effect}`;
    const distinct = this.repeats.get(key) ?? this.repeats.set(key, new Map()).get(key)!;
    // Ids, times and sizes differ between repeats of the same thing.
    const gist = found.message.replace(/\d[\d,.]*/g, '0');
    const earlier = distinct.get(gist) ?? (distinct.size < MAX_DISTINCT ? undefined : distinct.values().next().value);
    if (earlier) earlier.count++;
    else distinct.set(gist, { ...fired });
    const isNew = !this.onRow(row).some((other) => other.rule === rule);
    if (isNew && this.byRow.size < MAX_MARKED_ROWS) this.byRow.set(row, [...this.onRow(row), fired]);
    this.revision++;
  }

  private messageAt(entry: number): JsonObject | undefined {
    const { text } = this.reader.load(entry);
    const parsed = text.length > MAX_PARSED_LENGTH ? undefined : tryParse(text.trim());
    const message = Array.isArray(parsed) ? parsed[this.reader.timeline.entries.part.get(entry)] : parsed;
    return isObject(message) ? message : undefined;
  }

  /** Half of a pair would mislead the rules. */
  private isOfPartialRow(entry: number, record: CaptureRecord): boolean {
    if (!(this.isImport ||= record.event === 'import')) return false;
    const { entries, rows } = this.reader.timeline;
    const row = entries.row.get(entry);
    return [rows.first.get(row), rows.last.get(row)].some((end) => isPartial(this.reader.load(end).record));
  }

  private seenAt(entry: number): Seen {
    const { entries, rows } = this.reader.timeline;
    const { record, text } = this.reader.load(entry);
    if (record.conn !== this.connection.id) {
      this.connections.set(this.connection.id, this.connection);
      this.connection = this.connections.get(record.conn) ?? { id: record.conn };
    }
    if (record.kind !== 'frame') return { record, text, revision: this.connection.revision };
    const row = entries.row.get(entry);
    const first = rows.first.get(row);
    const message = this.messageAt(entry);
    const isCall = rows.kindOf(row) === 'request';
    const request = isCall && first !== entry && message?.method === undefined ? this.messageAt(first) : undefined;
    if (request && message) this.learn(entry, request, asObject(message.result));
    return {
      record,
      text,
      message,
      request,
      ms: request && record.t - entries.time.get(first),
      tool: isCall && rows.methodOf(row) === 'tools/call' ? rows.toolOf(row) || undefined : undefined,
      revision: this.connection.revision,
    };
  }

  private learn(entry: number, { method, params }: JsonObject, result: JsonObject): void {
    const asked = asString(asObject(asObject(params)._meta)[META.protocolVersion]);
    if (method === 'initialize')
      this.connection.revision = asString(result.protocolVersion) ?? this.connection.revision;
    else if (method === 'server/discover' ? asArray(result.supportedVersions).includes(asked) : asked)
      this.connection.revision ??= asked;
    if (method !== 'tools/list') return;
    (this.reader.message(entry).get('result')?.get('tools')?.items ?? []).forEach(({ raw }, index) => {
      const tool = toolOf(raw, index);
      this.listed.set(tool.name, tool);
    });
  }
}
