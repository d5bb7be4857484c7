/** A server's drafts, its history and its saved calls. */
import type { Difference } from '../compare/json-diff.ts';
import type { SavedCall } from '../servers/saved-calls.ts';

export interface RunPlace {
  capture: string;
  t: number;
}

/** One call of a tool. Its arguments and its result are in its capture. */
export interface Run extends RunPlace {
  at: number;
  ms: number;
  status: 'ok' | 'error' | 'tool error' | 'cancelled' | 'no reply';
  /** The same for every run with the same arguments. */
  key: string;
  preview: string;
}

export interface SavedCallEntry extends SavedCall {
  key: string;
  isReadOnly: boolean;
  isRunning: boolean;
  /** The user lets it be run again automatically, though it is not read-only. */
  isAllowed: boolean;
  /** Its last two, newest first. */
  runs: Run[];
}

export interface SavedCalls {
  file: string;
  calls: SavedCallEntry[];
  problems: string[];
}

export interface CallCommands {
  loadDrafts(id: string): Record<string, string>;
  saveDraft(id: string, name: string, draft: string): void;
  /** JSON text with placeholders where the server's secrets were. */
  mask(id: string, json: string): string;
  /** Newest first. */
  history(id: string, tool: string): Run[];
  compareRuns(before: RunPlace, after: RunPlace): Difference[];
  savedCalls(id: string): SavedCalls;
  saveCall(id: string, call: SavedCall, file: string): void;
  removeCall(id: string, name: string): void;
  allowCall(id: string, key: string, isAllowed: boolean): void;
  runSavedCalls(id: string): void;
}
