/** What the window does with a server once it is connected. */
import type { OutgoingRequest } from '../../../shared/api.ts';
import { asArray, asObject } from '../../../shared/json/value.ts';
import type { Message } from '../../../shared/protocol/message.ts';
import { Call } from '../client/call.ts';
import { CatalogRefresher } from '../client/catalog-refresher.ts';
import type { Connection } from '../client/connection.ts';
import { declaredLists } from '../client/lists.ts';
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

  notice(message: Message): void {
    this.catalog.notice(message.method);
    this.subscriptions.notice(message);
  }

  /** Gives the time at which it was sent. `done` gets the text of how it ended. */
  start({ method, params, task }: OutgoingRequest, done: (text: () => string) => void): Promise<number> {
    const abort = new AbortController();
    let firstId = '';
    return new Promise((resolve, reject) => {
      const onSent = (id: string, t: number): void => {
        this.calls.set((firstId = id), abort);
        resolve(t);
      };
      const onProgress = params === undefined ? undefined : (): void => {};
      new Call(this.connection, method, params, { task, signal: abort.signal, onProgress, onSent })
        .run()
        .then(
          (reply) => done(() => reply.span().raw),
          (failure: Error) => (firstId ? done(() => failure.message) : reject(failure)),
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
