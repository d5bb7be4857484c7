import type { LoadPlan } from '../load/plan.ts';
import type { LoadReport } from '../load/report.ts';

export interface LoadRequest {
  name: string;
  /** Of the saved call as it was shown, so that an edit of the file cannot swap it. */
  key: string;
  plan: Partial<LoadPlan>;
  allowWrites: boolean;
}

export interface LoadRunEntry extends LoadReport {
  /** Counts a server's runs from 1. */
  number: number;
  startedAt: number;
}

export interface LoadCommands {
  startLoad(id: string, request: LoadRequest): void;
  stopLoad(id: string): void;
  /** The last few, newest first. */
  loadRuns(id: string): LoadRunEntry[];
}
