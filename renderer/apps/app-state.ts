/** What the window shows around an app. */
import { createStore, type StoreApi } from 'zustand';
import type { Note } from '../../shared/capture/view.ts';

export type Subject = { tool: string; arguments: string } | { link: string };
export type Verdict = 'no' | 'once' | 'always';
export type Question = Subject & { key: number; answer(verdict: Verdict): void };

export interface AppState {
  phase: 'loading' | 'running' | 'closed';
  policy?: string[];
  notes: Note[];
  /** It has had time to initialize, and has not. */
  isSilent?: boolean;
  isFullscreen?: boolean;
  questions: Question[];
  /** The latest of each thing that a host would pass to its model, as JSON text. */
  message?: string;
  modelContext?: string;
}

export type AppStore = StoreApi<AppState>;

export const newAppStore = (): AppStore =>
  createStore<AppState>(() => ({ phase: 'loading', notes: [], questions: [] }));
