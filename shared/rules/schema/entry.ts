/** Whether an entry of the list is a tool at all, in the revision that is in force. */
import { childPointer } from '../../json/pointer.ts';
import { asObject, isObject, tryParse } from '../../json/value.ts';
import { problemsOf } from '../../protocol/catalog.ts';
import { MODERN_REVISION } from '../../protocol/revisions.ts';
import type { Tool } from '../rule.ts';
import { SIDES } from '../tool.ts';
import { type Flag, RULES } from './rules.ts';

export const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'];

/** A problem begins with its path, in which the name of a property is not escaped. */
function pointerOf(problem: string): string {
  const [, properties, name] = /^(\/\w+\/properties)\/(.*) must be a schema\.$/s.exec(problem) ?? [];
  if (properties) return childPointer(properties, name!);
  return /^(\/.*?\/x-mcp-header|\/\S*) /s.exec(problem)?.[1] ?? '';
}

export function checkEntry({ value, json }: Tool, revision: string | undefined, flag: Flag): void {
  const isLegacy = revision !== undefined && revision < MODERN_REVISION;
  const invalid = (pointer: string, message: string): void => flag(RULES['invalid-tool'], pointer, message);
  for (const problem of problemsOf('tools', 'name' in value ? value : tryParse(json))) {
    const pointer = pointerOf(problem);
    // The mark means nothing before the modern revision.
    if (!isLegacy || !pointer.endsWith('/x-mcp-header')) invalid(pointer, problem);
  }
  const annotations = asObject(value.annotations);
  for (const hint of HINTS)
    if (hint in annotations && typeof annotations[hint] !== 'boolean')
      invalid(`/annotations/${hint}`, `/annotations/${hint} must be true, false or left out.`);
  if (isLegacy && revision >= '2025-06-18' && isObject(value.outputSchema) && value.outputSchema.type !== 'object')
    invalid('/outputSchema/type', `In ${revision}, /outputSchema/type must be "object".`);
  for (const side of SIDES) {
    const properties = asObject(asObject(value[side]).properties);
    for (const name in properties)
      if (typeof properties[name] === 'boolean')
        flag(
          RULES['boolean-property'],
          childPointer(`/${side}/properties`, name),
          `The schema of ${name} is ${properties[name]}, not an object.`,
        );
  }
}
