/** One replay in the window: a connection of its own to a saved server, recorded in a capture of its own. */
import type { ReplayRequest, ReplayStatus } from '../../../shared/api/replay.ts';
import { messageOf } from '../../../shared/format.ts';
import { elicitResult } from '../../../shared/protocol/asks.ts';
import type { Background } from '../background.ts';
import { CaptureFile } from '../capture/capture-file.ts';
import { Recorder } from '../capture/recorder.ts';
import { Connection } from '../client/connection.ts';
import type { ManagedServer } from '../servers/managed-server.ts';
import { aborted } from '../waiting.ts';
import type { PlannedStep } from './comparison.ts';
import { type ReplayOptions, Runner } from './runner.ts';
import type { Referee } from './step-sender.ts';

export interface ReplayHost {
  background: Background;
  fromTerminal: boolean;
  progressed(): void;
  /** The capture is new, or has its final size. */
  recorded(capture: string): void;
}

export class WindowReplay {
  readonly status: ReplayStatus;
  readonly ended: Promise<void>;
  private readonly stopping = new AbortController();
  private readonly recorder: Recorder;
  private connection: Connection | undefined;
  private isStepping: boolean;
  private release: (() => void) | undefined;

  constructor(
    private readonly path: string,
    { name, capture, plan }: { name: string; capture: string; plan: PlannedStep[] },
    private readonly server: ManagedServer,
    private readonly request: ReplayRequest,
    private readonly host: ReplayHost,
  ) {
    const { background } = host;
    const file = new CaptureFile(
      capture,
      { name, target: server.record.saved.settings.target },
      { grew: () => void background.worker.refresh(capture), stopped: (problem) => void this.stop(problem) },
    );
    this.recorder = new Recorder(server.record.masker, file, (line, secrets) => background.digest(line, secrets));
    this.status = { state: 'running', capture, isDiff: false, done: 0, total: plan.length };
    this.isStepping = request.pace === 'step';
    host.recorded(capture);
    this.ended = this.run(plan);
  }

  /** Lets one more step go, or all the rest. */
  advance(toEnd: boolean): void {
    this.isStepping &&= !toEnd;
    this.release?.();
  }

  async stop(problem?: string): Promise<void> {
    if (problem) this.update({ problem });
    this.stopping.abort();
    await this.connection?.close('The replay was stopped.');
    await this.ended;
  }

  private update(change: Partial<ReplayStatus>): void {
    Object.assign(this.status, change);
    this.host.progressed();
  }

  private async run(plan: PlannedStep[]): Promise<void> {
    const { path, request, recorder, server, status, host } = this;
    const { signal } = this.stopping;
    const referee = new Proxy({} as Referee, {
      get:
        (_, name: keyof Referee) =>
        (...args: unknown[]) =>
          host.background.worker.referee(path, name, args),
    });
    try {
      const runner = new Runner(plan, request.pace, {
        referee,
        recorder,
        signal,
        unmask: (json) => server.record.unmask(json),
        mayWrite: (name) => request.allowed.includes(name),
        connect: (options) => this.connect(options),
        turn: () => this.turn(),
        progress: (done) => this.update({ done }),
      });
      await runner.run();
      status.problem ??= runner.failure?.message;
    } catch (error) {
      status.problem ??= recorder.masker.text(messageOf(error));
    }
    await this.connection?.close('The replay is done.');
    await recorder.close();
    host.recorded(status.capture);
    this.update({ state: status.done < status.total ? 'stopped' : 'done' });
  }

  private async turn(): Promise<void> {
    if (!this.isStepping) return;
    this.update({ state: 'waiting' });
    await Promise.race([new Promise<void>((resolve) => (this.release = resolve)), aborted(this.stopping.signal)]);
    this.update({ state: 'running' });
  }

  private async connect(options: ReplayOptions): Promise<Connection> {
    const { record, asks } = this.server;
    const { protocol } = this.request;
    await this.connection?.close('Restarting.');
    this.stopping.signal.throwIfAborted();
    const connection: Connection = new Connection({
      ...options,
      settings: { ...record.revealed, ...(protocol !== 'auto' && { protocol }) },
      recorder: this.recorder,
      fromTerminal: this.host.fromTerminal,
      logins: record.logins,
      // A question that the recording does not have is declined, and shows as a difference.
      ask: async (ask, signal) => {
        if (ask.kind === 'elicitation') return elicitResult('cancel');
        if (ask.kind === 'sampling') return { refusal: 'The recording has no answer' };
        return asks.ask(ask, AbortSignal.any([signal, connection.closed]));
      },
    });
    await (this.connection = connection).open();
    return connection;
  }
}
