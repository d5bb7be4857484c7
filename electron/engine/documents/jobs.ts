import type { OpenViews } from '../view/open-views.ts';
import { asWork, cancelWork } from '../work/progress.ts';
import { appendName, appendNote } from './annotate.ts';
import { Searches } from './search.ts';
import { trim } from './trim.ts';

/** Done on the worker thread. */
export interface DocumentJobs {
  appendName: typeof appendName;
  appendNote(path: string, row: number, text: string): void;
  trim: typeof trim;
  search: Searches['advance'];
  endSearch: Searches['end'];
  cancelWork: typeof cancelWork;
}

export function documentJobs(views: OpenViews): DocumentJobs {
  const searches = new Searches();
  return {
    appendName,
    appendNote: (...args) => appendNote(views, ...args),
    trim: (source, ...args) => asWork('trim', source, () => trim(source, ...args)),
    search: (...args) => searches.advance(...args),
    endSearch: (id) => searches.end(id),
    cancelWork,
  };
}
