/** Plays one recorded call to one client. It may take several requests: rounds of input, or those about a task. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { JsonSpan } from '../../../shared/json/span.ts';
import { type Member, objectOf } from '../../../shared/json/write.ts';
import { envelope, withValue } from '../../../shared/mock/edit.ts';
import { replyIn } from '../../../shared/mock/eras.ts';
import { offers, TASKS_EXTENSION } from '../../../shared/protocol/calls.ts';
import { agrees, type Answers, differentAnswer } from './answers.ts';
import type { Sequence } from './call-index.ts';
import { noReply } from './misses.ts';
import type { Recording } from './recording.ts';
import { type Ask, CAPABILITY_FOR, outsideTask, type Question, Script, type Step } from './script.ts';
import type { Turn } from './turn.ts';

export interface Stage {
  recording: Recording;
  latency: boolean;
}

const TAKES_INPUT = new Set(['tools/call', 'prompts/get', 'resources/read']);
/** How many recordings of a call are tried for one with the client's answers. */
const MAX_BRANCHES = 200;

export class Play {
  script: Script;
  position = 0;
  /** Set while a modern client owes the answers to a round. */
  round: { state: string | undefined } | undefined;
  taskId: string | undefined;
  /** The task's latest state, as a whole reply. */
  taskState: string | undefined;
  private readonly answers: Answers[] = [];
  private progressToken: string | undefined;
  /** Where the capture's time zero lies on this process's clock. */
  private origin: number;

  constructor(
    private readonly stage: Stage,
    readonly sequence: Sequence,
    row: number,
  ) {
    this.origin = performance.now() - stage.recording.rows.startOf(row);
    this.script = new Script(stage.recording, row);
  }

  get step(): Step | undefined {
    return this.script.steps[this.position];
  }

  /** Goes on to the next thing that is a reply for this client. */
  async run(turn: Turn): Promise<string> {
    if (this.taskId === undefined) this.progressToken = turn.params?.get('_meta')?.get('progressToken')?.raw;
    for (let step; (step = this.step);) {
      await this.pause(this.origin + step.t - performance.now(), turn);
      // A poll of the same task may have moved on meanwhile.
      if (step !== this.step) continue;
      const reply = await this.take(step, turn);
      if (reply !== undefined) return reply;
    }
    const { rows } = this.stage.recording;
    const { row } = this.script;
    await this.pause(this.origin + rows.startOf(row) + rows.duration.get(row) - performance.now(), turn);
    throw noReply(this.stage.recording, row);
  }

  async pause(ms: number, { signal }: Turn): Promise<void> {
    if (this.stage.latency && ms > 0) await sleep(Math.ceil(ms), undefined, { signal });
    signal.throwIfAborted();
  }

  /** Passes a step that needs nothing from the client. */
  pass(step: Step, turn: Turn): void {
    this.position++;
    if (step.kind === 'poll') this.taskState = step.text;
    if (step.kind !== 'notice') return;
    if (this.taskId !== undefined) turn.notify(step.method, step.text, this.progressToken);
    else if (!step.method.startsWith('notifications/tasks'))
      turn.notify(step.method, outsideTask(step.text, 'params'), this.progressToken);
  }

  /** Takes the answers to the question at hand, and changes to another recording of the call if that one had them. */
  answer(given: Answers): void {
    const answers = [...this.answers, given];
    const fitting = (script: Script): boolean => answers.every((one, index) => agrees(script.asks[index], one));
    let { script } = this;
    for (let tried = 0; !fitting(script); tried++) {
      const row = tried < MAX_BRANCHES ? this.sequence[tried] : undefined;
      if (row === undefined) throw differentAnswer(this.stage.recording, this.script.row, this.step as Ask, given);
      script = new Script(this.stage.recording, row);
    }
    const ask = script.asks[this.answers.length]!;
    this.answers.push(given);
    this.script = script;
    this.position = script.steps.indexOf(ask) + 1;
    this.origin = performance.now() - ask.answeredAt;
  }

  private async take(step: Step, turn: Turn): Promise<string | undefined> {
    const { era, method } = this.script;
    if (step.kind === 'ask') return this.ask(step, turn);
    if (step.kind === 'end') {
      const wasTask = this.taskId === undefined && this.script.steps.some(({ kind }) => kind === 'task');
      const reply = wasTask ? outsideTask(step.text, 'result') : step.text;
      return era === turn.era ? reply : replyIn(turn.era, method, reply);
    }
    this.pass(step, turn);
    const takesTask = era === 'legacy' ? 'task' in turn.body : offers(turn.capabilities, 'extensions', TASKS_EXTENSION);
    if (step.kind !== 'task' || era !== turn.era || !takesTask) return undefined;
    const result = JsonSpan.of(step.text).get('result')!;
    this.taskId = step.taskId;
    this.taskState = envelope({
      result: result.get('task')?.raw ?? withValue(result.raw, ['resultType'], '"complete"'),
    });
    return step.text;
  }

  /** A question that the client has no capability for is left out. */
  private async ask(ask: Ask, turn: Turn): Promise<string | undefined> {
    const questions = ask.questions.filter(({ method }) => offers(turn.capabilities, CAPABILITY_FOR[method] ?? method));
    if (turn.era === 'modern' && TAKES_INPUT.has(turn.method)) {
      const isWhole = ask.isRound && questions.length === ask.questions.length;
      if (isWhole || questions.length > 0) {
        const reply = isWhole ? ask.text : roundOf(questions);
        this.round = { state: JsonSpan.of(reply).get('result')?.get('requestState')?.string };
        return reply;
      }
    }
    const given: Answers = new Map();
    for (const question of turn.era === 'legacy' ? questions : []) {
      const reply = await turn.request(this.taskId === undefined ? plain(question) : question.text);
      given.set(
        question.key,
        reply.get('result') ?? JsonSpan.of(objectOf([['error', reply.get('error')?.raw ?? 'null']])),
      );
    }
    if (ask === this.step) this.answer(given);
    return undefined;
  }
}

/** The question as a request that is answered at once, and belongs to no task. */
const plain = ({ text }: Question): string =>
  withValue(withValue(outsideTask(text, 'params'), ['params', 'task'], undefined), ['jsonrpc'], '"2.0"');

function roundOf(questions: Question[]): string {
  const requests = questions.map((question): Member => [
    question.key,
    withValue(withValue(plain(question), ['jsonrpc'], undefined), ['id'], undefined),
  ]);
  const result = JSON.stringify({ resultType: 'input_required', requestState: randomUUID() });
  return envelope({ result: withValue(result, ['inputRequests'], objectOf(requests)) });
}
