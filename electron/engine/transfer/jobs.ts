import type { OpenViews } from '../view/open-views.ts';

/** Done on the worker thread. */
export interface TransferJobs {}

export function transferJobs(_views: OpenViews): TransferJobs {
  return {};
}
