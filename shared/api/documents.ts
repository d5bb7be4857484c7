import type { Row } from '../capture/view.ts';
import type { WorkKind } from './work.ts';

export const MAX_NAME_LENGTH = 200;
export const MAX_NOTE_LENGTH = 10_000;

/** The rows that a filter shows; with `range`, only those from one of the two rows to the other. */
export interface RowChoice {
  filter: string;
  range?: [number, number];
}

/** What has been found in one capture so far. */
export interface SearchNews {
  /** From 0 to 1. */
  progress: number;
  isDone: boolean;
  total: number;
  /** The first of them. */
  rows: Row[];
}

export interface DocumentCommands {
  renameCapture(path: string, name: string): void;
  /** Empty text removes the note. */
  setNote(path: string, row: number, text: string): void;
  /** Returns the new capture's path. */
  trimCapture(path: string, choice: RowChoice, name: string): string;
  /** Searches a capture for a moment. Asked again with the same id, it carries on. */
  searchCapture(id: string, path: string, filter: string): SearchNews;
  endSearch(id: string): void;
  /** The call that began it then fails with `CANCELLED`. */
  cancelWork(kind: WorkKind, path: string): void;
}
