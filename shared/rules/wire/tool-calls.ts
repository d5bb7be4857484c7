/** Holds a tool's result, whether it comes at once or through a task, to the tool's own schemas. */
import { oneLine } from '../../format.ts';
import { JsonSpan } from '../../json/span.ts';
import { asString, isObject, type JsonObject } from '../../json/value.ts';
import { createdTask } from '../../protocol/calls.ts';
import { fingerprint, RecentMap } from '../../recent-map.ts';
import type { Violation } from '../../schema/validate.ts';
import type { Observer, Seen, Tool, Watching } from '../rule.ts';
import type { Side } from '../tool.ts';
import { WIRE } from './rules.ts';
import { ShapeReader } from './shapes.ts';
import { answerOf, isBefore, isModern, jsonOf } from './watch.ts';

/** Validation costs a millisecond, so past this many different values for one schema, they are sampled. */
const ALWAYS_VALIDATED = 500;
const THEN_ONE_IN = 100;
/** What masking a secret inside a string cannot cause. */
const STRUCTURAL: ReadonlySet<string> = new Set(['type', 'required']);

type FindViolation = (tool: Tool, side: Side, value: unknown) => Violation | undefined;

function violationFinder({ validate, report }: Watching): FindViolation {
  const schemas: Record<Side, WeakMap<Tool, { text: string; serial: number; uses: number }>> = {
    inputSchema: new WeakMap(),
    outputSchema: new WeakMap(),
  };
  const verdicts = new RecentMap<string, Violation | undefined>(2000);
  let serial = 0;
  return (tool, side, value) => {
    const json = isObject(tool.value[side]) ? jsonOf(value) : undefined;
    if (json === undefined) return undefined;
    if (!schemas[side].has(tool))
      schemas[side].set(tool, { text: JsonSpan.of(tool.json).get(side)?.raw ?? '{}', serial: serial++, uses: 0 });
    const schema = schemas[side].get(tool)!;
    const key = `${schema.serial} ${fingerprint(json)}`;
    if (verdicts.has(key)) return verdicts.get(key);
    if (++schema.uses > ALWAYS_VALIDATED && schema.uses % THEN_ONE_IN !== 0) return undefined;
    const { violations, unchecked, isLate } = validate(schema.text, json);
    if (isLate)
      report(WIRE['slow-schema'], {
        message: `The value was not checked against ${side}, as ${unchecked}.`,
        tool: tool.name,
      });
    // A schema that cannot be run is not tried again on every call.
    if (unchecked) schema.uses = Math.max(schema.uses, ALWAYS_VALIDATED);
    const isMasked = json.includes('[masked:');
    const violation = violations.find(({ keyword }) => !isMasked || STRUCTURAL.has(keyword));
    verdicts.set(key, violation);
    return violation;
  };
}

const describe = ({ pointer, message }: Violation): string =>
  oneLine(pointer ? `${pointer}: ${message}` : message, 200);

interface Outcome {
  name: string | undefined;
  result: JsonObject;
  pointer: string;
}

function checkOutcome(outcome: Outcome, seen: Seen, { report, toolNamed }: Watching, find: FindViolation): void {
  const { name, result, pointer } = outcome;
  const reader = new ShapeReader(seen.revision);
  reader.toolResult(result, pointer);
  for (const flaw of reader.flaws) report(WIRE['tool-result'], { ...flaw, tool: name });
  const tool = name === undefined ? undefined : toolNamed(name);
  if (!tool || result.isError || !isObject(tool.value.outputSchema) || isBefore(seen.revision, '2025-06-18')) return;
  if (result.structuredContent === undefined) {
    const message = 'The tool declares an outputSchema, but its result has no structuredContent.';
    return report(WIRE['missing-structured-content'], { message, pointer, tool: name });
  }
  const violation = find(tool, 'outputSchema', result.structuredContent);
  if (violation)
    report(WIRE['output-mismatch'], {
      message: `structuredContent breaks the outputSchema. ${describe(violation)}`,
      pointer: `${pointer}/structuredContent${violation.pointer}`,
      tool: name,
    });
}

export const watchToolCalls: Observer = (watching) => {
  const find = violationFinder(watching);
  const toolOfTask = new RecentMap<unknown, string | undefined>(1000);
  return (seen) => {
    const answer = answerOf(seen);
    if (!answer) return;
    const { method, params, result } = answer;
    if (method === 'tools/call') {
      const name = asString(seen.tool);
      const task = createdTask(result);
      if (task) return void toolOfTask.set(task.taskId, name);
      if (isModern(seen) && typeof result.resultType === 'string' && result.resultType !== 'complete') return;
      checkOutcome({ name, result, pointer: '/result' }, seen, watching, find);
      const tool = name === undefined || result.isError ? undefined : watching.toolNamed(name);
      const violation = tool && find(tool, 'inputSchema', params.arguments ?? {});
      if (violation)
        watching.report(WIRE['accepted-invalid-arguments'], {
          message: `The client sent arguments that break the inputSchema, and the server reported success. ${describe(violation)}`,
          tool: name,
        });
    } else if (toolOfTask.has(params.taskId)) {
      const name = toolOfTask.get(params.taskId);
      if (method === 'tasks/result') checkOutcome({ name, result, pointer: '/result' }, seen, watching, find);
      else if (method === 'tasks/get' && isModern(seen) && result.status === 'completed' && isObject(result.result))
        checkOutcome({ name, result: result.result, pointer: '/result/result' }, seen, watching, find);
    }
  };
};
