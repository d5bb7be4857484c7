/** Lists the schemas inside a parsed schema. It follows no reference, so it always ends. */
import { childPointer } from '../json/pointer.ts';
import { isObject } from '../json/value.ts';

export interface SchemaNode {
  /** Whatever stands where a schema should. */
  value: unknown;
  pointer: string;
  /** The keyword that holds it; empty for the root. */
  keyword: string;
  /** Its name, under `properties` or `$defs`. */
  name?: string;
  parent?: SchemaNode;
}

const BY_NAME = new Set(['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas']);
const IN_LIST = new Set(['allOf', 'anyOf', 'oneOf', 'prefixItems', 'items']);
const ALONE = new Set(
  'items additionalItems additionalProperties unevaluatedItems unevaluatedProperties contains propertyNames not if then else'.split(
    ' ',
  ),
);

/** Parents come before their children. */
export function nodesOf(root: unknown, pointer: string): SchemaNode[] {
  const nodes: SchemaNode[] = [{ value: root, pointer, keyword: '' }];
  for (const parent of nodes) {
    if (!isObject(parent.value)) continue;
    for (const [keyword, held] of Object.entries(parent.value)) {
      if (Array.isArray(held) && IN_LIST.has(keyword))
        held.forEach((value, index) =>
          nodes.push({ value, pointer: `${parent.pointer}/${keyword}/${index}`, keyword, parent }),
        );
      else if (ALONE.has(keyword))
        nodes.push({ value: held, pointer: `${parent.pointer}/${keyword}`, keyword, parent });
      else if (BY_NAME.has(keyword) && isObject(held))
        for (const [name, value] of Object.entries(held))
          nodes.push({ value, pointer: childPointer(`${parent.pointer}/${keyword}`, name), keyword, name, parent });
    }
  }
  return nodes;
}
