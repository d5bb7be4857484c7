import type { OpenViews } from '../view/open-views.ts';

/** Done on the worker thread. */
export interface DocumentJobs {}

export function documentJobs(_views: OpenViews): DocumentJobs {
  return {};
}
