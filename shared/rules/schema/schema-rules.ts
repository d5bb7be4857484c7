/** Checks each tool's definition against the specification and JSON Schema, whatever the host. */
import { isObject } from '../../json/value.ts';
import type { SchemaNode } from '../../schema/walk.ts';
import type { Catalog, Report, RuleSet, Tool } from '../rule.ts';
import { nodesIn, SIDES } from '../tool.ts';
import { checkBounds, checkChoices, checkDefault } from './constraints.ts';
import { checkEntry } from './entry.ts';
import { SchemaGraph } from './graph.ts';
import { checkKeywords, DEFAULT_DIALECT, type Dialect, dialectOf, isKeyword, isSchema } from './keywords.ts';
import { checkPatterns, type JudgedPatterns } from './patterns.ts';
import { checkReferences } from './references.ts';
import { checkRequired } from './required.ts';
import { type Flag, RULES } from './rules.ts';
import { isTooDeep, MAX_DEPTH, show } from './values.ts';
import { checkAnnotations, checkDescription, checkName, checkParameters } from './wording.ts';

/** A condition describes values that may be refused, so it need not be one that a value can meet. */
function isInCondition(start: SchemaNode): boolean {
  for (let node: SchemaNode | undefined = start; node; node = node.parent)
    if (node.keyword === 'not' || node.keyword === 'if') return true;
  return false;
}

function checkNodes(graph: SchemaGraph, dialect: Dialect, judged: JudgedPatterns, flag: Flag): void {
  for (const node of graph.nodes) {
    const { value, pointer } = node;
    if (!isSchema(value) && isKeyword(node.keyword, dialect))
      flag(RULES['invalid-keyword'], pointer, `A schema must stand here, but it is ${show(value)}.`);
    if (!isObject(value)) continue;
    checkKeywords(value, pointer, dialect, flag);
    checkPatterns(value, pointer, judged, flag);
    if (isInCondition(node)) continue;
    checkRequired(node, value, graph, flag);
    checkDefault(node, value, graph, flag);
    checkChoices(value, pointer, flag);
    checkBounds(value, pointer, flag);
  }
}

function checkSchemas(tool: Tool, judged: JudgedPatterns, flag: Flag): void {
  for (const side of SIDES) {
    const root = tool.value[side];
    if (!isObject(root)) continue;
    const graph = new SchemaGraph(nodesIn(tool, side));
    const dialect = dialectOf(root);
    if (side === 'inputSchema') checkParameters(graph, flag);
    if (!dialect) {
      flag(
        RULES['unsupported-dialect'],
        `/${side}/$schema`,
        `${show(root.$schema)} is not a known dialect, so the schema's keywords were not checked.`,
      );
      continue;
    }
    if (side === 'outputSchema' && dialect !== DEFAULT_DIALECT)
      flag(
        RULES['older-output-dialect'],
        `/${side}/$schema`,
        `The output schema is in ${dialect}, which hosts need not support.`,
      );
    checkNodes(graph, dialect, judged, flag);
    checkReferences(graph, flag);
  }
}

/** One broken place can be noticed by several checks, and the first says it best. */
function flagFor(tool: Tool, report: Report): Flag {
  const broken = new Set<string>();
  return (rule, pointer, message) => {
    if (broken.has(pointer)) return;
    if (rule === RULES['invalid-tool'] || rule === RULES['invalid-keyword']) broken.add(pointer);
    report(rule, { tool: tool.name, pointer, message });
  };
}

function checkCatalog({ tools, revision }: Catalog, report: Report): void {
  const names = new Set<string>();
  const judged: JudgedPatterns = new Map();
  for (const tool of tools) {
    const flag = flagFor(tool, report);
    if (tool.json.length > 2 * MAX_DEPTH && isTooDeep(tool.value))
      flag(RULES['too-deep'], '', `The definition is over ${MAX_DEPTH} levels deep, so its schemas were not checked.`);
    else {
      checkEntry(tool, revision, flag);
      checkSchemas(tool, judged, flag);
    }
    // Advice is no help to an entry that has not even a name.
    if (typeof tool.value.name !== 'string') continue;
    checkName(tool, names, flag);
    checkDescription(tool, flag);
    checkAnnotations(tool, revision, flag);
  }
}

export const SCHEMA_RULES: RuleSet = { name: 'Schemas', rules: Object.values(RULES), checkCatalog };
