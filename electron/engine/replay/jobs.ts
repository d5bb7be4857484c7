import type { OpenViews } from '../view/open-views.ts';

/** Done on the worker thread. */
export interface ReplayJobs {}

export function replayJobs(_views: OpenViews): ReplayJobs {
  return {};
}
