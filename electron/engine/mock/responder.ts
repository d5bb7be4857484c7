/** Finds the reply to each request of one client, which has its own place in every sequence. */
import { asObject, asString, tryParse } from '../../../shared/json/value.ts';
import { envelope, withValue } from '../../../shared/mock/edit.ts';
import { modernResult } from '../../../shared/mock/eras.ts';
import { discoverReply, initializeReply } from '../../../shared/mock/handshake.ts';
import { normalise } from '../../../shared/mock/matching.ts';
import { isLaterRound, offers } from '../../../shared/protocol/calls.ts';
import { INVALID_PARAMS } from '../../../shared/protocol/revisions.ts';
import { answersIn } from './answers.ts';
import type { Sequence } from './call-index.ts';
import { notRecorded } from './misses.ts';
import { Play, type Stage } from './play.ts';
import { TASK_REQUESTS } from './task-requests.ts';
import { Miss, type Turn } from './turn.ts';

/** These only set something up, so they succeed unless the capture says otherwise. */
const ALWAYS_FINE = new Set(['ping', 'logging/setLevel', 'resources/subscribe', 'resources/unsubscribe']);
/** A client need never come back with its answers. */
const MAX_OPEN_ROUNDS = 1000;

export const subjectOf = ({ body }: Pick<Turn, 'body'>): string => asString(body.name) ?? asString(body.uri) ?? '';

const madeUp = ({ era, method }: Turn, result: string = '{}'): string =>
  envelope({ result: era === 'modern' ? modernResult(method, result) : result });

export class Responder {
  private readonly served = new Map<Sequence, number>();
  private readonly tasks = new Map<unknown, Play>();
  private readonly rounds: Play[] = [];

  constructor(private readonly stage: Stage) {}

  /** A whole reply, whose id is still to be set. */
  async replyTo(turn: Turn): Promise<string> {
    const { recording } = this.stage;
    const { method, body } = turn;
    if (method === 'initialize' || method === 'server/discover') {
      this.served.clear();
      return method === 'initialize'
        ? initializeReply(recording.server, body.protocolVersion)
        : discoverReply(recording.server);
    }
    const task = Object.hasOwn(TASK_REQUESTS, method) ? this.tasks.get(body.taskId) : undefined;
    if (task) return (await TASK_REQUESTS[method]!(task, turn)) ?? madeUp(turn);

    const params = this.paramsOf(turn);
    const sequence = recording.find(method, params);
    if (!sequence) return this.unrecorded(turn, params);
    const play = isLaterRound(body) ? this.resume(sequence, turn) : new Play(this.stage, sequence, this.next(sequence));
    const reply = await play.run(turn);
    if (play.taskId !== undefined) this.tasks.set(play.taskId, play);
    if (play.round && this.rounds.push(play) > MAX_OPEN_ROUNDS) this.rounds.shift();
    return reply;
  }

  /** A server that offers no tasks passes over a request for one. */
  private paramsOf({ params, body, method }: Turn): string {
    const { recording } = this.stage;
    const normalised = normalise(params);
    if (!('task' in body) || recording.find(method, normalised)) return normalised;
    const handshake = asObject(tryParse(recording.server.replies.legacy ?? ''));
    return offers(handshake, 'result', 'capabilities', 'tasks')
      ? normalised
      : withValue(normalised, ['task'], undefined);
  }

  private next(sequence: Sequence): number {
    const count = this.served.get(sequence) ?? 0;
    this.served.set(sequence, count + 1);
    return (
      sequence[count] ?? sequence.findLast((row) => this.stage.recording.replyOf(row) !== undefined) ?? sequence.at(-1)!
    );
  }

  private resume(sequence: Sequence, turn: Turn): Play {
    const answers = answersIn(turn);
    const index = this.rounds.findLastIndex(
      ({ sequence: own, round, step }) =>
        own === sequence &&
        round!.state === turn.body.requestState &&
        (answers.size === 0 || (step?.kind === 'ask' && step.questions.some(({ key }) => answers.has(key)))),
    );
    if (index < 0)
      throw new Miss(
        INVALID_PARAMS,
        'This request answers a question that the mock has not asked. Send it without inputResponses and requestState first.',
      );
    const play = this.rounds[index]!;
    play.answer(answers);
    play.round = undefined;
    this.rounds.splice(index, 1);
    return play;
  }

  private unrecorded(turn: Turn, params: string): string {
    const { recording } = this.stage;
    const { subjects } = recording.index;
    if (ALWAYS_FINE.has(turn.method)) return madeUp(turn);
    if (Object.hasOwn(TASK_REQUESTS, turn.method))
      throw new Miss(
        INVALID_PARAMS,
        'The mock has given this client no such task. Make the call that begins it first.',
      );
    // Most clients call no tool that they have not seen listed.
    if (turn.method === 'tools/list' && !subjects.has('tools/list') && subjects.has('tools/call')) {
      const tools = [...subjects.get('tools/call')!.keys()].map((name) => ({ name, inputSchema: { type: 'object' } }));
      return madeUp(turn, JSON.stringify({ tools }));
    }
    throw notRecorded(recording, turn.method, subjectOf(turn), params);
  }
}
