/** Says during which call a server sent a notification or a request, where the timeline leaves that open. */
import type { CaptureRecord } from '../../../shared/capture/record.ts';
import { NONE, type RowTable } from '../../../shared/capture/tables.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { isChange } from '../../../shared/mock/notices.ts';
import type { CaptureReader } from '../capture/reader.ts';
import { mentionedLength, valuesIn } from './mentions.ts';

/** A change travels on a stream of its own, so it may arrive just behind the reply of the call that made it. */
const CHANGE_LAG_MS = 100;
/** Of a flood of requests that are open at once, only the latest are considered. */
const MAX_CANDIDATES = 32;

interface Candidate {
  row: number;
  exchange?: number;
  questions: number;
  /** Read only once the call overlaps another. */
  given?: { token?: string; values: string[] };
}

const tokenIn = (params: JsonSpan | undefined): string | undefined =>
  (params?.get('_meta')?.get('progressToken') ?? params?.get('progressToken'))?.raw;

/** Those that score highest, in their order. */
function best(candidates: Candidate[], scoreOf: (one: Candidate) => number | boolean): Candidate[] {
  if (candidates.length < 2) return candidates;
  const scores = candidates.map((one) => Number(scoreOf(one)));
  const top = Math.max(...scores);
  return candidates.filter((_, at) => scores[at] === top);
}

export class Causes {
  private readonly byConnection = new Map<number | undefined, Candidate[]>();

  private readonly rows: RowTable;

  constructor(private readonly reader: CaptureReader) {
    this.rows = reader.timeline.rows;
  }

  addRequest(row: number, { conn, exchange, t }: CaptureRecord): void {
    const live = (this.byConnection.get(conn) ?? []).filter((one) => this.endOf(one.row) + CHANGE_LAG_MS >= t);
    this.byConnection.set(conn, [...live.slice(-MAX_CANDIDATES), { row, exchange, questions: 0 }]);
  }

  /** The row of the call, if there was one. */
  of(entry: number, method: string, { conn, exchange, t }: CaptureRecord): number | undefined {
    const { rows } = this;
    const candidates = this.byConnection.get(conn) ?? [];
    const open = candidates.filter(({ row }) =>
      rows.entryCount.get(row) > 1 ? rows.last.get(row) > entry : this.endOf(row) >= t,
    );
    const carrier = open.find((one) => exchange !== undefined && one.exchange === exchange);
    // A change that came with a list or a read would make a client ask again, for ever.
    const cause = isChange(method)
      ? [
          ...candidates.filter(({ row }) => this.endOf(row) + CHANGE_LAG_MS >= t),
          ...open,
          ...(carrier ? [carrier] : []),
        ].findLast((one) => this.isTool(one))
      : (carrier ?? this.likeliest(open, entry));
    if (cause && rows.kindOf(rows.entries.row.get(entry)) === 'request') cause.questions++;
    return cause && rows.rootOf(cause.row);
  }

  /** Each kind of evidence decides only among the calls that the stronger ones left. */
  private likeliest(open: Candidate[], entry: number): Candidate | undefined {
    if (open.length < 2) return open[0];
    const { rows } = this;
    const own = rows.entries.row.get(entry);
    const params = this.reader.message(entry).get('params');
    const [token, texts] = [tokenIn(params), valuesIn(params?.raw)];
    const evidence: ((one: Candidate) => number | boolean)[] = [
      (one) => token !== undefined && this.givenBy(one).token === token,
      // A call waits for the answer to its question.
      ({ row }) => rows.entryCount.get(row) === 1 || rows.last.get(row) > rows.last.get(own),
      (one) => this.isTool(one),
      (one) => mentionedLength(texts, this.givenBy(one).values),
    ];
    const left = evidence.reduce(best, open);
    return rows.kindOf(own) === 'request' ? best(left, ({ questions }) => -questions)[0] : left.at(-1);
  }

  private givenBy(candidate: Candidate): NonNullable<Candidate['given']> {
    if (candidate.given) return candidate.given;
    const params = this.reader.message(this.rows.first.get(this.rows.rootOf(candidate.row))).get('params');
    const values = ['name', 'uri', 'arguments'].flatMap((member) => valuesIn(params?.get(member)?.raw));
    return (candidate.given = { token: tokenIn(params), values });
  }

  private isTool({ row }: Candidate): boolean {
    return this.rows.methodOf(this.rows.rootOf(row)) === 'tools/call';
  }

  private endOf(row: number): number {
    const duration = this.rows.duration.get(row);
    return duration === NONE ? Infinity : this.rows.startOf(row) + duration;
  }
}
