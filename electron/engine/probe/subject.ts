/** One tool under a probe: its cases, how quick it is, and which cases are no longer worth a restart. */
import type { ProbedTool, ProbeStatus } from '../../../shared/api/probe.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import type { Member } from '../../../shared/json/write.ts';
import type { Case, CasePage } from '../../../shared/probe/cases.ts';
import { waitAskedFor } from '../../../shared/probe/waits.ts';
import { keyOfCall } from '../servers/calls-file.ts';

/** A call is first given only a little longer than its tool has needed. One that is still open is then tried with the full timeout. */
const PATIENCE = { firstMs: 3000, leastMs: 1200, timesSlowest: 5 };
const MAX_BREAKDOWNS = 25;
const MAX_BREAKDOWNS_IF_PLAIN_FAILS = 4;

export const isPlainest = ({ changes }: Case): boolean =>
  changes.every(({ pointer, kind }) => pointer === '' && kind === 'plain');

export class Subject {
  readonly tally: ProbedTool;
  readonly inputSchema: string;
  readonly outputSchema: string | undefined;
  /** How many cases were taken, and how many there are. */
  taken = 0;
  total = 1;
  /** Its plainest call breaks the server, so the others say little. */
  failsPlainly = false;
  /** It was seen to wait when asked to. */
  doesWait = false;
  private page: Case[] = [];
  private systematic = 0;
  private waits: Member[] = [];
  private slowestMs: number | undefined;
  private breakdowns = 0;
  private isDropped = false;
  private readonly seen = new Set<string>();
  private readonly avoided: Case['changes'][] = [];

  constructor(
    readonly name: string,
    definition: JsonSpan,
    private readonly status: ProbeStatus,
    private readonly plan: (schema: string, from: number) => Promise<CasePage | undefined>,
  ) {
    const schemaOf = (key: string): string | undefined =>
      definition.get(key)?.type === 'object' ? definition.get(key)!.raw : undefined;
    this.inputSchema = schemaOf('inputSchema') ?? '{"type":"object"}';
    this.outputSchema = schemaOf('outputSchema');
    status.tools.push((this.tally = { name, calls: 0, succeeded: 0 }));
  }

  get isDone(): boolean {
    return this.isDropped || this.taken >= this.total;
  }

  async next(): Promise<Case | undefined> {
    while (!this.isDone) {
      if (this.page.length === 0) await this.turnPage();
      const next = this.page.shift();
      if (!next) break;
      this.tally.untried = Math.max(0, this.systematic - ++this.taken);
      const isNew = this.seen.size < this.seen.add(keyOfCall(this.name, next.args)).size;
      if (isNew && !this.avoids(next) && !(this.doesWait && this.waitIn(next.args))) return next;
    }
    return undefined;
  }

  waitIn(args: string): string | undefined {
    return waitAskedFor(this.waits, args);
  }

  patience(timeoutMs: number): number {
    const { firstMs, leastMs, timesSlowest } = PATIENCE;
    return Math.min(
      timeoutMs,
      this.slowestMs === undefined ? firstMs : Math.max(leastMs, timesSlowest * this.slowestMs),
    );
  }

  answeredIn(ms: number): void {
    this.slowestMs = Math.max(this.slowestMs ?? 0, ms);
  }

  /** Cases of the same kind in the same place would only break the server in the same way. */
  brokeDownOn(culprit: Case): void {
    if (isPlainest(culprit)) this.failsPlainly = true;
    else this.avoided.push(culprit.changes);
    if (++this.breakdowns >= (this.failsPlainly ? MAX_BREAKDOWNS_IF_PLAIN_FAILS : MAX_BREAKDOWNS))
      this.drop(`the rest of its cases, after ${this.breakdowns} had crashed or hung`);
  }

  skip(reason: string): void {
    const { skipped } = this.status;
    if (!skipped.some((one) => one.tool === this.name && one.reason === reason))
      skipped.push({ tool: this.name, reason });
  }

  drop(reason: string): void {
    if (!this.isDropped) this.skip(reason);
    this.isDropped = true;
  }

  isWorthRepeating(known: Case): boolean {
    return !this.isDropped && !this.avoids(known);
  }

  avoids({ changes }: Case): boolean {
    return this.avoided.some((all) =>
      all.every((bad) =>
        changes.some(({ pointer, kind }) =>
          bad.kind === 'plain'
            ? `${pointer}/`.startsWith(`${bad.pointer}/`)
            : pointer === bad.pointer && kind === bad.kind,
        ),
      ),
    );
  }

  private async turnPage(): Promise<void> {
    const page = await this.plan(this.inputSchema, this.taken);
    if (!page) return this.drop('its schema is too tangled to make cases from');
    ({ cases: this.page, total: this.total, systematic: this.systematic, waits: this.waits } = page);
  }
}
