/** Says during which call a server sent a notification or a request, where the timeline leaves that open. */
import type { CaptureRecord } from '../../../shared/capture/record.ts';
import { NONE, type RowTable } from '../../../shared/capture/tables.ts';
import { isChange } from '../../../shared/mock/notices.ts';

/** A change travels on a stream of its own, so it may arrive just behind the reply of the call that made it. */
const CHANGE_LAG_MS = 100;
/** Of a flood of requests that are open at once, only the latest are considered. */
const MAX_CANDIDATES = 32;

interface Candidate {
  row: number;
  exchange?: number;
}

export class Causes {
  private readonly byConnection = new Map<number | undefined, Candidate[]>();

  constructor(private readonly rows: RowTable) {}

  addRequest(row: number, { conn, exchange, t }: CaptureRecord): void {
    const live = (this.byConnection.get(conn) ?? []).filter((one) => this.endOf(one.row) + CHANGE_LAG_MS >= t);
    this.byConnection.set(conn, [...live.slice(-MAX_CANDIDATES), { row, exchange }]);
  }

  /** The row of the call, if there was one. */
  of(entry: number, method: string, { conn, exchange, t }: CaptureRecord): number | undefined {
    const { rows } = this;
    const candidates = this.byConnection.get(conn) ?? [];
    const isTool = ({ row }: Candidate): boolean => rows.methodOf(rows.rootOf(row)) === 'tools/call';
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
        ].findLast(isTool)
      : (carrier ?? open.findLast(isTool) ?? open.at(-1));
    return cause && rows.rootOf(cause.row);
  }

  private endOf(row: number): number {
    const duration = this.rows.duration.get(row);
    return duration === NONE ? Infinity : this.rows.startOf(row) + duration;
  }
}
