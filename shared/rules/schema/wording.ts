/** What a model and a host are told about a tool: its name, its descriptions and its hints. */
import { asObject, asString, isObject } from '../../json/value.ts';
import type { SchemaNode } from '../../schema/walk.ts';
import type { Tool } from '../rule.ts';
import { HINTS } from './entry.ts';
import type { SchemaGraph } from './graph.ts';
import { type Flag, RULES } from './rules.ts';
import { show, showAll } from './values.ts';

const MAX_NAME_LENGTH = 128;
const PLACEHOLDER = /^(?:todo|tbd|fixme|na|none|null|undefined|test|(?:a|my)?tool|(?:no|tool)?description)?$/;
/** A description that is longer than this says something, whatever it is. */
const LONGEST_USELESS = 140;

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

export function checkName({ value: { name } }: Tool, taken: Set<string>, flag: Flag): void {
  if (typeof name !== 'string') return;
  if (taken.has(name)) flag(RULES['duplicate-name'], '/name', `An earlier tool is also named ${show(name)}.`);
  taken.add(name);
  const unusual = name.match(/[^\w.-]/gu);
  if (unusual) flag(RULES['unusual-name'], '/name', `The name contains ${showAll([...new Set(unusual)])}.`);
  else if (name === '' || name.length > MAX_NAME_LENGTH)
    flag(RULES['unusual-name'], '/name', `The name has ${name.length} characters.`);
}

export function checkDescription({ name, value }: Tool, flag: Flag): void {
  const description = asString(value.description)?.trim();
  if (!description) return flag(RULES['missing-description'], '/description', 'The model has only the name to go by.');
  if (description.length > LONGEST_USELESS) return;
  const letters = lettersOf(description);
  if (PLACEHOLDER.test(letters) || letters === lettersOf(name))
    flag(RULES['useless-description'], '/description', `The description is only ${show(description)}.`);
}

export function checkAnnotations({ value }: Tool, revision: string | undefined, flag: Flag): void {
  const annotations = asObject(value.annotations);
  // The first revision had no annotations.
  if (revision === '2024-11-05' || HINTS.some((hint) => hint in annotations)) return;
  flag(RULES['missing-annotations'], '/annotations', 'Nothing says whether the tool only reads, or can destroy data.');
}

const hasDescription = (node: SchemaNode | undefined): boolean =>
  Boolean(asString(asObject(node?.value).description)?.trim());

export function checkParameters(graph: SchemaGraph, flag: Flag): void {
  const isDescribed = (node: SchemaNode): boolean =>
    hasDescription(node) ||
    graph
      .successors(node, (keyword) => keyword.endsWith('Of'))
      .some((next) => hasDescription(next) || hasDescription(graph.targetOf(next)));
  const bare = graph.nodes.filter(
    (node) =>
      node.keyword === 'properties' && node.parent === graph.nodes[0] && isObject(node.value) && !isDescribed(node),
  );
  if (bare[0])
    flag(
      RULES['undescribed-parameters'],
      bare[0].pointer,
      `Nothing describes ${showAll(bare.map(({ name }) => name))}.`,
    );
}
