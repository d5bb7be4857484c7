/** Change notifications in either era: `resources/subscribe`, or one `subscriptions/listen` for everything. */
import { setTimeout as sleep } from 'node:timers/promises';
import { asString } from '../../../shared/json/value.ts';
import { offers } from '../../../shared/protocol/calls.ts';
import { isPassingStatus } from '../../../shared/protocol/http-status.ts';
import { describeError, type Message } from '../../../shared/protocol/message.ts';
import { asFailure, Failure } from '../failure.ts';
import { Backoff } from '../http/backoff.ts';
import { Call } from './call.ts';
import type { Connection } from './connection.ts';
import type { Reply } from './peer.ts';

const REREAD_PAUSE_MS = 250;
/** A stream that stayed open this long was working. */
const HEALTHY_MS = 2000;

function causeOf(end: Reply | Failure): string {
  if (end instanceof Failure) return end.message;
  return end.failed ? `${describeError(end.body)}.` : 'The server ended it.';
}

export class Subscriptions {
  private listening: AbortController | undefined;
  private isDown = false;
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
    if (method === 'notifications/subscriptions/acknowledged' && this.isDown) {
      this.isDown = false;
      this.connection.warn('subscriptions/listen is open again. Notifications may have been missed meanwhile.');
      for (const subscribed of this.uris) void this.read(subscribed);
    }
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
    this.listening = new AbortController();
    const signal = AbortSignal.any([this.listening.signal, connection.closed]);
    const lists = ['tools', 'resources', 'prompts'].filter((list) =>
      offers(connection.agreement.capabilities, list, 'listChanged'),
    );
    if (lists.length + this.uris.size === 0) return;
    const wanted = {
      ...Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])),
      resourceSubscriptions: this.uris.size > 0 ? [...this.uris] : undefined,
    };
    const params = JSON.stringify({ notifications: wanted });
    const backoff = new Backoff();
    connection.onReply = (): void => backoff.wake();
    while (!signal.aborted) {
      const began = performance.now();
      const end = await connection.request('subscriptions/listen', params, { signal }).catch(asFailure);
      if (signal.aborted) return;
      const wasHealthy = performance.now() - began > HEALTHY_MS;
      // A refusal is final, and so is a farewell that comes at once. A later one is how a server restarts.
      if (!(end instanceof Failure) && (end.failed ? !isPassingStatus(end.status) : !wasHealthy)) return;
      // Trying again by the clock would bring back a sign-in that the user has just turned down.
      const needsUser = end instanceof Failure && end.stage === 'auth';
      if (!this.isDown)
        connection.warn(
          `subscriptions/listen is down, so notifications do not arrive. ${causeOf(end)} Tapline ${needsUser ? 'tries again after the next request' : 'keeps trying'}.`,
        );
      if (wasHealthy && !this.isDown) backoff.reset();
      this.isDown = true;
      await backoff.pause(signal, undefined, needsUser).catch(() => {});
    }
  }
}
