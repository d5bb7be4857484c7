/** The order of a probe's work. The tools take turns, a case each, so that they share the calls and the time. */
import type { ProbeRequest, ProbeStatus } from '../../../shared/api/probe.ts';
import type { Case } from '../../../shared/probe/cases.ts';
import type { Caller, Outcome, Sent } from './caller.ts';
import type { Investigator } from './investigator.ts';
import { isPlainest, type Subject } from './subject.ts';

/** How long after its reply a call is given to bring the server down. */
const AFTERMATH_MS = 600;
const MAX_PASSES = 3;
/** The rest of the calls is kept for confirming and shrinking. */
const SHARE_FOR_CASES = 0.9;

export class Turns {
  /** Answered calls whose aftermath is not over. */
  private fresh: Sent[] = [];
  /** Calls whose aftermath was cut short by another's fault. They are sent again at the end. */
  private cutShort: Sent[] = [];

  constructor(
    private readonly subjects: Subject[],
    private readonly caller: Caller,
    private readonly investigator: Investigator,
    private readonly status: ProbeStatus,
    private readonly request: ProbeRequest,
    private readonly spent: () => number,
  ) {}

  async run(): Promise<ProbeStatus['state']> {
    await this.takeTurns();
    await this.settle();
    for (let pass = 0; pass < MAX_PASSES && this.cutShort.length > 0; pass++) {
      for (const sent of this.cutShort.splice(0)) {
        if (!this.hasCalls || !sent.subject.isWorthRepeating(sent)) continue;
        const outcome = await this.send(sent.subject, sent);
        if (outcome.kind === 'crash' || outcome.kind === 'silence') await this.investigator.examine(outcome);
        await this.takeTurns();
      }
      await this.settle();
    }
    return this.subjects.every(({ isDone }) => isDone) ? 'done' : 'out of calls';
  }

  private get hasCalls(): boolean {
    return this.status.calls < this.request.calls * SHARE_FOR_CASES;
  }

  private async takeTurns(): Promise<void> {
    const { suspects } = this.investigator;
    for (;;) {
      const ready = this.subjects.filter(
        (subject) => this.hasCalls && !subject.isDone && !suspects.some(({ sent }) => sent.subject === subject),
      );
      // A tool that may hang waits for the others, but not until there is nothing left for it.
      if (suspects.length > 0 && (ready.length === 0 || this.spent() > 0.5)) {
        await this.settle();
        await this.investigator.examineSuspect(suspects.shift()!);
      } else if (ready.length === 0) return;
      for (const subject of ready) if (this.hasCalls) await this.turnOf(subject);
    }
  }

  private async turnOf(subject: Subject): Promise<void> {
    const next = await subject.next();
    if (!next) return;
    const outcome = await this.send(subject, next);
    await this.investigator.examine(outcome);
    // A case that only met the crash of another has not had its turn.
    if (outcome.kind === 'crash' && !(isPlainest(next) && subject.failsPlainly) && subject.isWorthRepeating(next))
      await this.investigator.examine(await this.send(subject, next));
  }

  private async send(subject: Subject, next: Case): Promise<Outcome> {
    this.status.activity = `Calling ${subject.name}`;
    const outcome = await this.caller.send(subject, next, subject.patience(this.request.timeout * 1000));
    if (outcome.kind === 'reply') this.fresh.push(outcome.sent);
    while (this.fresh[0] && outcome.sent.at - this.fresh[0].at > AFTERMATH_MS) this.fresh.shift();
    if (this.caller.needsRestart) this.cutShort.push(...this.fresh.splice(0));
    return outcome;
  }

  private async settle(): Promise<void> {
    const fresh = this.fresh.splice(0);
    const late = fresh.length > 0 ? await this.caller.settle(AFTERMATH_MS) : undefined;
    if (!late) return;
    this.cutShort.push(...fresh);
    await (late.kind === 'crash' ? this.investigator.examineCrash(late) : this.investigator.examineWedge(late));
  }
}
