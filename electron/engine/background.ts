/** The engine's handle on its worker thread. A worker that dies is replaced, and indexes again. */
import { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { Secrets } from '../../shared/secrets/masker.ts';
import { bundled } from './bundled.ts';
import type { PackedDigest, WireLine } from './capture/digest.ts';
import { collectIfWorthwhile } from './garbage.ts';
import type { WorkerEvents, WorkerMethods } from './worker.ts';

/** Chunks that hold nothing but this line move to the worker instead of being copied. Our own are still being sent. */
function movable({ chunks, from }: WireLine): ArrayBuffer[] {
  return chunks
    .filter(({ length, buffer }) => from === 'server' && length === buffer.byteLength)
    .map(({ buffer }) => buffer as ArrayBuffer);
}

/** Left to itself, V8 lets short-lived garbage take more room than the index of a million records. */
const YOUNG_HEAP_MB = 24;
const CLEAN_AFTER_MS = 3000;

export class Background {
  private current: BirpcReturn<WorkerMethods, WorkerEvents> | undefined;
  private cleaning: NodeJS.Timeout | undefined;

  constructor(private readonly events: WorkerEvents) {}

  get worker(): BirpcReturn<WorkerMethods, WorkerEvents> {
    return (this.current ??= this.start());
  }

  async digest(line: WireLine, secrets: Secrets): Promise<PackedDigest> {
    const packed = await this.worker.digest(line, secrets);
    clearTimeout(this.cleaning);
    this.cleaning = setTimeout(collectIfWorthwhile, CLEAN_AFTER_MS, 0).unref();
    return packed;
  }

  private start(): BirpcReturn<WorkerMethods, WorkerEvents> {
    const thread = new Worker(bundled('worker.cjs'), { resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB } });
    const rpc = createBirpc<WorkerMethods, WorkerEvents>(this.events, {
      post: (message) => thread.postMessage(message, message.m === 'digest' ? movable(message.a[0]) : []),
      on: (listener) => thread.on('message', listener),
      eventNames: ['refresh'],
      timeout: -1,
    });
    thread.on('error', (error) => {
      this.current = undefined;
      rpc.$close(new Error(`Reading the capture failed: ${error.message}`));
    });
    thread.unref();
    return rpc;
  }
}
