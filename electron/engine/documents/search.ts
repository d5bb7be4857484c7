/** Searches one capture at a time with a reader of its own, so that the open captures keep their place in memory. */
import type { SearchNews } from '../../../shared/api/documents.ts';
import { parseFilter } from '../../../shared/capture/filter.ts';
import { CaptureReader } from '../capture/reader.ts';
import { describeRow } from '../view/describe-row.ts';
import { RowFilter } from '../view/row-filter.ts';
import { inSlices } from '../work/slices.ts';

const NEWS_AFTER_MS = 120;
const SHOWN_ROWS = 10;
/** A page that was closed in the middle of a search never ends it. */
const ABANDONED_MS = 30_000;
/** Indexing's share of the time, roughly. */
const INDEXING = 0.8;

interface Search {
  reader: CaptureReader;
  filter: RowFilter;
  isIndexed: boolean;
  expiry: NodeJS.Timeout;
}

function newsOf({ reader, filter, isIndexed }: Search): SearchNews {
  // Until its reply is indexed, a request would match by the wrong status.
  if (!isIndexed)
    return { progress: (INDEXING * reader.offset) / reader.file.stat().size, isDone: false, total: 0, rows: [] };
  const total = filter.count;
  const rows = Array.from({ length: Math.min(total, SHOWN_ROWS) }, (_, at) => describeRow(reader, filter.at(at)));
  return { progress: INDEXING + (1 - INDEXING) * filter.progress, isDone: !filter.isSearching, total, rows };
}

export class Searches {
  private readonly running = new Map<string, Search>();

  async advance(id: string, path: string, query: string): Promise<SearchNews> {
    const search = this.running.get(id) ?? this.begin(id, path, query);
    const isWanted = (): boolean => this.running.get(id) === search;
    const deadline = performance.now() + NEWS_AFTER_MS;
    let news: SearchNews | undefined;
    search.expiry.refresh();
    try {
      await inSlices(() => {
        if (!isWanted() || performance.now() > deadline) return false;
        search.isIndexed ||= !search.reader.advance();
        return !search.isIndexed || search.filter.advance();
      });
      if (!isWanted()) throw new Error('The search was cancelled.');
      return (news = newsOf(search));
    } finally {
      if (!news || news.isDone) this.end(id);
    }
  }

  end(id: string): void {
    const search = this.running.get(id);
    clearTimeout(search?.expiry);
    search?.reader.file.close();
    this.running.delete(id);
  }

  private begin(id: string, path: string, query: string): Search {
    const terms = parseFilter(query);
    const reader = new CaptureReader(path);
    const expiry = setTimeout(() => this.end(id), ABANDONED_MS).unref();
    const search = { reader, filter: new RowFilter(reader, terms), isIndexed: false, expiry };
    this.running.set(id, search);
    return search;
  }
}
