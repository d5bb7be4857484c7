/** A bounded piece of a JSON value, small enough to send to the window and draw at once. */
import type { JsonSpan, JsonType } from './span.ts';

export interface JsonNode {
  key?: string;
  type: JsonType;
  start: number;
  /** Length of the value's text. */
  length: number;
  /** The text as written: whole for short values, else its beginning. */
  preview: string;
  /** Present when the node starts out open. */
  page?: JsonPage;
}

export interface JsonPage {
  nodes: JsonNode[];
  /** Where to continue, when there are more children. */
  next?: number;
}

const PAGE_SIZE = 50;
const OPEN_NODES = 70;
const OPEN_DEPTH = 6;
const SCALAR_PREVIEW = 600;
const CONTAINER_PREVIEW = 90;

function nodeOf(span: JsonSpan): JsonNode {
  return {
    key: span.key,
    type: span.type,
    start: span.start,
    length: span.end - span.start,
    preview: span.raw.slice(0, span.isContainer ? CONTAINER_PREVIEW : SCALAR_PREVIEW),
  };
}

export function pageOf(container: JsonSpan, after?: number): JsonPage {
  const nodes: JsonNode[] = [];
  for (const child of container.children(after)) {
    const last = nodes[PAGE_SIZE - 1];
    if (last) return { nodes, next: last.start + last.length };
    nodes.push(nodeOf(child));
  }
  return { nodes };
}

/** Opens the value level by level, for as long as a whole level fits on about two screens. */
export function treeOf(span: JsonSpan): JsonNode {
  const root = nodeOf(span);
  let level = [root];
  let shown = 0;
  for (let depth = 0; depth < OPEN_DEPTH && shown < OPEN_NODES; depth++) {
    const containers = level.filter((node) => node.type === 'object' || node.type === 'array');
    const pages = containers.map((node) => pageOf(span.at(node.start)));
    level = pages.flatMap((page) => page.nodes);
    shown += level.length;
    if (depth > 0 && shown > OPEN_NODES) break;
    containers.forEach((node, index) => (node.page = pages[index]));
  }
  return root;
}
