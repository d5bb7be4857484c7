/** A call may take more than one request: rounds of input, or a task that is polled. */
import type { JsonSpan } from '../json/span.ts';
import { asObject, isObject, type JsonObject } from '../json/value.ts';
import { objectOf } from '../json/write.ts';
import { listOfMethod } from './catalog.ts';

export const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';

/** The params of `tools/call` and `prompts/get`, with the arguments as they were written. */
export const callParams = (name: string, args: string): string =>
  objectOf([
    ['name', JSON.stringify(name)],
    ['arguments', args],
  ]);

export type Task = JsonObject & { taskId: string };

/** The task that a result describes. 2025-11-25 wraps a new task in `task`; the extension does not. */
export function taskOf(result: JsonObject): Task | undefined {
  const task = isObject(result.task) ? result.task : result;
  return typeof task.taskId === 'string' && typeof task.status === 'string' ? (task as Task) : undefined;
}

export function createdTask(result: JsonObject): Task | undefined {
  return isObject(result.task) || result.resultType === 'task' ? taskOf(result) : undefined;
}

export const isFinished = (task: JsonObject): boolean =>
  task.status === 'completed' || task.status === 'failed' || task.status === 'cancelled';

export const isLaterRound = (params: JsonObject): boolean => 'inputResponses' in params || 'requestState' in params;

export function missingModernFields(method: string, result: JsonObject): string[] {
  const isCacheable = method === 'resources/read' || method === 'server/discover' || listOfMethod(method) !== undefined;
  return ['resultType', ...(isCacheable ? ['ttlMs', 'cacheScope'] : [])].filter((field) => !(field in result));
}

export const offers = (capabilities: JsonObject, ...path: string[]): boolean =>
  Boolean(path.reduce<unknown>((value, key) => asObject(value)[key], capabilities));

export const isReadOnlyTool = (tool: JsonSpan | undefined): boolean =>
  tool?.get('annotations')?.get('readOnlyHint')?.raw === 'true';

/** The methods of the protocol that change nothing outside their own session. */
export const onlyReads = (method: string): boolean =>
  listOfMethod(method) !== undefined ||
  /^(?:initialize|server\/discover|ping|resources\/(?:read|(?:un)?subscribe)|prompts\/get|completion\/complete|logging\/setLevel|tasks\/(?:get|list|result)|notifications\/roots\/list_changed)$/.test(
    method,
  );
