/** Where in a recording each value was sent or seen, which tells an id that a call minted from one that it was given. */
import { JsonSpan } from '../../../shared/json/span.ts';
import type { Use } from '../../../shared/replay/judge.ts';
import { leavesOf } from '../../../shared/replay/minted.ts';
import { isSerial, looksRandom, TOKEN } from '../../../shared/replay/tokens.ts';
import { paramsOf } from './prepare.ts';
import type { Script, Step } from './script.ts';

const LONGEST_VALUE = 2000;
const SCANNED_LENGTH = 65_536;

type Sending = Omit<Use, 'isLater'> & { first: number; last: number };

export class Provenance {
  private sendings: Map<string, Map<string, Sending>> | undefined;
  private readonly seen = new Set<string>();

  constructor(
    private readonly script: Script,
    private readonly steps: Step[],
  ) {}

  usesOf(value: string, index: number): Use[] {
    return [...((this.sendings ??= this.readRequests()).get(value)?.values() ?? [])].flatMap(
      ({ key, tool, first, last }) => [
        ...(first <= index ? [{ key, tool, isLater: false }] : []),
        ...(last > index ? [{ key, tool, isLater: true }] : []),
      ],
    );
  }

  wasSeen(value: string): boolean {
    return this.seen.has(value);
  }

  see(result: JsonSpan): void {
    for (const token of result.raw.slice(0, SCANNED_LENGTH).match(/\b(?=[\w-]*\d)(?=[\w-]*[a-z])\w[\w-]{3,80}/gi) ?? [])
      // The copy lets go of the frame that the token was cut from.
      if (!this.seen.has(token) && (isSerial(token) || looksRandom(token))) this.seen.add([...token].join(''));
  }

  private readRequests(): Map<string, Map<string, Sending>> {
    const sendings = new Map<string, Map<string, Sending>>();
    this.steps.forEach((step, index) => {
      const tool = this.script.nameOf(step).subject;
      for (const [leaf, key] of step.kind === 'call'
        ? leavesOf(JsonSpan.of(paramsOf(this.script, step) ?? '{}'))
        : []) {
        const text = leaf.raw.length < LONGEST_VALUE ? (leaf.string ?? leaf.raw) : '';
        for (const value of new Set([text, ...(text.match(TOKEN) ?? []).filter((token) => /\d/.test(token))])) {
          const places = sendings.get(value) ?? sendings.set(value, new Map()).get(value)!;
          places.set(`${tool} ${key}`, { key, tool, first: places.get(`${tool} ${key}`)?.first ?? index, last: index });
        }
      }
    });
    return sendings;
  }
}
