/** References that lead nowhere, go round for ever, or multiply. */
import { formatCount } from '../../format.ts';
import { depthFirst } from '../../schema/depth-first.ts';
import type { SchemaNode } from '../../schema/walk.ts';
import { DEFINITIONS, IN_PLACE, referenceOf, type SchemaGraph } from './graph.ts';
import { type Flag, RULES } from './rules.ts';
import { show } from './values.ts';

const MOST_INLINED = 10_000;
/** A schema that is simply large has not exploded. */
const MOST_GROWTH = 10;

/** A reference back into a schema that is still being inlined counts as one. */
function inlinedSize(graph: SchemaGraph, root: SchemaNode): number {
  const sizes = new Map<SchemaNode, number>();
  depthFirst([root], {
    next: (node) => graph.successors(node, (keyword) => !DEFINITIONS.has(keyword)),
    onDone: (node, next) =>
      sizes.set(
        node,
        next.reduce((size, child) => size + (sizes.get(child) ?? 1), 1),
      ),
  });
  return sizes.get(root)!;
}

export function checkReferences(graph: SchemaGraph, flag: Flag): void {
  const referring = graph.nodes.filter((node) => referenceOf(node) !== undefined);
  if (referring.length === 0) return;
  for (const node of referring) {
    if (graph.targetOf(node)) continue;
    const reference = show(referenceOf(node));
    if (graph.isRemote(node)) flag(RULES['remote-ref'], `${node.pointer}/$ref`, `${reference} is in another document.`);
    else flag(RULES['dangling-ref'], `${node.pointer}/$ref`, `There is no schema at ${reference}.`);
  }
  depthFirst(referring, {
    next: (node) => graph.successors(node, (keyword) => IN_PLACE.has(keyword)),
    onLoop: (node) =>
      flag(
        RULES['ref-loop'],
        node.pointer,
        'This schema leads back to itself for the same value, so a validator may never finish.',
      ),
  });
  const root = graph.nodes[0]!;
  const size = inlinedSize(graph, root);
  if (size <= Math.max(MOST_INLINED, graph.nodes.length * MOST_GROWTH)) return;
  const inlined = size > 1e9 ? 'over a billion' : formatCount(size);
  flag(
    RULES['ref-explosion'],
    root.pointer,
    `Its ${formatCount(graph.nodes.length)} schemas become ${inlined} when the references are inlined.`,
  );
}
