/** A capture, indexed for a mock as it is at this moment. Payloads stay on disk until a client asks for them. */
import path from 'node:path';
import type { Intervention } from '../../../shared/breakpoints/interventions.ts';
import { CAPTURE_EXTENSION, isPartial } from '../../../shared/capture/record.ts';
import { NONE, type RowTable, type Status } from '../../../shared/capture/tables.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { MAX_NESTING } from '../../../shared/limits.ts';
import { withValue } from '../../../shared/mock/edit.ts';
import { capabilitiesSeenIn, type RecordedServer } from '../../../shared/mock/handshake.ts';
import { normalise } from '../../../shared/mock/matching.ts';
import { addTo } from '../../../shared/multimap.ts';
import { identityOf } from '../../../shared/protocol/identity.ts';
import { spanOfMessage } from '../../../shared/protocol/message.ts';
import { type Era, HEADER_MISMATCH, META, UNSUPPORTED_VERSION } from '../../../shared/protocol/revisions.ts';
import { CaptureReader } from '../capture/reader.ts';
import { requestAt, subjectAt } from '../capture/recorded-calls.ts';
import { UsageError } from '../failure.ts';
import { CallIndex, type Sequence } from './call-index.ts';
import { Causes } from './causes.ts';

const HANDSHAKES: Record<string, Era> = { initialize: 'legacy', 'server/discover': 'modern' };
/** The mock answers these itself. */
const NOT_CALLS = new Set(['ping', 'subscriptions/listen', ...Object.keys(HANDSHAKES)]);
const NOT_REPLAYED = new Set(['ping', 'notifications/cancelled', 'notifications/subscriptions/acknowledged']);

export class Recording {
  readonly reader: CaptureReader;
  readonly rows: RowTable;
  readonly index = new CallIndex();
  readonly server: RecordedServer;
  /** By a call's row: the entries of its notifications, and of the requests of either side that belong to it. */
  readonly followers = new Map<number, number[]>();
  calls = 0;
  private readonly handshakes = new Map<Era, number>();
  private firstAnswered: number | undefined;

  constructor(file: string) {
    this.reader = new CaptureReader(file);
    while (this.reader.advance());
    const { rows, entries } = this.reader.timeline;
    this.rows = rows;
    const causes = new Causes(this.reader);
    for (let entry = 0; entry < entries.count; entry++) this.addEntry(entry, entries.row.get(entry), causes);
    if (this.calls + this.handshakes.size === 0)
      throw new UsageError(`${file} holds no request of a client, so there is nothing to serve.`);
    this.server = this.describeServer(this.reader.header.name ?? path.basename(file, CAPTURE_EXTENSION));
  }

  /** Takes normalised params. */
  find(method: string, params: string): Sequence | undefined {
    return this.index.find(method, params, (row) => {
      const recorded = this.paramsOf(row);
      return JsonSpan.of(params).get('task') ? recorded : withValue(recorded, ['task'], undefined);
    });
  }

  paramsOf(row: number): string {
    return normalise(requestAt(this.reader, row).get('params'));
  }

  /** The entry of the reply to a request. */
  replyOf(row: number): number | undefined {
    return this.caughtReplyOf(row)?.entry ?? (this.rows.entryCount.get(row) > 1 ? this.rows.last.get(row) : undefined);
  }

  /** A mock plays the server, so it has the server's own reply, whatever a breakpoint or a fault made of it. */
  private caughtReplyOf(row: number): Intervention | undefined {
    const caught = this.reader.timeline.interventions.on(row, 'reply');
    return caught?.from === 'server' ? caught : undefined;
  }

  private statusOf(row: number): Status {
    return this.caughtReplyOf(row)?.withheld?.status ?? this.rows.statusOf(row);
  }

  /** The log was shortened, or the request never reached the server. */
  private lacksExchange(row: number): boolean {
    const first = this.rows.first.get(row);
    if (this.reader.timeline.interventions.on(row, 'request')?.entry === first) return true;
    return [first, this.replyOf(row) ?? first].some((end) => isPartial(this.reader.load(end).record));
  }

  private addEntry(entry: number, row: number, causes: Causes): void {
    const { rows, reader } = this;
    const [kind, method, parent] = [rows.kindOf(row), rows.methodOf(row), rows.parent.get(row)];
    if (kind === 'progress') return this.follow(parent, entry);
    if (rows.first.get(row) !== entry || (kind !== 'request' && kind !== 'notification')) return;
    if (rows.sideOf(row) === 'server') {
      if (NOT_REPLAYED.has(method) || (method === 'notifications/progress' && parent === NONE)) return;
      return this.follow(parent === NONE ? causes.of(entry, method, reader.load(entry).record) : parent, entry);
    }
    if (kind !== 'request' || this.lacksExchange(row)) return;
    if (Object.hasOwn(HANDSHAKES, method) && this.statusOf(row) === 'ok') this.handshakes.set(HANDSHAKES[method]!, row);
    if (NOT_CALLS.has(method)) return;
    const { record, span } = reader.load(entry);
    causes.addRequest(row, record);
    if (parent === NONE) this.addCall(row, method, spanOfMessage(span, rows.entries.part.get(entry)).get('params'));
    else this.follow(parent, entry);
  }

  private follow(row: number | undefined, entry: number): void {
    if (row !== undefined) addTo(this.followers, row, entry);
  }

  private addCall(row: number, method: string, params: JsonSpan | undefined): void {
    const { rows, index } = this;
    if ((params?.depth ?? 0) > MAX_NESTING || this.wasTurnedAway(row)) return;
    const [subject, normalised] = [subjectAt(rows, row), normalise(params)];
    index.add(row, method, subject, normalised);
    // A client that asks for no task gets the task's outcome.
    if (params?.get('task')) index.add(row, method, subject, withValue(normalised, ['task'], undefined));
    if (this.statusOf(row) === 'ok') this.firstAnswered ??= this.replyOf(row);
    this.calls++;
  }

  /** These errors were about how that client spoke, and say nothing of what it asked. */
  private wasTurnedAway(row: number): boolean {
    const reply = this.statusOf(row) === 'error' ? this.replyOf(row) : undefined;
    const code = reply === undefined ? undefined : this.reader.message(reply).get('error')?.get('code')?.raw;
    return [HEADER_MISMATCH, UNSUPPORTED_VERSION].includes(Number(code));
  }

  private describeServer(name: string): RecordedServer {
    const { reader, rows, firstAnswered } = this;
    const replyAt = (row: number): JsonSpan => reader.message(this.replyOf(row)!);
    const latest = Math.max(NONE, ...this.handshakes.values());
    const identity = latest === NONE ? {} : identityOf(requestAt(reader, latest), replyAt(latest));
    // A modern client need not open with a handshake, and then the server names itself in its results.
    const result = firstAnswered === undefined ? undefined : reader.message(firstAnswered).get('result');
    return {
      instructions: identity.instructions,
      serverInfo:
        identity.serverInfo ??
        result?.get('_meta')?.get(META.serverInfo)?.raw ??
        JSON.stringify({ name, version: '0' }),
      capabilities: identity.capabilities ?? capabilitiesSeenIn(rows.methods.all),
      replies: Object.fromEntries([...this.handshakes].map(([era, row]) => [era, replyAt(row).raw])),
    };
  }
}
