import type { Revision } from '../protocol/revisions.ts';
import type { StepName, StepResult } from '../replay/changes.ts';
import type { Totals } from '../replay/report.ts';

export const PACES = ['full', 'recorded', 'step'] as const;
export type Pace = (typeof PACES)[number];

export interface ReplayRequest {
  server: string;
  /** With `auto`, the recording's revision if the server has it. */
  protocol: 'auto' | Revision;
  pace: Pace;
  filter: string;
  /** The rows of steps that match the filter, and are left out all the same. */
  without: number[];
  /** The tools that may be called though they are not read-only. */
  allowed: string[];
}

export interface StepQuery {
  filter: string;
  onlyChanged: boolean;
  ignored: string[];
}

export interface StepRow extends StepName, Partial<Omit<StepResult, 'changes'>> {
  /** Absent when only the other capture has it. */
  row?: number;
  /** Its arguments, in brief. */
  hint: string;
  isHandshake: boolean;
  mayWrite: boolean;
  differences: number;
}

export interface StepPage {
  total: number;
  start: number;
  steps: StepRow[];
  totals: Totals;
  /** The tools and methods among the matching steps that the recording does not show to be read-only. */
  writers: string[];
}

export interface ReplayStatus {
  /** `waiting` is for the user to ask for the next step. */
  state: 'running' | 'waiting' | 'done' | 'stopped';
  /** The capture of the new run, or the one that is compared. */
  capture: string;
  isDiff: boolean;
  done: number;
  total: number;
  problem?: string;
}

export interface Side {
  row: number;
  /** Indented JSON, cut short if it is long. Absent when there was no reply. */
  json?: string;
}

export interface StepDetail extends StepName {
  result?: StepResult;
  /** How many changes are left out of it. */
  moreChanges: number;
  before?: Side;
  after?: Side;
}

/** Each takes the path of the recording. */
export interface ReplayCommands {
  replayStatus(path: string): ReplayStatus | null;
  replaySteps(path: string, query: StepQuery, start: number, count: number): StepPage;
  replayStep(path: string, index: number, ignored: string[]): StepDetail | null;
  startReplay(path: string, request: ReplayRequest): void;
  steerReplay(path: string, action: 'next' | 'continue' | 'stop' | 'clear'): void;
  diffCaptures(path: string, other: string): void;
  /** Returns the new baseline, and where the earlier one is. */
  acceptReplay(path: string): { path: string; kept: string };
  replayReport(path: string, ignored: string[]): string;
}
