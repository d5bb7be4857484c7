/** Keywords that are each well formed, and contradict one another. */
import { asObject, type JsonObject } from '../../json/value.ts';
import { allowsType } from '../../schema/types.ts';
import type { SchemaNode } from '../../schema/walk.ts';
import { boundOf, RANGES } from './bounds.ts';
import type { SchemaGraph } from './graph.ts';
import { type Flag, RULES } from './rules.ts';
import { canonical, declaredTypes, show, showAll, typeOf } from './values.ts';

/** OpenAPI's `nullable` is no keyword of JSON Schema, but common validators honour it. */
function fitsType(schema: JsonObject, value: unknown): boolean {
  const types = declaredTypes(schema);
  return !types || allowsType(types, typeOf(value)) || (value === null && schema.nullable === true);
}

const MOST_STEPS = 50;

/** Looks at types and choices, through references and unions. When it runs out of steps, the value fits. */
function fits(start: SchemaNode, value: unknown, graph: SchemaGraph): boolean {
  const text = canonical(value);
  let steps = 0;
  const visit = (node: SchemaNode): boolean => {
    if (++steps > MOST_STEPS) return true;
    const schema = asObject(node.value);
    if (!fitsType(schema, value)) return false;
    if (Array.isArray(schema.enum) && !schema.enum.includes(value))
      if (typeof value !== 'object' || !schema.enum.some((choice) => canonical(choice) === text)) return false;
    const under = (keyword: string): SchemaNode[] =>
      keyword in schema ? graph.childrenOf(node).filter((child) => child.keyword === keyword) : [];
    const target = graph.targetOf(node);
    const unions = [under('anyOf'), under('oneOf')];
    return (
      (!target || visit(target)) &&
      under('allOf').every(visit) &&
      unions.every((union) => union.length === 0 || union.some(visit))
    );
  };
  return visit(start);
}

export function checkDefault(node: SchemaNode, schema: JsonObject, graph: SchemaGraph, flag: Flag): void {
  if (!('default' in schema) || fits(node, schema.default, graph)) return;
  const pointer = `${node.pointer}/default`;
  if (schema.default === null)
    flag(RULES['null-default'], pointer, 'The default is null, which the schema does not accept.');
  else
    flag(
      RULES['wrong-default'],
      pointer,
      `The default, ${show(schema.default)}, is not among the types or choices that the schema accepts.`,
    );
}

export function checkChoices(schema: JsonObject, pointer: string, flag: Flag): void {
  const keyword = 'const' in schema ? 'const' : 'enum';
  const choices = keyword === 'const' ? [schema.const] : schema.enum;
  if (!Array.isArray(choices)) return;
  const at = `${pointer}/${keyword}`;
  if (choices.length === 0) return flag(RULES['impossible-enum'], at, 'The list of choices is empty.');
  const wrong = choices.filter((choice) => !fitsType(schema, choice));
  if (wrong.length === 0) return;
  const rule = wrong.length === choices.length ? RULES['impossible-enum'] : RULES['wrong-enum'];
  flag(rule, at, `The type ${show(schema.type)} rules out ${showAll(wrong)}.`);
}

export function checkBounds(schema: JsonObject, pointer: string, flag: Flag): void {
  for (const [lowerKeyword, upperKeyword, concerned] of RANGES) {
    if (!(upperKeyword in schema || 'exclusiveMaximum' in schema)) continue;
    const types = declaredTypes(schema);
    if (types && !types.some((type) => concerned.includes(type))) continue;
    const isInteger = types?.includes('number') === false;
    const lower = boundOf(schema, lowerKeyword, isInteger);
    const upper = boundOf(schema, upperKeyword, isInteger);
    if (!lower || !upper) continue;
    if (lower.limit < upper.limit || (lower.limit === upper.limit && !lower.isExclusive && !upper.isExclusive))
      continue;
    const both = [lower, upper].map(({ keyword }) => `${keyword} ${show(schema[keyword])}`).join(' and ');
    flag(RULES['impossible-bounds'], `${pointer}/${lower.keyword}`, `No ${types?.[0] ?? 'value'} meets both ${both}.`);
  }
}
