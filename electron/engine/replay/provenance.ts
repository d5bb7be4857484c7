/** Where in a recording each value was sent or seen, which tells an id that a call minted from one that it was given. */
import { JsonSpan } from '../../../shared/json/span.ts';
import type { Use } from '../../../shared/replay/freshness.ts';
import { idsIn, keyInUri, leavesOf, type Origin, refersTo } from '../../../shared/replay/minted.ts';
import { isSerial, looksRandom, TOKEN } from '../../../shared/replay/tokens.ts';
import { paramsOf } from './prepare.ts';
import type { Script, Step } from './script.ts';

const LONGEST_VALUE = 2000;
const SCANNED_LENGTH = 65_536;

type Sending = Omit<Use, 'isLater'> & { first: number; last: number };

export class Provenance {
  private readonly sendings = new Map<string, Map<string, Sending>>();
  private stepsRead = 0;
  private readonly seen = new Set<string>();

  constructor(
    private readonly script: Script,
    private readonly steps: Step[],
  ) {}

  usesOf(value: string, index: number): Use[] {
    while (this.readNext() < 1);
    return [...(this.sendings.get(value)?.values() ?? [])].flatMap(({ key, tool, first, last }) => [
      ...(first <= index ? [{ key, tool, isLater: false }] : []),
      ...(last > index ? [{ key, tool, isLater: true }] : []),
    ]);
  }

  wasSeen(value: string): boolean {
    return this.seen.has(value);
  }

  /** The ids that first turn up in a step's result, and that a later step sends back. */
  handlesIn(result: JsonSpan, index: number): [id: string, origin: Origin][] {
    const tool = this.script.nameOf(this.steps[index]!).subject;
    return [...idsIn(result, tool)].filter(([id, origin]) => {
      const uses = this.usesOf(id, index).filter(
        ({ key, tool: other }) => !/^\d+$/.test(id) || refersTo(key, other, origin),
      );
      return uses.length > 0 && uses.every(({ isLater }) => isLater) && !this.wasSeen(id);
    });
  }

  see(result: JsonSpan): void {
    for (const token of result.raw.slice(0, SCANNED_LENGTH).match(/\b(?=[\w-]*\d)(?=[\w-]*[a-z])\w[\w-]{3,80}/gi) ?? [])
      // The copy lets go of the frame that the token was cut from.
      if (!this.seen.has(token) && (isSerial(token) || looksRandom(token))) this.seen.add([...token].join(''));
  }

  /** Reads one more request, and gives the share that is read. What is left is read at the first question. */
  readNext(): number {
    const { steps } = this;
    if (this.stepsRead < steps.length) this.read(steps[this.stepsRead]!, this.stepsRead++);
    return this.stepsRead < steps.length ? this.stepsRead / steps.length : 1;
  }

  private read(step: Step, index: number): void {
    const { sendings } = this;
    const tool = this.script.nameOf(step).subject;
    for (const [leaf, key] of step.kind === 'call' ? leavesOf(JsonSpan.of(paramsOf(this.script, step) ?? '{}')) : []) {
      const text = leaf.raw.length < LONGEST_VALUE ? (leaf.string ?? leaf.raw) : '';
      const tokens = [...text.matchAll(TOKEN)].filter(([token]) => /\d/.test(token));
      for (const [value, name] of [
        [text, key],
        ...tokens.map(({ 0: token, index: at }) => [token, keyInUri(text, at) ?? key]),
      ] as [string, string][]) {
        const places = sendings.get(value) ?? sendings.set(value, new Map()).get(value)!;
        places.set(`${tool} ${name}`, {
          key: name,
          tool,
          first: places.get(`${tool} ${name}`)?.first ?? index,
          last: index,
        });
      }
    }
  }
}
