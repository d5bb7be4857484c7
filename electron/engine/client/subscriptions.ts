/** Change notifications in either era: `resources/subscribe`, or one `subscriptions/listen` for everything. */
import { setTimeout as sleep } from 'node:timers/promises';
import { asString } from '../../../shared/json/value.ts';
import { offers } from '../../../shared/protocol/calls.ts';
import { describeError, type Message } from '../../../shared/protocol/message.ts';
import { Call } from './call.ts';
import type { Connection } from './connection.ts';

const REREAD_PAUSE_MS = 250;
const RELISTEN = { pauseMs: 2000, tries: 3 };

export class Subscriptions {
  private listening: AbortController | undefined;
  /** A URI is here while it is being read, with whether it has changed again since. */
  private readonly reading = new Map<string, boolean>();

  constructor(
    private readonly connection: Connection,
    private readonly uris: Set<string>,
  ) {
    if (connection.agreement.era === 'modern') void this.listen();
    else for (const uri of uris) this.tell('resources/subscribe', uri).catch(() => {});
  }

  async set(uri: string, isOn: boolean): Promise<void> {
    const isModern = this.connection.agreement.era === 'modern';
    if (!isModern) await this.tell(isOn ? 'resources/subscribe' : 'resources/unsubscribe', uri);
    if (isOn) this.uris.add(uri);
    else this.uris.delete(uri);
    if (isModern) void this.listen();
    // The first change needs something to be compared with.
    if (isOn) void this.read(uri);
  }

  notice({ method, body }: Message): void {
    const uri = method === 'notifications/resources/updated' ? asString(body.uri) : undefined;
    // An update may name a part of what was subscribed to.
    for (const subscribed of uri === undefined ? [] : this.uris)
      if (uri === subscribed || uri!.startsWith(`${subscribed.replace(/\/$/, '')}/`)) void this.read(subscribed);
  }

  private async tell(method: string, uri: string): Promise<void> {
    const reply = await this.connection.request(method, JSON.stringify({ uri }));
    if (reply.failed) throw new Error(`The server refused ${method}: ${describeError(reply.body)}.`);
  }

  private async read(uri: string): Promise<void> {
    if (this.reading.has(uri)) return void this.reading.set(uri, true);
    do {
      this.reading.set(uri, false);
      await new Call(this.connection, 'resources/read', JSON.stringify({ uri }), {}).run().catch(() => {});
      await sleep(REREAD_PAUSE_MS);
    } while (this.reading.get(uri));
    this.reading.delete(uri);
  }

  private async listen(): Promise<void> {
    const { connection } = this;
    this.listening?.abort();
    const { signal } = (this.listening = new AbortController());
    const lists = ['tools', 'resources', 'prompts'].filter((list) =>
      offers(connection.agreement.capabilities, list, 'listChanged'),
    );
    if (lists.length + this.uris.size === 0) return;
    const wanted = {
      ...Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])),
      resourceSubscriptions: this.uris.size > 0 ? [...this.uris] : undefined,
    };
    for (let tries = 0; tries < RELISTEN.tries && !signal.aborted && !connection.closed.aborted; tries++) {
      const began = performance.now();
      // A reply, whether a refusal or a farewell, is final. A dropped stream is not.
      if (
        await connection
          .request('subscriptions/listen', JSON.stringify({ notifications: wanted }), { signal })
          .catch(() => undefined)
      )
        return;
      if (performance.now() - began > RELISTEN.pauseMs) tries = 0;
      await sleep(RELISTEN.pauseMs, undefined, { ref: false });
    }
  }
}
