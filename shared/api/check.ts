/** What the rules found in a capture. */
import type { Counts, Group, Outcome, Silence } from '../rules/findings.ts';
import type { Level } from '../rules/rule.ts';
import type { ApiFormat } from '../targets/export.ts';
import type { TargetId } from '../targets/ids.ts';

export interface CheckSummary {
  /** False while records are still being checked. */
  isDone: boolean;
  /** The share of the records that had been checked when the user cancelled. */
  stoppedAt?: number;
  /** Without the findings that hold for some targets only. */
  counts: Counts;
  /** Each with its first findings. */
  groups: (Group & { total: number })[];
  tools: { name: string; tokens: number; worst?: Level; outcomes?: Outcome[] }[];
}

export interface ToolCheck {
  groups: Group[];
  original?: string;
  asSeen?: string;
}

export interface CheckCommands {
  check(path: string, against: string | null): CheckSummary;
  /** With a target, why it alters or rejects the tool. With none, the findings that hold everywhere. */
  checkTool(path: string, tool: string, target: TargetId | null): ToolCheck;
  /** Checks the remaining records as work that can be followed and cancelled. */
  finishCheck(path: string): void;
  exportTools(path: string, format: ApiFormat): string;
  setSilenced(id: string, silenced: Silence[]): void;
}
