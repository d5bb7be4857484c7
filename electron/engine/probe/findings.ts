/** A probe's findings: one for each fault, however many cases run into it. */
import type { ProbeFinding } from '../../../shared/api/probe.ts';
import { clip } from '../../../shared/format.ts';
import type { Symptom } from '../../../shared/probe/judge.ts';
import { abridged } from '../../../shared/probe/report.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';
import type { Sent } from './caller.ts';

const MAX_EVIDENCE_LINES = 6;

export class Findings {
  private readonly byKey = new Map<string, ProbeFinding>();
  private lastId = 0;

  constructor(
    private readonly all: ProbeFinding[],
    private readonly masker: Masker,
  ) {}

  /** Counts the symptom if its fault is known, and says whether it was. */
  repeats(symptom: Symptom, sent: Sent): boolean {
    const known = this.byKey.get(keyOf(symptom, sent));
    if (known) known.count++;
    return known !== undefined;
  }

  /** It is listed at once, so that a probe that is stopped keeps what it has seen. */
  add(symptom: Symptom, sent: Sent): ProbeFinding {
    const finding = { id: ++this.lastId, count: 1, ...this.describe(symptom, sent) };
    this.all.push(finding);
    return finding;
  }

  revise(finding: ProbeFinding, symptom: Symptom, sent: Sent): void {
    Object.assign(finding, this.describe(symptom, sent));
  }

  remove(finding: ProbeFinding): void {
    this.all.splice(this.all.indexOf(finding), 1);
  }

  /** Files it under its fault. False if that was known, or if another case has shrunk to the same call. */
  settle(finding: ProbeFinding, symptom: Symptom, sent: Sent): boolean {
    const isTwin = (other: ProbeFinding): boolean =>
      other !== finding &&
      other.rule === finding.rule &&
      other.tool === finding.tool &&
      other.arguments === finding.arguments &&
      other.message === finding.message;
    const key = keyOf(symptom, sent);
    const known = this.byKey.get(key) ?? this.all.find(isTwin);
    this.byKey.set(key, known ?? finding);
    if (!known) return true;
    known.count++;
    this.remove(finding);
    return false;
  }

  /** Where anything is accepted, leniency is no news. */
  dropImplied(): void {
    const lax = new Set(this.all.filter(({ rule }) => rule === 'invalid-accepted').map(placeOf));
    for (const finding of this.all.filter((one) => one.rule === 'lenient-input' && lax.has(placeOf(one))))
      this.remove(finding);
  }

  private describe(
    { rule, message, pointer, evidence }: Symptom,
    { subject, args, t }: Sent,
  ): Omit<ProbeFinding, 'id' | 'count'> {
    const { masker } = this;
    return {
      rule,
      tool: masker.text(subject.name),
      message: clip(masker.text(message), 500),
      pointer: pointer ? masker.text(pointer) : undefined,
      arguments: masker.json(args),
      evidence: evidence
        ? abridged(masker.text(evidence).trim().split('\n', MAX_EVIDENCE_LINES).join('\n'))
        : undefined,
      t,
    };
  }
}

const keyOf = ({ rule, key }: Symptom, { subject }: Sent): string => JSON.stringify([subject.name, rule, key]);
const placeOf = ({ tool, pointer }: ProbeFinding): string => JSON.stringify([tool, pointer]);
