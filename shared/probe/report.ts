/** A probe's outcome in words, the same in the window and the terminal. */
import type { ProbedTool, ProbeFinding, ProbeStatus } from '../api/probe.ts';
import { clip, formatCount, formatDuration, plural } from '../format.ts';
import { rankOf } from '../rules/findings.ts';
import { PROBE } from '../rules/probe/rules.ts';

const ENDINGS: Record<ProbeStatus['state'], string> = {
  running: '',
  done: '',
  'out of calls': ' It reached its limit of calls.',
  'out of time': ' It reached its limit of time.',
  stopped: ' It was stopped.',
  failed: ' It could not go on.',
};

export function describeRun({ state, calls, tools, restarts, ms, seed }: ProbeStatus): string {
  const restarted = restarts > 0 ? `, ${plural(restarts, 'restart')}` : '';
  return `${plural(calls, 'call')} to ${plural(tools.length, 'tool')} in ${formatDuration(ms)}${restarted}, seed ${seed}.${ENDINGS[state]}`;
}

export function describeCoverage({ calls, succeeded, untried }: ProbedTool): string {
  if (calls === 0) return 'not called';
  const outcome = succeeded === 0 ? 'none succeeded' : `${formatCount(succeeded)} succeeded`;
  return `${plural(calls, 'call')}, ${outcome}${untried ? `, ${plural(untried, 'case')} left` : ''}`;
}

export const abridged = (text: string): string =>
  clip(
    text.replace(/x{60,}/g, (run) => `xxx…(${formatCount(run.length)} of x)`),
    600,
  );

const ORDER = Object.keys(PROBE);

export const worstFirst = (findings: ProbeFinding[]): ProbeFinding[] =>
  findings.toSorted(
    (a, b) =>
      rankOf(PROBE[a.rule].severity) - rankOf(PROBE[b.rule].severity) || ORDER.indexOf(a.rule) - ORDER.indexOf(b.rule),
  );

/** By a number from the arguments, so that a later probe replaces only the very same call. */
export function nameOfCall({ tool, rule, arguments: args }: ProbeFinding): string {
  let hash = 0;
  for (let at = 0; at < args.length; at++) hash = (Math.imul(hash, 31) + args.charCodeAt(at)) >>> 0;
  return `${tool} ${rule} ${hash.toString(36).slice(-5)}`;
}
