/** What the window does with a server once it is connected. */
import type { OutgoingRequest } from '../../../shared/api.ts';
import { asArray, asObject } from '../../../shared/json/value.ts';
import type { Message } from '../../../shared/protocol/message.ts';
import { Call } from '../client/call.ts';
import { CatalogRefresher } from '../client/catalog-refresher.ts';
import type { Connection } from '../client/connection.ts';
import { declaredLists } from '../client/lists.ts';
import type { Reply } from '../client/peer.ts';
import { Subscriptions } from '../client/subscriptions.ts';

export class LiveSession {
  readonly subscriptions: Subscriptions;
  private readonly catalog: CatalogRefresher;

  constructor(
    readonly connection: Connection,
    subscribed: Set<string>,
    /** By the id of each call's first request. They outlive a renewed session. */
    private readonly calls: Map<string, AbortController>,
  ) {
    this.catalog = new CatalogRefresher(connection, declaredLists(connection.agreement));
    this.subscriptions = new Subscriptions(connection, subscribed);
  }

  /** Settles when the catalog has first been listed. */
  get listed(): Promise<void> {
    return this.catalog.listed;
  }

  notice(message: Message): void {
    this.catalog.notice(message.method);
    this.subscriptions.notice(message);
  }

  /** Gives the time at which it was sent. `done` gets that too, with how it ended. */
  start({ method, params, task }: OutgoingRequest, done: (outcome: Reply | Error, t: number) => void): Promise<number> {
    const abort = new AbortController();
    let firstId = '';
    let sentAt = 0;
    return new Promise((resolve, reject) => {
      const onSent = (id: string, t: number): void => {
        this.calls.set((firstId = id), abort);
        resolve((sentAt = t));
      };
      const onProgress = params === undefined ? undefined : (): void => {};
      new Call(this.connection, method, params, { task, signal: abort.signal, onProgress, onSent })
        .run()
        .then(
          (reply) => done(reply, sentAt),
          (failure: Error) => (firstId ? done(failure, sentAt) : reject(failure)),
        )
        .finally(() => this.calls.delete(firstId));
    });
  }

  cancel(requestId: string): void {
    this.calls.get(requestId)?.abort();
  }

  async complete(params: string): Promise<string[]> {
    const { body } = await this.connection.request('completion/complete', params);
    return asArray(asObject(body.completion).values).slice(0, 100).map(String);
  }
}
