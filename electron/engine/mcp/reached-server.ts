/** A server that an agent may use. Calls run side by side; starts and replays take turns. */
import { concealTarget } from '../../../shared/secrets/conceal.ts';
import type { Target } from '../../../shared/servers/settings.ts';
import type { ResolvedTarget } from '../arguments.ts';
import { loginsInMemory } from '../auth/login.ts';
import { declaredLists } from '../client/lists.ts';
import { UsageError } from '../failure.ts';
import { CANCEL_GRACE_MS, within, Turns } from '../waiting.ts';
import type { Front } from './front.ts';
import { Run } from './run.ts';

export class ReachedServer {
  /** With placeholders where the secrets are. */
  readonly target: Target;
  /** The latest, whether or not it still runs. */
  run: Run | undefined;
  private readonly logins = loginsInMemory();
  private readonly working = new Set<Promise<unknown>>();
  private readonly turns = new Turns();
  private closedBecause: string | undefined;

  constructor(
    public resolved: ResolvedTarget,
    private readonly front: Front,
  ) {
    this.target = concealTarget(resolved.settings.target).target;
  }

  get name(): string {
    return this.resolved.settings.name;
  }

  /** Calls that are under way are cancelled, since one that hangs is a reason to restart. */
  restart(signal: AbortSignal): Promise<Run> {
    return this.inTurn(signal, () => this.start(signal));
  }

  /** Starts the server if it is not running. `news` says so when that lost the state of an earlier run. */
  async use<Result>(signal: AbortSignal, work: (run: Run, news: string) => Promise<Result>): Promise<Result> {
    // Boxed, so that the turn ends when the work begins.
    const { result } = await this.inTurn(signal, async () => {
      const ending = this.run?.ending;
      const run = this.run && ending === undefined ? this.run : await this.start(signal);
      const begun = explained(run, work(run, ending ? `Started afresh, as the last run was over: ${ending}` : ''));
      const ended = begun.catch(() => {}).finally(() => this.working.delete(ended));
      this.working.add(ended);
      return { result: begun };
    });
    return result;
  }

  /** Gives the work a run of its own once the calls under way have ended. Two copies of a server may fight over a port or a lock. */
  alone<Result>(signal: AbortSignal, work: (run: Run) => Promise<Result>): Promise<Result> {
    const turn = (): Promise<Result> =>
      this.inNewRun(signal, (run) => work(run).finally(() => run.stop('The replay is done.')));
    // The wait is outside the turn, so that a restart can still end a call that hangs.
    const whenIdle = async (): Promise<Result> => {
      await Promise.all(this.working);
      const done = await this.inTurn(signal, async () => this.working.size === 0 && { result: await turn() });
      return done ? done.result : whenIdle();
    };
    return whenIdle();
  }

  async close(reason: string): Promise<void> {
    this.closedBecause = reason;
    await within(CANCEL_GRACE_MS, Promise.all(this.working));
    await this.run?.stop(reason);
  }

  private start(signal: AbortSignal): Promise<Run> {
    return this.inNewRun(signal, async (run) => {
      const { agreement } = await run.connect();
      await Promise.all(declaredLists(agreement).map((name) => run.list(name)));
      return run;
    });
  }

  private async inNewRun<Result>(signal: AbortSignal, work: (run: Run) => Promise<Result>): Promise<Result> {
    await this.run?.stop('Restarting.');
    signal.throwIfAborted();
    if (this.closedBecause) throw new UsageError(`${this.name} was stopped. ${this.closedBecause} Call list_servers.`);
    const run = (this.run = new Run(this.resolved, this.front, this.logins, this.run));
    const cancel = (): void => void run.stop('The host cancelled.');
    signal.addEventListener('abort', cancel);
    try {
      return await explained(run, work(run));
    } catch (error) {
      await run.stop('The start failed.');
      throw error;
    } finally {
      signal.removeEventListener('abort', cancel);
    }
  }

  private inTurn<Result>(signal: AbortSignal, step: () => Promise<Result>): Promise<Result> {
    return this.turns.take(() => {
      signal.throwIfAborted();
      return step();
    });
  }
}

function explained<Result>(run: Run, work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => Promise.reject(new Error(run.explain(error), { cause: error })));
}
