/** Follows each list from page to page. */
import { plural } from '../../format.ts';
import { asArray } from '../../json/value.ts';
import { listOfMethod } from '../../protocol/catalog.ts';
import { fingerprint, RecentMap } from '../../recent-map.ts';
import type { Observer } from '../rule.ts';
import { WIRE } from './rules.ts';
import { answerOf, quote } from './watch.ts';

const pointer = '/result/nextCursor';

export const watchPaging: Observer = ({ report }) => {
  /** The page at which each cursor was given, by list. Only a step back is a loop; reading a page twice is not. */
  const pagesOfList = new Map<string, RecentMap<string, number>>();
  return (seen) => {
    const answer = answerOf(seen);
    const list = answer && listOfMethod(answer.method);
    if (!answer || !list) return;
    const { method, params, result } = answer;
    const { nextCursor } = result;
    if (nextCursor === undefined) return;
    if (typeof nextCursor !== 'string')
      return report(WIRE['cursor-type'], { message: `nextCursor of ${method} is ${quote(nextCursor)}.`, pointer });
    const cursor = typeof params.cursor === 'string' ? fingerprint(params.cursor) : undefined;
    if (cursor === undefined || !pagesOfList.has(list)) pagesOfList.set(list, new RecentMap(10_000));
    const pages = pagesOfList.get(list)!;
    const page = cursor === undefined ? 0 : pages.get(cursor);
    const next = fingerprint(nextCursor);
    if (next === cursor || (page !== undefined && (pages.get(next) ?? Infinity) <= page))
      report(WIRE['repeated-cursor'], {
        message: `${method} gave the cursor ${quote(nextCursor)} again, so a host may list for ever.`,
        pointer,
      });
    else if (page !== undefined) pages.set(next, page + 1);
    if (list === 'tools' && cursor === undefined)
      report(WIRE['paged-tools'], {
        message: `A host that reads only the first page sees ${plural(asArray(result.tools).length, 'tool')}.`,
        pointer,
      });
  };
};
