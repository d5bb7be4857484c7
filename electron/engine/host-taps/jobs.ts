import type { OpenViews } from '../view/open-views.ts';

/** Done on the worker thread. */
export interface HostTapJobs {}

export function hostTapJobs(_views: OpenViews): HostTapJobs {
  return {};
}
