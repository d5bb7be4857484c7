import type { OpenViews } from '../view/open-views.ts';

export interface ProbeJobs {}

export function probeJobs(_views: OpenViews): ProbeJobs {
  return {};
}
