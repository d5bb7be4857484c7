/** Required names that nothing describes, or that the same schema forbids. */
import { asArray, asObject, type JsonObject } from '../../json/value.ts';
import type { SchemaNode } from '../../schema/walk.ts';
import { DEFINITIONS, IN_PLACE, referenceOf, type SchemaGraph } from './graph.ts';
import { type Flag, RULES } from './rules.ts';
import { showAll } from './values.ts';

const MOST_RELATIVES = 200;

/** The properties of every schema that applies to the same value. Undefined when other names may be meant too. */
function propertiesAround(node: SchemaNode, graph: SchemaGraph): JsonObject[] | undefined {
  let top = node;
  while (top.parent && IN_PLACE.has(top.keyword)) top = top.parent;
  // A definition without properties is a mixin: whoever refers to it describes the names.
  if (DEFINITIONS.has(top.keyword) && !asObject(top.value).properties) return undefined;
  const relatives = new Set([top]);
  const properties: JsonObject[] = [];
  for (const relative of relatives) {
    const schema = asObject(relative.value);
    if (schema.patternProperties || schema.additionalProperties || schema.unevaluatedProperties) return undefined;
    if (referenceOf(relative) !== undefined && !graph.targetOf(relative)) return undefined;
    if (graph.childrenOf(relative).length > MOST_RELATIVES && relative !== node) return undefined;
    properties.push(asObject(schema.properties));
    for (const next of graph.successors(relative, (keyword) => IN_PLACE.has(keyword))) relatives.add(next);
    if (relatives.size > MOST_RELATIVES) return undefined;
  }
  return properties;
}

export function checkRequired(node: SchemaNode, schema: JsonObject, graph: SchemaGraph, flag: Flag): void {
  const own = asObject(schema.properties);
  const missing = asArray(schema.required).filter(
    (name): name is string => typeof name === 'string' && !Object.hasOwn(own, name),
  );
  if (missing.length === 0) return;
  const pointer = `${node.pointer}/required`;
  if (schema.additionalProperties === false && !schema.patternProperties)
    return flag(
      RULES['forbidden-required'],
      pointer,
      `It requires ${showAll(missing)}, which additionalProperties: false forbids.`,
    );
  const around = propertiesAround(node, graph);
  const unknown = around ? missing.filter((name) => !around.some((properties) => Object.hasOwn(properties, name))) : [];
  if (unknown.length > 0)
    flag(RULES['unknown-required'], pointer, `It requires ${showAll(unknown)}, but has no such property.`);
}
