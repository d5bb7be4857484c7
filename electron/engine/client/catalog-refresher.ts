/** Lists a server's catalog, and lists again when the server says that it changed. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type ListName, LISTS } from '../../../shared/protocol/catalog.ts';
import type { Connection } from './connection.ts';
import { fetchList } from './lists.ts';

/** A server may announce a change for every tool that it adds. */
const PAUSE_MS = 250;

export class CatalogRefresher {
  private readonly stale: Set<ListName>;
  private isListing = false;
  private onListed: () => void = () => {};
  readonly listed = new Promise<void>((resolve) => (this.onListed = resolve));

  constructor(
    private readonly connection: Connection,
    private readonly lists: ListName[],
  ) {
    this.stale = new Set(lists);
    void this.refresh();
  }

  notice(method: string | undefined): void {
    if (!method?.endsWith('/list_changed')) return;
    for (const list of this.lists)
      if (method === `notifications/${LISTS[list].capability}/list_changed`) this.stale.add(list);
    void this.refresh();
  }

  private async refresh(): Promise<void> {
    if (this.isListing) return;
    this.isListing = true;
    while (this.stale.size > 0) {
      const lists = [...this.stale];
      this.stale.clear();
      await Promise.all(lists.map((list) => fetchList(this.connection, list)));
      this.onListed();
      await sleep(PAUSE_MS);
    }
    this.onListed();
    this.isListing = false;
  }
}
