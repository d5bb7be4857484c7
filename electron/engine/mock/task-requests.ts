/** Answers requests about a task from the play of the call that began it, however often a client polls. */
import { JsonSpan } from '../../../shared/json/span.ts';
import { withValue } from '../../../shared/mock/edit.ts';
import { isFinished } from '../../../shared/protocol/calls.ts';
import { INVALID_PARAMS } from '../../../shared/protocol/revisions.ts';
import { answersIn } from './answers.ts';
import type { Play } from './play.ts';
import { Miss, type Turn } from './turn.ts';

const statusOf = (play: Play): string | undefined => JsonSpan.of(play.taskState!).get('result')?.get('status')?.string;

/** The id is set, since an answer may have led on to the recording of another task. */
const stateOf = (play: Play): string => withValue(play.taskState!, ['result', 'taskId'], JSON.stringify(play.taskId));

function setStatus(play: Play, status: string): void {
  if (isFinished({ status: statusOf(play) }) || statusOf(play) === status) return;
  const state = withValue(play.taskState!, ['result', 'status'], JSON.stringify(status));
  play.taskState = withValue(
    withValue(state, ['result', 'statusMessage'], undefined),
    ['result', 'inputRequests'],
    undefined,
  );
}

async function poll(play: Play, turn: Turn): Promise<string> {
  if (statusOf(play) === 'cancelled') return stateOf(play);
  while (play.step?.kind === 'notice') play.pass(play.step, turn);
  const { step } = play;
  if (step?.kind === 'poll') {
    play.pass(step, turn);
    await play.pause(step.latency, turn);
  }
  // The recorded client may have waited for the result without polling.
  else if (step?.kind === 'ask') setStatus(play, 'input_required');
  else if (step?.kind === 'end') setStatus(play, JsonSpan.of(step.text).get('error') ? 'failed' : 'completed');
  return stateOf(play);
}

/** Each gives a whole reply, or nothing for an empty result. */
export const TASK_REQUESTS: Record<string, (play: Play, turn: Turn) => Promise<string> | string | undefined> = {
  'tasks/get': poll,
  'tasks/result'(play, turn) {
    if (statusOf(play) === 'cancelled') throw new Miss(INVALID_PARAMS, 'The task was cancelled, so it has no result.');
    return play.run(turn);
  },
  'tasks/update'(play, turn) {
    if (play.step?.kind === 'ask') play.answer(answersIn(turn));
    return undefined;
  },
  'tasks/cancel'(play, turn) {
    setStatus(play, 'cancelled');
    return turn.era === 'legacy' ? stateOf(play) : undefined;
  },
};
