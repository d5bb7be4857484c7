/** A schema as what it says, whichever way it is written: in place, behind a reference, or in parts. */
import { childPointer } from '../../json/pointer.ts';
import { asArray, asObject, type JsonObject } from '../../json/value.ts';
import { TYPES } from '../../schema/types.ts';
import type { SchemaNode } from '../../schema/walk.ts';
import { DEFINITIONS, type SchemaGraph } from '../schema/graph.ts';
import { canonical, declaredTypes, typeOf } from '../schema/values.ts';

/** Keywords that explain a value and do not constrain it. */
export const WORDING = new Set(['title', 'description', 'examples', '$comment']);
const PLUMBING = new Set([...DEFINITIONS, '$id', '$anchor']);
const MOST_PARTS = 100;

export interface View {
  /** Of the part that gives the type, so that a reference points at its target. */
  pointer: string;
  /** Has no prototype, so a server's keyword can have any name. */
  keywords: JsonObject;
  /** Where each keyword is written. */
  holders: Map<string, SchemaNode>;
  children: Map<string, SchemaNode[]>;
  /** Parts that could not be merged, because they set a keyword differently. */
  clashing: SchemaNode[];
  isNever: boolean;
}

export const pointerTo = (view: View, keyword: string): string =>
  view.holders.has(keyword) ? childPointer(view.holders.get(keyword)!.pointer, keyword) : view.pointer;

export const childrenUnder = (view: View, keyword: string): SchemaNode[] => view.children.get(keyword) ?? [];

function clashes(view: View, keyword: string, value: unknown): boolean {
  if (!(keyword in view.keywords) || WORDING.has(keyword) || keyword === 'default' || keyword === 'required')
    return false;
  if (keyword === 'properties')
    return Object.keys(asObject(value)).some((name) => Object.hasOwn(asObject(view.keywords.properties), name));
  return canonical(value) !== canonical(view.keywords[keyword]);
}

/** Merges the nodes with what they refer to and with their `allOf`. No nodes give the schema that accepts anything. */
export function viewOf(nodes: SchemaNode[], graph: SchemaGraph, pointer: string): View {
  const view: View = {
    pointer,
    keywords: Object.create(null),
    holders: new Map(),
    children: new Map(),
    clashing: [],
    isNever: false,
  };
  const parts = new Set(nodes);
  let merged = 0;
  for (const part of parts) {
    const target = graph.targetOf(part);
    const entries = Object.entries(asObject(part.value)).filter(
      ([keyword]) => !PLUMBING.has(keyword) && keyword !== 'allOf' && !(keyword === '$ref' && target),
    );
    if (++merged > MOST_PARTS || entries.some(([keyword, value]) => clashes(view, keyword, value))) {
      view.clashing.push(part);
      continue;
    }
    view.isNever ||= part.value === false;
    for (const [keyword, value] of entries) {
      const known = view.keywords[keyword];
      if (!(keyword in view.keywords)) {
        view.keywords[keyword] = value;
        view.holders.set(keyword, part);
      } else if (keyword === 'required') view.keywords.required = [...asArray(known), ...asArray(value)];
      else if (keyword === 'properties') view.keywords.properties = { ...asObject(known), ...asObject(value) };
    }
    for (const child of graph.childrenOf(part)) {
      if (child.keyword === 'allOf') parts.add(child);
      else if (view.children.has(child.keyword)) view.children.get(child.keyword)!.push(child);
      else if (!DEFINITIONS.has(child.keyword)) view.children.set(child.keyword, [child]);
    }
    if (target) parts.add(target);
  }
  view.pointer = view.holders.get('type')?.pointer ?? pointer;
  return view;
}

/** Undefined when any value of the type will do. */
export function choicesOf({ keywords }: Pick<View, 'keywords'>): unknown[] | undefined {
  if ('const' in keywords) return [keywords.const];
  return Array.isArray(keywords.enum) ? keywords.enum : undefined;
}

export function typesOf(view: View): string[] {
  const choices = choicesOf(view);
  return declaredTypes(view.keywords) ?? (choices ? [...new Set(choices.map(typeOf))] : TYPES);
}

export const kindOf = (view: View): string[] =>
  [...new Set(typesOf(view).map((type) => (type === 'integer' ? 'number' : type)))].toSorted();

export const isClosed = ({ keywords }: View): boolean =>
  keywords.additionalProperties === false || keywords.unevaluatedProperties === false;
