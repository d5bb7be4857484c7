/** Launches a server and records both of its pipes from spawn to exit. */
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable } from 'node:stream';
import type { Evidence } from '../../../shared/capture/record.ts';
import { formatDuration } from '../../../shared/format.ts';
import type { LinePiece } from '../../../shared/protocol/split-line.ts';
import type { StdioTarget } from '../../../shared/servers/settings.ts';
import type { Recorder } from '../capture/recorder.ts';
import { Failure } from '../failure.ts';
import { planLaunch } from '../process/launch-plan.ts';
import { describeLaunch, launchWarnings, startUpEvidence } from '../process/launch-report.ts';
import { endsWithin, type ProcessTree, trackTree } from '../process/process-tree.ts';
import { describeExit, isRunning, spawnServer } from '../process/spawn-server.ts';
import { within } from '../waiting.ts';
import { readFairly } from './fair-reading.ts';
import { pipeReader, RecentOutput } from './pipes.ts';
import type { Ending, Transport, TransportListener } from './transport.ts';

export interface StdioOptions {
  target: StdioTarget;
  fromTerminal: boolean;
  /** Why the server is launched a second time. */
  after?: 'probe-exit' | 'slow-start';
}

const EOF_GRACE_MS = 600;
const GRACE_MS = 1000;

const RELAUNCH_REASONS = {
  'probe-exit': 'It exited after the probe, so this launch goes straight to initialize.',
  'slow-start': 'It answered the probe only after initialize had been sent, so this launch waits for the probe.',
};

export class StdioTransport implements Transport {
  private readonly tree: ProcessTree;
  private readonly kept: RecentOutput;
  private readonly exited: Promise<unknown>;
  private readonly finished: Promise<void>;
  private requested = false;
  private closedStdout = false;
  private ending: Promise<void> | undefined;

  static async launch(
    options: StdioOptions,
    conn: number,
    recorder: Recorder,
    listener: TransportListener,
  ): Promise<StdioTransport> {
    const { target, after } = options;
    const began = recorder.now();
    const plan = await planLaunch(target, options.fromTerminal);
    const child = await spawnServer(plan);
    const { args, env, evidence } = describeLaunch(target, plan);
    if (child.spawnfile !== plan.file) evidence.unshift(['Started through', child.spawnfile]);
    const ms = Number((recorder.now() - began).toFixed(3));
    const text = after ? RELAUNCH_REASONS[after] : `${plan.file} in ${plan.cwd}`;
    recorder.event(conn, 'launch', text, {
      pid: child.pid,
      file: plan.file,
      args,
      cwd: plan.cwd,
      env,
      ms,
      after,
      evidence,
    });
    if (!after) for (const warning of launchWarnings(target, plan)) listener.warn(warning);
    return new StdioTransport(child, conn, recorder, listener, (stderr) =>
      startUpEvidence({ ...target, args }, plan, stderr),
    );
  }

  private constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    readonly conn: number,
    private readonly recorder: Recorder,
    private readonly listener: TransportListener,
    private readonly explainStartUp: (stderr: string) => Evidence[],
  ) {
    this.kept = new RecentOutput(recorder.masker);
    this.tree = trackTree(child.pid!, child.stdin, () => isRunning(this.child));
    this.exited = new Promise((resolve) => child.once('exit', resolve));
    // A write to a server that has died fails, and its exit says why.
    child.stdin.on('error', () => {});
    child.on('error', () => {});
    const stdout = this.drain(child.stdout, 'protocol');
    this.finished = this.finish(Promise.all([stdout, this.drain(child.stderr, 'stderr')]));
    void stdout.then(() => this.stopIfOnlyStdoutClosed());
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  send(bytes: Buffer): void {
    if (!this.child.stdin.writable) return;
    this.recorder.line({
      t: this.recorder.now(),
      conn: this.conn,
      from: 'client',
      channel: 'protocol',
      chunks: [bytes],
      end: '\n',
    });
    this.listener.screen(bytes, (passed) => this.write(passed));
  }

  write(bytes: Buffer): void {
    if (this.child.stdin.writable) this.child.stdin.write(Buffer.concat([bytes, Buffer.from('\n')]));
  }

  recentOutput(): Evidence[] {
    return this.kept.evidence;
  }

  forgetProbe(): void {
    this.kept.forgetProbe();
  }

  close(reason: string): Promise<void> {
    if (isRunning(this.child) && !this.ending) {
      this.requested = true;
      this.recorder.event(this.conn, 'close', `${reason} Tapline closed the server's stdin.`);
      void this.endTree();
    }
    return this.finished;
  }

  private exitsWithin(ms: number): Promise<unknown> {
    return within(ms, this.exited);
  }

  private drain(stream: Readable, channel: 'protocol' | 'stderr'): Promise<void> {
    const { recorder, conn, listener } = this;
    const deliver = (piece: LinePiece): void => {
      if (!piece.frame) this.kept.add(channel, piece.text);
      if (channel === 'protocol') listener.receive(piece);
    };
    const overflow = (message: string): void => {
      if (channel === 'stderr') listener.warn(message);
      else recorder.inOrder(() => listener.refuse(new Failure('limit', message)));
    };
    const reader = pipeReader(recorder, { conn, from: 'server', channel }, deliver, overflow);
    readFairly(
      stream.on('error', () => {}),
      (chunk) => reader.push(chunk, recorder.now()),
    );
    return new Promise((resolve) => stream.once('close', () => resolve(reader.end())));
  }

  private async stopIfOnlyStdoutClosed(): Promise<void> {
    await this.exitsWithin(GRACE_MS);
    if (!isRunning(this.child) || this.ending) return;
    this.closedStdout = true;
    await this.endTree();
  }

  private endTree(): Promise<void> {
    return (this.ending ??= this.escalate().finally(() => this.tree.release()));
  }

  /** Close stdin, then terminate, then kill. */
  private async escalate(): Promise<void> {
    const { tree, recorder, conn } = this;
    await tree.survey();
    this.child.stdin.end();
    await this.exitsWithin(EOF_GRACE_MS);
    if (await endsWithin(tree, isRunning(this.child) ? 0 : GRACE_MS / 5)) return;
    const cause = isRunning(this.child)
      ? `The server still ran ${formatDuration(EOF_GRACE_MS)} after its stdin closed`
      : 'The server left other processes running';
    recorder.event(conn, 'signal', `${cause}, so Tapline sent SIGTERM.`, { signal: 'SIGTERM' });
    await tree.signal('SIGTERM');
    if (await endsWithin(tree, GRACE_MS)) return;
    recorder.event(conn, 'signal', 'SIGTERM was ignored, so Tapline sent SIGKILL.', { signal: 'SIGKILL' });
    await tree.signal('SIGKILL');
    await endsWithin(tree, GRACE_MS);
  }

  private async finish(drained: Promise<unknown>): Promise<void> {
    await this.exited;
    await this.endTree();
    // A daemon that got away may hold the pipes open for ever.
    const cut = setTimeout(() => [this.child.stdout, this.child.stderr].forEach((pipe) => pipe.destroy()), GRACE_MS);
    await drained;
    clearTimeout(cut);
    await this.recorder.caughtUp();
    this.listener.ended(this.outcome());
  }

  private outcome(): Ending {
    const { exitCode: code, signalCode: signal } = this.child;
    return {
      event: 'exit',
      how: this.closedStdout ? 'closed its stdout' : describeExit(this.child),
      brief: signal ?? `exit ${code}`,
      code,
      signal,
      requested: this.requested,
      evidence: this.recentOutput(),
      startUpEvidence: this.explainStartUp(this.kept.stderr),
    };
  }
}
