/** Sends the steps of a recording over one connection, and has each judged. */
import type { Async } from '../../../shared/api.ts';
import { messageOf } from '../../../shared/format.ts';
import { isReadOnlyTool, onlyReads } from '../../../shared/protocol/calls.ts';
import { listOfMethod } from '../../../shared/protocol/catalog.ts';
import { MODERN_REVISION } from '../../../shared/protocol/revisions.ts';
import type { Recorder } from '../capture/recorder.ts';
import { Call } from '../client/call.ts';
import type { Connection } from '../client/connection.ts';
import { fetchList } from '../client/lists.ts';
import { Failure } from '../failure.ts';
import type { AnswerSheet } from './answer-sheet.ts';
import type { Attempt, Comparison, Sent } from './comparison.ts';
import type { PreparedStep } from './prepare.ts';

export type Referee = Async<Pick<Comparison, 'opening' | 'prepare' | 'settle' | 'judge'>>;

export interface SenderHost {
  referee: Referee;
  recorder: Recorder;
  /** Puts the target's secrets into JSON text, or throws. */
  unmask(json: string): string;
  /** Takes a tool's name, or a method that is not known to be harmless. */
  mayWrite(name: string): boolean;
  signal: AbortSignal;
}

const LEGACY_ONLY =
  /^(?:ping|logging\/setLevel|resources\/(?:un)?subscribe|tasks\/(?:list|result)|notifications\/roots\/list_changed)$/;

export class StepSender {
  /** Settles once the server's present tools are known. */
  private tools: Promise<unknown> | undefined;

  constructor(
    readonly connection: Connection,
    private readonly answers: AnswerSheet,
    private readonly host: SenderHost,
  ) {}

  forgetTools(): void {
    this.tools = undefined;
  }

  async run(index: number, recordedAt: number): Promise<void> {
    const { referee, recorder, signal } = this.host;
    const step = await referee.prepare(index);
    const { method, subject } = step;
    if (this.connection.agreement.era === 'modern' && LEGACY_ONLY.test(method))
      return referee.settle(index, 'not compared', `${MODERN_REVISION} has no ${method}.`);
    if (step.isPartial)
      return referee.settle(index, 'not compared', 'The imported log does not have the whole request.');
    const isTool = method === 'tools/call';
    if (isTool) await (this.tools ??= fetchList(this.connection, 'tools', { onSent: (id) => this.mark(id, false) }));
    const tool = isTool ? this.connection.tools.find(subject) : undefined;
    const isReadOnly = isTool ? isReadOnlyTool(tool) : onlyReads(method);
    if (!isReadOnly && !this.host.mayWrite(isTool ? subject : method)) {
      if (isTool && !tool && step.didSucceed)
        return referee.settle(index, 'changed', 'The server does not list this tool now, so it was not called.');
      return referee.settle(
        index,
        'skipped',
        `It is not ${isTool ? 'marked' : 'known to be'} read-only, and was not allowed.`,
      );
    }
    // With the recorded id, a call that writes would hit whatever has that id now.
    if (step.loss === 'unsent' || (step.loss && !isReadOnly))
      return referee.settle(index, 'skipped', 'It needs an id from an earlier step, which this run did not get.');
    try {
      step.params &&= this.host.unmask(step.params);
    } catch (error) {
      return referee.settle(index, 'failed', messageOf(error));
    }
    if (step.kind === 'notification') {
      if (method === 'notifications/roots/list_changed') this.answers.rootsSince = recordedAt;
      this.connection.notify(method, step.params);
      return referee.settle(index, 'same', 'A notification has no reply.');
    }

    const attempt: Attempt = { ...(await this.send(step, false)), isReadOnly };
    await recorder.caughtUp();
    if (signal.aborted || (await referee.judge(index, attempt))) return;
    const second = await this.send(step, true);
    await recorder.caughtUp();
    if (!signal.aborted) await referee.judge(index, { ...attempt, again: second.failure ? 'never' : second.sent });
  }

  private mark(id: string, again: boolean): void {
    const why = again ? 'asks again, to tell fresh values from changed ones' : 'asks which tools are read-only';
    this.connection.event('replay', `The replay ${why}.`, { id, again });
  }

  private async send(step: PreparedStep, isRepeat: boolean): Promise<Pick<Attempt, 'sent' | 'failure'>> {
    const { connection } = this;
    const sent: Sent[] = [];
    const onSent = (id: string, t: number): void => {
      sent.push({ id, t });
      if (isRepeat) this.mark(id, true);
    };
    const forget = this.answers.expect(step.questions);
    try {
      if (step.kind === 'list') {
        const listing = fetchList(connection, listOfMethod(step.method)!, { onSent, pages: step.pages });
        if (step.method === 'tools/list') this.tools = step.pages ? undefined : listing;
        return { sent, failure: (await listing).failure?.message };
      }
      const giveUp =
        step.cancelAfterMs === undefined ? [] : [AbortSignal.timeout(Math.ceil(Math.max(0, step.cancelAfterMs)))];
      await new Call(connection, step.method, step.params, {
        task: step.isTask ? 'asked' : 'required',
        stallMs: connection.timeoutMs,
        // Progress keeps a long call from timing out.
        onProgress: step.params === undefined ? undefined : (): void => {},
        signal: giveUp.length > 0 ? AbortSignal.any([this.host.signal, ...giveUp]) : this.host.signal,
        onSent,
      }).run();
      return { sent };
    } catch (error) {
      if (error instanceof Failure) return { sent, failure: error.message };
      throw error;
    } finally {
      forget();
    }
  }
}
