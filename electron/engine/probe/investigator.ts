/** Turns what went wrong into a finding: repeats it, finds the call to blame, and shrinks that. */
import type { ProbeFinding, ProbeStatus } from '../../../shared/api/probe.ts';
import type { Symptom } from '../../../shared/probe/judge.ts';
import { shrink } from '../../../shared/probe/shrink.ts';
import { PROBE } from '../../../shared/rules/probe/rules.ts';
import { blame } from './blame.ts';
import { crashSymptom, frameOf, isSameCrash, silenceSymptom, wedgeSymptom } from './breakdowns.ts';
import type { Caller, Crash, Outcome, ProbeHost, Sent, Silence } from './caller.ts';
import { Findings } from './findings.ts';

/** The most calls that shrink one finding. Each failing one costs a restart after a crash, and a wait after a hang. */
const STEPS = { reply: 60, crash: 30, hang: 6 };

export interface Suspect {
  silence: Silence;
  sent: Sent;
  finding: ProbeFinding;
}

export class Investigator {
  readonly findings: Findings;
  /** Calls that got no reply. Looking into one takes long, so the caller chooses when. */
  readonly suspects: Suspect[] = [];

  constructor(
    private readonly caller: Caller,
    private readonly host: ProbeHost,
    private readonly status: ProbeStatus,
    private readonly timeoutMs: number,
  ) {
    this.findings = new Findings(status.findings, host.masker);
  }

  async examine(outcome: Outcome): Promise<void> {
    if (outcome.kind === 'crash') return this.examineCrash(outcome);
    if (outcome.kind === 'silence') return this.suspect(outcome, outcome.sent);
    const { sent } = outcome;
    const crashes: Crash[] = [];
    for (const symptom of await this.symptomsOf(outcome)) {
      if (this.findings.repeats(symptom, sent)) continue;
      const finding = this.findings.add(symptom, sent);
      await this.minimise(finding, sent, STEPS.reply, async (args) => {
        const again = await this.resend(sent, args);
        // It may be the late doing of an earlier call.
        if (again.kind === 'crash') crashes.push(again);
        const same = (await this.symptomsOf(again)).find(
          ({ rule, key }) => rule === symptom.rule && key === symptom.key,
        );
        return same && [same, again.sent];
      });
      this.file(finding, symptom, sent);
    }
    if (crashes[0]) await this.examineCrash(crashes[0]);
  }

  async examineCrash(crash: Crash): Promise<void> {
    const last = crash.recent[0]!;
    const first = crashSymptom(crash, last, 'untested');
    if (frameOf(crash) && this.findings.repeats(first, last)) return last.subject.brokeDownOn(last);
    const finding = this.findings.add(first, last);
    this.status.activity = 'Repeating a crash';
    let again = crash;
    const blamed = await blame(crash.recent, crash.at, async (calls, settleMs) => {
      const ending = await this.trial(calls, settleMs);
      if (ending?.kind === 'crash') again = ending;
      return ending?.kind === 'crash';
    });
    const sent = blamed ? again.recent[0]! : last;
    const symptom = crashSymptom(again, sent, blamed ? 'repeated' : 'not alone');
    this.findings.revise(finding, symptom, sent);
    const isExplained = sent.subject.avoids(sent);
    sent.subject.brokeDownOn(sent);
    if (this.findings.repeats(symptom, sent) || isExplained) return this.findings.remove(finding);
    if (blamed)
      await this.minimise(finding, sent, STEPS.crash, async (args) => {
        const ending = await this.trial([{ ...sent, args }], again.isAfterReply ? blamed.settleMs : 0);
        return ending?.kind === 'crash' && isSameCrash(ending, again)
          ? [crashSymptom(ending, sent, 'repeated'), ending.recent[0]!]
          : undefined;
      });
    this.file(finding, symptom, sent);
  }

  /** Shrinks with short waits, and spends the full timeout once, on the result. */
  async examineSuspect({ silence, sent, finding }: Suspect): Promise<void> {
    const { subject } = sent;
    const smallest = await this.minimise(finding, sent, STEPS.hang, async (args) => {
      const again = subject.waitIn(args) ? undefined : await this.resend(sent, args);
      return again?.kind === 'silence' ? [silenceSymptom(again, sent, 'untested'), again.sent] : undefined;
    });
    this.status.activity = `Waiting for ${subject.name} to answer`;
    let outcome = await this.resend(sent, smallest, this.timeoutMs);
    if (outcome.kind === 'reply' && smallest !== sent.args)
      outcome = await this.resend(sent, sent.args, this.timeoutMs);
    if (outcome.kind === 'silence') {
      const symptom = silenceSymptom(outcome, sent, 'repeated');
      this.findings.revise(finding, symptom, outcome.sent);
      subject.brokeDownOn(sent);
      return this.file(finding, symptom, sent);
    }
    this.findings.remove(finding);
    await this.examine(outcome);
    if (silence.isWedged && outcome.kind === 'reply' && outcome.ms < silence.ms)
      await this.examineWedge({ ...silence, recent: silence.recent.slice(1) });
  }

  /** The call that went unanswered is innocent: the server was stuck before it came. */
  async examineWedge({ recent }: Silence): Promise<void> {
    this.status.activity = 'Looking for the call that blocked the server';
    let latest: Sent | undefined;
    const blocks = async (calls: Sent[], settleMs: number): Promise<boolean> => {
      const ending = await this.trial(calls, settleMs);
      const isStuck = ending?.kind === 'silence' && ending.isWedged;
      if (isStuck) latest = ending.recent[0];
      return isStuck;
    };
    const blamed = await blame(recent, recent[0]?.at ?? 0, blocks);
    const sent = latest;
    if (!blamed || !sent || sent.subject.avoids(sent)) return;
    const symptom = wedgeSymptom(sent);
    const finding = this.findings.add(symptom, sent);
    sent.subject.brokeDownOn(sent);
    await this.minimise(finding, sent, STEPS.hang, async (args) =>
      (await blocks([{ ...sent, args }], blamed.settleMs)) ? [symptom, latest!] : undefined,
    );
    this.file(finding, symptom, sent);
  }

  private suspect(silence: Silence, sent: Sent): void {
    const { subject } = sent;
    const symptom = silenceSymptom(silence, sent, 'untested');
    const isKnown = [symptom, silenceSymptom(silence, sent, 'repeated')].some((one) =>
      this.findings.repeats(one, sent),
    );
    if (isKnown) return subject.brokeDownOn(sent);
    const finding = this.findings.add(symptom, sent);
    if (symptom.rule !== 'asked-to-wait') return void this.suspects.push({ silence, sent, finding });
    subject.doesWait = true;
    this.file(finding, symptom, sent);
  }

  private async symptomsOf(outcome: Outcome): Promise<Symptom[]> {
    if (outcome.kind === 'broken') {
      const { message, status, evidence } = outcome.failure;
      return [
        {
          rule: 'broken-reply',
          key: String(status ?? message.replace(/\d+/g, '')),
          message,
          evidence: evidence[0]?.[1],
        },
      ];
    }
    if (outcome.kind !== 'reply') return [];
    const {
      reply,
      ms,
      sent: { subject, args },
    } = outcome;
    const { inputSchema, outputSchema } = subject;
    subject.answeredIn(ms);
    if (!reply.failed && reply.body.isError !== true) subject.tally.succeeded++;
    const exchange = { inputSchema, outputSchema, args, reply: reply.value().raw, failed: reply.failed };
    const { symptoms, unchecked } = await this.host.background.worker.judgeProbe(exchange);
    if (unchecked) subject.skip(`validation of some calls, as ${unchecked}`);
    return symptoms;
  }

  private resend({ subject, changes }: Sent, args: string, patienceMs?: number): Promise<Outcome> {
    return this.caller.send(subject, { args, changes }, patienceMs ?? subject.patience(this.timeoutMs));
  }

  private async trial(calls: Sent[], settleMs: number): Promise<Crash | Silence | undefined> {
    for (const sent of calls) {
      const outcome = await this.resend(sent, sent.args);
      if (outcome.kind === 'crash' || outcome.kind === 'silence') return outcome;
    }
    return this.caller.settle(settleMs);
  }

  /** Smaller arguments may not break the schema in a new way, or the finding would slip to another fault. */
  private async minimise(
    finding: ProbeFinding,
    { subject, args }: Sent,
    most: number,
    attempt: (args: string) => Promise<[Symptom, Sent] | undefined>,
  ): Promise<string> {
    this.status.activity = `Shrinking the arguments of ${subject.name}`;
    const breaches = async (json: string): Promise<string[]> =>
      (await this.host.background.worker.validate(subject.inputSchema, json)).violations.map(
        ({ pointer, keyword, message }) => `${pointer} ${keyword === 'required' ? message : keyword}`,
      );
    const allowed = await breaches(args);
    const last = this.status.calls + most;
    return shrink(args, async (smaller) => {
      if (this.status.calls >= last || (await breaches(smaller)).some((one) => !allowed.includes(one))) return false;
      const found = await attempt(smaller);
      if (found) this.findings.revise(finding, ...found);
      return found !== undefined;
    });
  }

  private file(finding: ProbeFinding, symptom: Symptom, sent: Sent): void {
    const { rule, tool, message } = finding;
    if (this.findings.settle(finding, symptom, sent))
      this.caller.connection.event('probe', `${PROBE[rule].title}: ${tool}. ${message}`, {
        rule: PROBE[rule].id,
        tool,
      });
  }
}
