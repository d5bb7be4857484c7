import type { GateRule, RuleSpec } from '../../../shared/api/breakpoints.ts';
import type { FrameFacts, FrameTest } from '../../../shared/breakpoints/frame-filter.ts';
import { compileRule } from '../../../shared/breakpoints/rule.ts';

export class RuleList {
  /** Read for every chunk of a tap, so it is kept and not worked out. */
  isArmed = false;
  private readonly rules = new Map<number, { rule: GateRule; test: FrameTest; owner?: object }>();
  private lastId = 0;

  get all(): GateRule[] {
    return Array.from(this.rules.values(), ({ rule }) => rule);
  }

  add(spec: RuleSpec, owner?: object): void {
    const test = compileRule(spec);
    const id = ++this.lastId;
    this.rules.set(id, { rule: { ...spec, id, isOn: true, fired: 0, left: spec.times }, test, owner });
    this.isArmed = true;
  }

  /** One that had run out starts its count again. */
  switch(id: number, isOn: boolean): void {
    const rule = this.rules.get(id)?.rule;
    if (rule) Object.assign(rule, { isOn, left: isOn && rule.left === 0 ? rule.times : rule.left });
    this.isArmed = this.all.some((one) => one.isOn);
  }

  remove(id: number): void {
    this.switch(id, false);
    this.rules.delete(id);
  }

  removeThoseOf(owner: object): void {
    for (const [id, entry] of this.rules) if (entry.owner === owner) this.remove(id);
  }

  /** The first rule that matches, with the match counted. `spent` is the fault that the frame's call has had. */
  fire(frame: FrameFacts, spent: GateRule | undefined): { rule: GateRule; owner?: object } | undefined {
    for (const entry of this.rules.values()) {
      const { rule, test } = entry;
      if (!rule.isOn || rule === spent || !test(frame)) continue;
      rule.fired++;
      if (rule.left !== undefined && --rule.left === 0) this.switch(rule.id, false);
      return entry;
    }
    return undefined;
  }
}
