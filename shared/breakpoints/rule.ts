/** Which frames a rule strikes: those that its filter matches and that its effect can work on. */
import type { Effect, RuleSpec } from '../api/breakpoints.ts';
import type { Term } from '../capture/filter.ts';
import { isReply, type Message } from '../protocol/message.ts';
import { type FrameFacts, type FrameTest, termsOf, testOf } from './frame-filter.ts';

const NEEDS: Partial<Record<Effect['kind'], string>> = {
  cut: 'Only a reply can be cut short',
  error: 'Only a request or a reply can get an error',
  'tool-error': 'Only tools/call can get a tool error',
};

const SAMPLES: Message[] = [
  { type: 'request', id: '0', body: {} },
  { type: 'result', id: '0', body: {} },
  { type: 'error', id: '0', body: {} },
  { type: 'notification', body: {} },
];

function canApply({ kind }: Effect, { message, method, text }: FrameFacts): boolean {
  if (kind === 'cut') return isReply(message);
  if (kind !== 'error' && kind !== 'tool-error') return true;
  // One error in a batch's place would leave its other calls with no reply.
  return message.id !== undefined && (kind === 'error' || method === 'tools/call') && !/^\s*\[/.test(text());
}

/** Tries each kind of frame from each side. Words, names and sizes could match any of them. */
function canEverFire(effect: Effect, terms: Term[]): boolean {
  const namesTool = terms.some(({ field, negated }) => field === 'tool' && !negated);
  const isToolCall = namesTool || effect.kind === 'tool-error';
  const test = testOf(
    terms.filter(({ field }) => field === 'is' || field === 'from' || (isToolCall && field === 'method')),
  );
  return SAMPLES.some((message) =>
    (['client', 'server'] as const).some((from) => {
      if (isToolCall && (from === 'client' ? message.type !== 'request' : !isReply(message))) return false;
      const frame = { from, message, method: 'tools/call', tool: '', size: 0, text: () => '' };
      return test(frame) && canApply(effect, frame);
    }),
  );
}

/** Refuses a rule that would sit armed and do nothing, which reads as a host that coped with the fault. */
export function compileRule({ effect, filter }: RuleSpec): FrameTest {
  const terms = termsOf(filter);
  const test = testOf(terms);
  if (!canEverFire({ kind: 'hold' }, terms))
    throw new Error(
      `No frame can match ${filter}. A frame has one kind and one sender, and tool: means a call or its reply.`,
    );
  if (!canEverFire(effect, terms)) throw new Error(`${NEEDS[effect.kind]}, and ${filter} matches none.`);
  return (frame) => test(frame) && canApply(effect, frame);
}
