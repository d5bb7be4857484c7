/** Gives each result to the check of its shape. Those of tools are in tool-calls.ts. */
import { isObject } from '../../json/value.ts';
import { listOfMethod } from '../../protocol/catalog.ts';
import type { Observer, Rule } from '../rule.ts';
import { WIRE } from './rules.ts';
import { ShapeReader } from './shapes.ts';
import { type Answer, answerOf, isModern, quote } from './watch.ts';

const MAY_ASK_FOR_INPUT: ReadonlySet<string> = new Set(['tools/call', 'resources/read', 'prompts/get']);

function inputRequiredFlaw({ method, result }: Answer): string | undefined {
  if (!MAY_ASK_FOR_INPUT.has(method)) return `${quote(method)} cannot ask for input.`;
  if (isObject(result.inputRequests) || typeof result.requestState === 'string') return undefined;
  return 'The result has neither an inputRequests object nor a requestState string.';
}

/** Returns the rule that any flaws break. */
function read({ method, result }: Answer, reader: ShapeReader): Rule | undefined {
  switch (method) {
    case 'initialize':
      reader.initialize(result);
      return WIRE['initialize-result'];
    case 'server/discover':
      reader.discover(result);
      return WIRE['discover-result'];
    case 'resources/read':
      reader.resource(result);
      return WIRE['resource-result'];
    case 'prompts/get':
      reader.prompt(result);
      return WIRE['prompt-result'];
  }
  const list = listOfMethod(method);
  if (list) reader.list(list, result);
  return list && WIRE['list-result'];
}

export const watchResults: Observer =
  ({ report }) =>
  (seen) => {
    const answer = answerOf(seen);
    if (!answer) return;
    const { method, result } = answer;
    if (result.resultType === 'input_required' && isModern(seen)) {
      const flaw = method.startsWith('tasks/') ? undefined : inputRequiredFlaw(answer);
      if (flaw) report(WIRE['input-required'], { message: flaw, pointer: '/result', tool: seen.tool });
      return;
    }
    if (method === 'tools/call' || result.resultType === 'task') return;
    // Some legacy servers answer any method, the probe included, with an empty result.
    if (method === 'server/discover' && !('supportedVersions' in result || 'resultType' in result)) return;
    const reader = new ShapeReader(seen.revision);
    const rule = read(answer, reader);
    if (rule) for (const flaw of reader.flaws) report(rule, flaw);
  };
