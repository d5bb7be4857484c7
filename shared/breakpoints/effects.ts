/** What a rule does, in words and as the frame that it makes. */
import type { Effect, RuleSpec } from '../api/breakpoints.ts';
import { unquote, wordsOfFilter } from '../capture/filter.ts';
import { formatDuration } from '../format.ts';
import { INTERNAL_ERROR } from '../protocol/revisions.ts';
import { compileRule } from './rule.ts';

export const MAX_DELAY_MS = 3_600_000;
export const FAULT_MESSAGE = 'A fault injected by Tapline';

export function describeEffect(effect: Effect): string {
  if (effect.kind === 'delay') return `Delay by ${formatDuration(effect.ms)}`;
  if (effect.kind === 'error') return `Return error ${effect.code}: ${effect.message}`;
  if (effect.kind === 'tool-error') return `Return a tool error: ${effect.message}`;
  return { hold: 'Hold', cut: 'Cut the reply short', disconnect: 'Disconnect' }[effect.kind];
}

/** `id` is JSON text. 2026-07-28 wants every result to say its type. */
export const resultFrame = (id: string | undefined, result: object, isModern: boolean): string =>
  `{"jsonrpc":"2.0","id":${id},"result":${JSON.stringify({ ...result, resultType: isModern ? 'complete' : undefined })}}`;

export function errorFrame(effect: Extract<Effect, { message: string }>, id: string, isModern: boolean): string {
  const { message } = effect;
  return effect.kind === 'error'
    ? `{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify({ code: effect.code, message })}}`
    : resultFrame(id, { content: [{ type: 'text', text: message }], isError: true }, isModern);
}

function parseEffect(word: string): Effect {
  const [, kind, value] = /^([^=]*)(?:=([^]+))?/.exec(word)!;
  if ((kind === 'cut' || kind === 'disconnect') && word === kind) return { kind };
  if (kind === 'tool-error') return { kind, message: unquote(value ?? FAULT_MESSAGE) };
  if (kind === 'error') {
    const [, code, message = FAULT_MESSAGE] = /^(-?\d{1,10})(?::([^]+))?$/.exec(value ?? `${INTERNAL_ERROR}`) ?? [];
    if (code === undefined) throw new Error('error takes a code and a message, as in error=-32000:"Rate limited".');
    return { kind, code: Number(code), message: unquote(message) };
  }
  if (kind !== 'delay')
    throw new Error(`A fault begins with delay=TIME, error, tool-error, cut or disconnect; not "${word}".`);
  const [, amount, unit] = /^(\d+\.?\d*)(ms|s)$/.exec(value ?? '') ?? [];
  const ms = Number(amount) * (unit === 's' ? 1000 : 1);
  if (!(ms <= MAX_DELAY_MS)) throw new Error('delay takes a time of up to an hour, as in delay=500ms or delay=2s.');
  return { kind, ms };
}

/** `EFFECT [times=N] [FILTER]`, as `--fault` takes it. */
export function parseFault(text: string): RuleSpec {
  const [first = '', ...words] = wordsOfFilter(text);
  const effect = parseEffect(first);
  const limit = words.findIndex((word) => word.startsWith('times='));
  const times = limit < 0 ? undefined : Number(/^times=([1-9]\d{0,8})$/.exec(words.splice(limit, 1)[0]!)?.[1]);
  if (Number.isNaN(times)) throw new Error('times takes a count of 1 or more, as in times=3.');
  const rule = { effect, filter: words.join(' '), times };
  compileRule(rule);
  return rule;
}
