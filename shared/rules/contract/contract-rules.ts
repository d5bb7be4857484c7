/** What changed between two lists of tools, and whether it breaks those who relied on the first. */
import { differingPart } from '../../compare/differing-part.ts';
import { childPointer } from '../../json/pointer.ts';
import { asObject, isObject } from '../../json/value.ts';
import { maskSecrets } from '../../secrets/shapes.ts';
import type { Catalog, Report, Rule, RuleSet, Tool } from '../rule.ts';
import type { Flag } from '../schema/rules.ts';
import { canonical, isTooDeep, show } from '../schema/values.ts';
import { nodesIn, type Side } from '../tool.ts';
import type { Change } from './keyword-changes.ts';
import { RULES } from './rules.ts';
import { compareSchemas } from './schema-changes.ts';

export const CONTRACT_RULES: RuleSet = { name: 'Contract changes', rules: Object.values(RULES) };

/** A caller writes the input and reads the output, so one change has opposite effects on them. */
const VERDICTS: Record<Change, [input: Rule, output: Rule]> = {
  narrowed: [RULES['input-narrowed'], RULES['output-narrowed']],
  widened: [RULES['input-widened'], RULES['output-widened']],
  added: [RULES['input-widened'], RULES['output-narrowed']],
  'added-to-closed': [RULES['input-widened'], RULES['closed-output-extended']],
  opened: [RULES['input-widened'], RULES['closed-output-extended']],
  removed: [RULES['input-dropped'], RULES['output-removed']],
  'removed-from-closed': [RULES['input-narrowed'], RULES['output-removed']],
  default: [RULES['default-changed'], RULES['default-changed']],
  wording: [RULES['wording-changed'], RULES['wording-changed']],
  unclassified: [RULES.unclassified, RULES.unclassified],
};

/** The specification's default for each hint, which is also its less safe value. */
const ASSUMED_HINTS = new Map([
  ['readOnlyHint', false],
  ['destructiveHint', true],
  ['idempotentHint', false],
  ['openWorldHint', true],
]);
const WRITING_HINTS = new Set(['destructiveHint', 'idempotentHint']);

const TASK_VERDICTS = new Map<unknown, Rule>([
  ['required', RULES['execution-narrowed']],
  ['forbidden', RULES['execution-narrowed']],
  ['optional', RULES['input-widened']],
]);

const keysOf = (one: object, other: object): Set<string> => new Set([...Object.keys(one), ...Object.keys(other)]);

function compareAnnotations(before: unknown, after: unknown, flag: Flag): void {
  const [old, current] = [asObject(before), asObject(after)];
  for (const key of keysOf(old, current)) {
    const assumed = ASSUMED_HINTS.get(key);
    const [was, is] = [old[key] ?? assumed, current[key] ?? assumed];
    if (canonical(was) === canonical(is)) continue;
    const isMoot = current.readOnlyHint === true && WRITING_HINTS.has(key);
    const rule =
      assumed !== undefined && was === !assumed && !isMoot ? RULES['less-safe'] : RULES['annotations-changed'];
    flag(rule, childPointer('/annotations', key), `${key} was ${show(was)}, and is now ${show(is)}.`);
  }
}

function compareExecution(before: unknown, after: unknown, flag: Flag): void {
  const [old, current] = [asObject(before), asObject(after)];
  for (const key of keysOf(old, current)) {
    const assumed = key === 'taskSupport' ? 'forbidden' : undefined;
    const [was, is] = [old[key] ?? assumed, current[key] ?? assumed];
    if (canonical(was) === canonical(is)) continue;
    // One that is merely left out proves nothing, as not every revision has the field.
    const rule = (assumed && TASK_VERDICTS.get(current[key])) || RULES.unclassified;
    flag(rule, childPointer('/execution', key), `${key} was ${show(was)}, and is now ${show(is)}.`);
  }
}

function compareSide(before: Tool, after: Tool, side: Side, flag: Flag): void {
  const [was, is] = [before.value[side], after.value[side]];
  const isOutput = side === 'outputSchema';
  if (isObject(was) && isObject(is))
    compareSchemas(nodesIn(before, side), nodesIn(after, side), (change, pointer, message, isUnproved) => {
      const rule = VERDICTS[change][isOutput ? 1 : 0];
      flag(isUnproved && rule.severity === 'error' ? RULES.unclassified : rule, pointer, message);
    });
  else if (isOutput && isObject(was))
    flag(RULES['output-removed'], `/${side}`, 'The tool no longer has an output schema.');
  else if (isOutput && isObject(is)) flag(RULES['output-narrowed'], `/${side}`, 'The tool now has an output schema.');
  else flag(RULES.unclassified, `/${side}`, `${side} was ${show(was)}, and is now ${show(is)}.`);
}

function compareTools(before: Tool, after: Tool, flag: Flag): void {
  if (before.json === after.json) return;
  if (isTooDeep(before.value) || isTooDeep(after.value))
    return flag(RULES.unclassified, '', 'The definition changed, and is too deep to compare.');
  for (const key of keysOf(before.value, after.value)) {
    const [was, is] = [before.value[key], after.value[key]];
    if (canonical(was) === canonical(is)) continue;
    const pointer = childPointer('', key);
    if (key === 'inputSchema' || key === 'outputSchema') compareSide(before, after, key, flag);
    else if (key === 'annotations' && isObject(was ?? {}) && isObject(is ?? {})) compareAnnotations(was, is, flag);
    else if (key === 'execution' && isObject(was ?? {}) && isObject(is ?? {})) compareExecution(was, is, flag);
    else if (key === 'description') flag(RULES['description-changed'], pointer, describeEdit(was, is));
    else
      flag(
        key === 'title' || key === 'icons' ? RULES['wording-changed'] : RULES.unclassified,
        pointer,
        `${key} was ${show(was)}, and is now ${show(is)}.`,
      );
  }
}

/** Quotes from just before the first difference, since a long description often begins as it did. */
function describeEdit(before: unknown, after: unknown): string {
  if (typeof before !== 'string' || typeof after !== 'string')
    return `The description was ${show(before)}, and is now ${show(after)}.`;
  // An excerpt could start inside a secret, where its shape no longer shows.
  const [was, is] = [maskSecrets(before), maskSecrets(after)];
  const shared = differingPart(was, is).head;
  const excerpt = (text: string): string => show(shared > 20 ? `…${text.slice(shared - 20)}` : text);
  return `The description read ${excerpt(was)}, and now reads ${excerpt(is)}.`;
}

/** A name that is repeated stands for its first tool. */
const byName = ({ tools }: Catalog): Map<string, Tool> => new Map(tools.toReversed().map((tool) => [tool.name, tool]));

/** A pointer leads into the new definition: to what changed, or to what held a part that is gone. */
export function compareCatalogs(before: Catalog, after: Catalog, report: Report): void {
  const [old, current] = [byName(before), byName(after)];
  for (const name of new Set([...before.tools, ...after.tools].map((tool) => tool.name))) {
    // A definition that is used in several places changed only once.
    const told = new Set<string>();
    const flag: Flag = (rule, pointer, message) => {
      if (told.size < told.add(`${rule.id} ${pointer} ${message}`).size) report(rule, { tool: name, pointer, message });
    };
    const [was, is] = [old.get(name), current.get(name)];
    if (was && is) compareTools(was, is, flag);
    else if (was) flag(RULES['tool-removed'], '', `${name} is no longer listed.`);
    else flag(RULES['tool-added'], '', `${name} was not listed before.`);
  }
}
