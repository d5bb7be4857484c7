/** Asks a model, waits out the refusals that may pass, and keeps the key out of all that comes back. */
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  isCutOff,
  type ModelReply,
  type ModelRequest,
  type Part,
  partsOf,
} from '../../../shared/agent/conversation.ts';
import type { Wait } from '../../../shared/api/agent.ts';
import { clip, formatCount, formatDuration } from '../../../shared/format.ts';
import { Masker } from '../../../shared/secrets/masker.ts';
import { isSliceOver, pause } from '../work/slices.ts';
import type { Endpoint } from './model-store.ts';
import { type Refusal, refusalOf } from './refusals.ts';
import type { Adapter } from './sdk.ts';

const RETRIES = { most: 4, firstMs: 1000, longestMs: 120_000 };
const REPLY = { length: 1_000_000, parts: 200 };
const LIST = { most: 2000, timeoutMs: 20_000 };

export interface Watcher {
  signal: AbortSignal;
  /** How to name each tool of the request to the user. */
  toolLabels: string[];
  grew?(reply: ModelReply): void;
  waits(wait: Wait): void;
}

function lengthOf(part: Part): number {
  if ('text' in part) return part.text.length;
  return 'json' in part ? part.json.length : 0;
}

function checkSize({ parts }: ModelReply): void {
  const length = parts.reduce((sum, part) => sum + lengthOf(part), 0);
  if (length > REPLY.length || parts.length > REPLY.parts)
    throw new Error(
      `The reply passed Tapline's limit of ${formatCount(REPLY.length)} characters or ${REPLY.parts} blocks.`,
    );
}

/** Gives each call an id of its own, and reads no arguments as none, unless that is where the reply was cut. */
function completeCalls({ parts, stopReason }: ModelReply, { messages }: ModelRequest): void {
  const ids = new Set(messages.flatMap((message) => partsOf(message.parts, 'use').map(({ id }) => id)));
  for (const use of partsOf(parts, 'use')) {
    if (!use.id || ids.has(use.id)) use.id = `call_${randomBytes(8).toString('hex')}`;
    ids.add(use.id);
    if (!use.json.trim() && !(isCutOff(stopReason) && use === parts.at(-1))) use.json = '{}';
  }
}

export class Model {
  readonly masker: Masker;
  private readonly url: URL;
  private loaded: Adapter | undefined;

  constructor(private readonly endpoint: Endpoint) {
    this.masker = new Masker(endpoint.key ? { 'model-key': endpoint.key } : {});
    this.url = new URL(endpoint.baseUrl);
  }

  async list(): Promise<string[]> {
    const signal = AbortSignal.timeout(LIST.timeoutMs);
    const names: string[] = [];
    try {
      for await (const { id } of (await this.adapter()).models(signal))
        if (names.push(this.masker.text(String(id))) >= LIST.most) break;
    } catch (error) {
      const late = { text: `${this.url.host} did not list its models in ${formatDuration(LIST.timeoutMs)}.` };
      throw this.errorOf(signal.aborted ? late : refusalOf(error, this.url));
    }
    return [...new Set(names)];
  }

  async ask(name: string, request: ModelRequest, watcher: Watcher): Promise<ModelReply> {
    const { signal } = watcher;
    for (let tries = 1; ; tries++) {
      try {
        return await this.askOnce(name, request, watcher);
      } catch (error) {
        signal.throwIfAborted();
        const refusal = refusalOf(error, this.url, watcher.toolLabels);
        const { mayPass, waitMs = RETRIES.firstMs * 2 ** (tries - 1) } = refusal;
        if (!mayPass) throw this.errorOf(refusal);
        if (tries > RETRIES.most) throw this.errorOf({ ...refusal, advice: `Tapline gave up after ${tries} tries.` });
        if (waitMs > RETRIES.longestMs)
          throw this.errorOf({
            ...refusal,
            advice: `It asks for a wait of ${formatDuration(waitMs)}. Try again then.`,
          });
        watcher.grew?.({ parts: [] });
        watcher.waits({ reason: this.errorOf(refusal).message, until: Date.now() + waitMs });
        await sleep(waitMs, undefined, { signal });
      }
    }
  }

  private async askOnce(name: string, request: ModelRequest, { signal, grew }: Watcher): Promise<ModelReply> {
    const reply: ModelReply = { parts: [] };
    for await (const _ of (await this.adapter()).stream(name, request, reply, signal)) {
      checkSize(reply);
      grew?.(reply);
      if (isSliceOver()) await pause();
    }
    // An aborted stream ends in silence.
    signal.throwIfAborted();
    if (!reply.stopReason)
      throw new Error(
        reply.parts.length > 0
          ? `The stream from ${this.url.host} ended before the model had finished.`
          : `${this.url.host} answered with no stream of this API's events. Check the API and the base URL.`,
      );
    completeCalls(reply, request);
    return this.masker.value(reply);
  }

  private errorOf({ text, advice }: Refusal): Error {
    return new Error([clip(this.masker.text(text), 1000), ...(advice ? [advice] : [])].join('\n'));
  }

  private async adapter(): Promise<Adapter> {
    const sdk = await (this.endpoint.api === 'anthropic' ? import('./anthropic.ts') : import('./chat.ts'));
    return (this.loaded ??= sdk.adapterFor(this.endpoint));
  }
}
