/** The mocks that the window serves, one at most for each capture. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { MockEntry, MockOptions } from '../../../shared/api/mocks.ts';
import { bundled } from '../bundled.ts';
import type { MockNews, MockOrder } from './thread.ts';

export class RunningMocks {
  private readonly running = new Map<string, { thread: Worker; entry: MockEntry }>();

  constructor(readonly changed: () => void) {}

  get entries(): MockEntry[] {
    return Array.from(this.running.values(), ({ entry }) => ({ ...entry }));
  }

  /** Settles once it listens, or has been stopped. */
  async start(capture: string, name: string, options: MockOptions): Promise<void> {
    if (this.running.has(capture)) throw new Error('This capture is already being served. Stop that mock first.');
    const thread = new Worker(bundled('mock.cjs'), { workerData: { capture, ...options } satisfies MockOrder });
    const entry: MockEntry = { capture, name, latency: options.latency, answers: 0, misses: 0, latestMisses: [] };
    const update = (change: Partial<MockEntry>): void => {
      Object.assign(entry, change);
      this.changed();
    };
    this.running.set(capture, { thread, entry });
    this.changed();
    thread.on('message', (news: MockNews) => update(news));
    thread.on('error', ({ message }) => update({ failure: message }));
    try {
      await Promise.race([once(thread, 'message'), once(thread, 'exit')]);
    } catch (error) {
      await this.stop(capture);
      throw error;
    }
  }

  async stop(capture: string): Promise<void> {
    const mock = this.running.get(capture);
    this.running.delete(capture);
    await mock?.thread.terminate();
    this.changed();
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.running.keys(), (capture) => this.stop(capture)));
  }
}
