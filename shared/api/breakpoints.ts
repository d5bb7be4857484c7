import type { Sender } from '../breakpoints/frame-filter.ts';

export type Effect =
  | { kind: 'hold' | 'cut' | 'disconnect' }
  | { kind: 'delay'; ms: number }
  | { kind: 'error'; code: number; message: string }
  | { kind: 'tool-error'; message: string };

/** A breakpoint is a rule whose effect is to hold. */
export interface RuleSpec {
  filter: string;
  effect: Effect;
  /** It switches itself off after this many matches. */
  times?: number;
}

export interface GateRule extends RuleSpec {
  id: number;
  isOn: boolean;
  fired: number;
  /** What remains of `times`. */
  left?: number;
}

export interface HeldFrame {
  id: number;
  from: Sender;
  /** Such as "the reply to tools/call refund". */
  what: string;
  size: number;
  isRequest: boolean;
}

/** Masked. */
export interface HeldText {
  text: string;
  /** Too large to edit, so `text` is only its beginning. */
  isClipped: boolean;
  /** A reply to begin an answer from. */
  answer: string;
}

export interface GateState {
  rules: GateRule[];
  held: HeldFrame[];
}

export interface GateEntry extends GateState {
  /** A saved server's id, or the capture of a running tap. */
  key: string;
  name: string;
  isTap: boolean;
}

export type GateRequest =
  | { do: 'add'; rule: RuleSpec }
  | { do: 'switch'; id: number; isOn: boolean }
  | { do: 'remove' | 'read' | 'forward' | 'drop'; id: number }
  | { do: 'edit' | 'answer'; id: number; text: string }
  | { do: 'release' };

export interface BreakpointCommands {
  /** Those with a rule or a held frame. */
  gates(): GateEntry[];
  /** Only `read` gives anything. */
  controlGate(key: string, request: GateRequest): HeldText | undefined;
}
