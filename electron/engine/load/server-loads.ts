/** A saved server's load runs in the window: the one under way, and the last few. */
import type { LoadRequest, LoadRunEntry } from '../../../shared/api/load.ts';
import { planOf } from '../../../shared/load/plan.ts';
import { callParams } from '../../../shared/protocol/calls.ts';
import { Failure } from '../failure.ts';
import type { ManagedServer } from '../servers/managed-server.ts';
import { keepUndisturbed, refuseIfDisturbed } from '../servers/undisturbed.ts';
import { LoadRun } from './load-run.ts';

const KEPT_RUNS = 8;

export class ServerLoads {
  private ended: LoadRunEntry[] = [];
  private current: { entry(): LoadRunEntry; stopping: AbortController; done: Promise<void> } | undefined;

  constructor(
    private readonly server: ManagedServer,
    private readonly changed: () => void,
  ) {}

  get entries(): LoadRunEntry[] {
    return [...(this.current ? [this.current.entry()] : []), ...this.ended].slice(0, KEPT_RUNS);
  }

  async start({ name, key, plan: given, allowWrites }: LoadRequest): Promise<void> {
    const { server, changed } = this;
    const plan = planOf(given);
    const { connection } = await server.connected();
    if (this.current) throw new Error(`${server.name} is already under load. Stop that run first.`);
    const call = server.savedCalls().calls.find((one) => one.name === name && one.key === key);
    if (!call) throw new Error(`Nothing was sent: ${name} has changed in its file. Look at it, and start again.`);
    const { tool } = call;
    if (!call.isReadOnly && !allowWrites)
      throw new Error(`Nothing was sent: ${tool} is not marked read-only, so it needs your go-ahead.`);

    refuseIfDisturbed(server);

    const params = server.record.unmask(callParams(tool, call.arguments));
    const stopping = new AbortController();
    const { masker } = server.record;
    const run = new LoadRun(connection, {
      name,
      tool,
      params,
      plan,
      masker,
      signal: stopping.signal,
      onProgress: changed,
    });
    const about = { number: (this.ended[0]?.number ?? 0) + 1, startedAt: Date.now() };
    const leave = keepUndisturbed(server, 'load run', (why) => run.endWith(new Failure('cancelled', why)));
    const finish = (): void => {
      leave();
      this.ended = this.entries;
      this.current = undefined;
      changed();
    };
    this.current = { entry: () => ({ ...run.report, ...about }), stopping, done: run.run().then(finish) };
    changed();
  }

  async stop(): Promise<void> {
    this.current?.stopping.abort();
    await this.current?.done;
  }
}
