/** Fetches every page of a list. What arrived before a failure is kept. */
import { formatCount } from '../../../shared/format.ts';
import { MAX_LIST_PAGES } from '../../../shared/limits.ts';
import { isOptionalList, LIST_NAMES, type ListName, LISTS } from '../../../shared/protocol/catalog.ts';
import { describeError } from '../../../shared/protocol/message.ts';
import { Failure } from '../failure.ts';
import type { Connection } from './connection.ts';
import type { Agreement } from './handshake.ts';
import type { Reply, RequestOptions } from './peer.ts';

const MAX_SAME_PAGES = 3;

export interface Listing {
  pages: Reply[];
  /** Why the list may be incomplete. */
  failure?: Failure;
}

export interface ListOptions extends Pick<RequestOptions, 'onSent'> {
  /** Stops after this many. */
  pages?: number;
}

export function declaredLists({ capabilities }: Agreement): ListName[] {
  return LIST_NAMES.filter((list) => capabilities[LISTS[list].capability]);
}

export async function fetchList(connection: Connection, list: ListName, options: ListOptions = {}): Promise<Listing> {
  const listing = await fetchPages(connection, list, options);
  if (list === 'tools') connection.tools.set(listing.pages);
  return listing;
}

async function fetchPages(
  connection: Connection,
  list: ListName,
  { onSent, pages: most }: ListOptions,
): Promise<Listing> {
  const { method } = LISTS[list];
  const pages: Reply[] = [];
  const cursors = new Set<string>();
  let lastItems = '';
  let repeats = 0;
  const refuse = (reason: string): Listing => {
    const failure = new Failure('list', `${method} ${reason}.`);
    connection.report(failure);
    return { pages, failure };
  };
  for (let cursor: string | undefined; ;) {
    let reply: Reply;
    try {
      reply = await connection.request(method, cursor && `{"cursor":${cursor}}`, { onSent });
    } catch (error) {
      if (error instanceof Failure) return { pages, failure: error };
      throw error;
    }
    if (reply.failed)
      return isOptionalList(method, reply.body) ? { pages } : refuse(`failed: ${describeError(reply.body)}`);
    pages.push(reply);
    // An empty string is a cursor like any other.
    const next = reply.body.nextCursor;
    if (next === undefined || next === null || pages.length === most) return { pages };
    cursor = typeof next === 'string' ? JSON.stringify(next) : reply.value().get('nextCursor')!.raw;
    if (cursors.has(cursor)) return refuse(`gave the cursor ${cursor} twice, so it would never end`);
    const items = reply.value().get(list)?.raw ?? '';
    repeats = items === lastItems && items.includes('{') ? repeats + 1 : 1;
    lastItems = items;
    if (repeats >= MAX_SAME_PAGES)
      return refuse(`gave the same page ${repeats} times, each with a new cursor, so it seems to ignore the cursor`);
    if (cursors.add(cursor).size >= MAX_LIST_PAGES)
      return refuse(`has more than ${formatCount(MAX_LIST_PAGES)} pages, which is Tapline's limit`);
  }
}
