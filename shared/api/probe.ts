import type { ProbeRule } from '../rules/probe/rules.ts';

export const PROBE_DEFAULTS = { calls: 2000, seconds: 120, timeout: 10 } as const;
export const MAX_PROBE_CALLS = 1_000_000;
export const MAX_SEED = 2 ** 32 - 1;

export interface ProbeRequest {
  /** Without it, every tool that is marked read-only. */
  tools?: string[];
  /** Those of them that may be called though they are not marked read-only. */
  allowed: string[];
  /** Without it, one is picked. */
  seed?: number;
  /** The most calls, with those that confirm and shrink a finding. */
  calls: number;
  seconds: number;
  /** After how many seconds a call counts as a hang. */
  timeout: number;
}

export interface ProbeFinding {
  id: number;
  rule: ProbeRule;
  tool: string;
  message: string;
  /** Into the arguments. */
  pointer?: string;
  /** The smallest that were seen to fail, as JSON text. */
  arguments: string;
  /** What the server said. */
  evidence?: string;
  /** How many cases ran into it. */
  count: number;
  /** When the call with these arguments was sent, on the capture's clock. */
  t: number;
}

export interface ProbedTool {
  name: string;
  calls: number;
  /** Calls that ended without an error. */
  succeeded: number;
  /** Cases of the systematic part that were not reached. Undefined before the tool's first turn. */
  untried?: number;
}

export interface ProbeStatus {
  state: 'running' | 'done' | 'out of calls' | 'out of time' | 'stopped' | 'failed';
  seed: number;
  calls: number;
  /** From 0 to 1. */
  progress: number;
  restarts: number;
  ms: number;
  /** What it is doing now. */
  activity: string;
  tools: ProbedTool[];
  skipped: { tool: string; reason: string }[];
  findings: ProbeFinding[];
  /** Why it failed. */
  problem?: string;
}

export interface ProbeCommands {
  startProbe(server: string, request: ProbeRequest): void;
  stopProbe(server: string): void;
  /** Long arguments are abridged here. */
  probeStatus(server: string): (ProbeStatus & { capture?: string }) | null;
  probeArguments(server: string, finding: number): string;
}
