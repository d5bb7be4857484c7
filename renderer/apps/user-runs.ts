/** An app shows a call that the user made. Its own calls to the same tool must not open it anew. */
import { create } from 'zustand';
import type { Run } from '../../shared/api/calls.ts';

export type RunStart = Pick<Run, 'capture' | 't'>;

/** The history has a run only when it has ended. */
const useStarts = create<Record<string, number>>(() => ({}));
const keyOf = (capture: string, tool: string): string => `${capture}\n${tool}`;

export const runStarted = (capture: string, tool: string, t: number): void =>
  useStarts.setState({ [keyOf(capture, tool)]: t });

export function useLatestRun(capture: string, tool: string, ended: RunStart | undefined): RunStart | undefined {
  const started = useStarts((starts) => starts[keyOf(capture, tool)]);
  const t = Math.max(started ?? -1, ended?.capture === capture ? ended.t : -1);
  return t < 0 ? undefined : { capture, t };
}
