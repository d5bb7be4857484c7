import type { SchemaNode } from './walk.ts';

interface Search {
  next(node: SchemaNode): SchemaNode[];
  onLoop?(from: SchemaNode): void;
  onDone?(node: SchemaNode, next: SchemaNode[]): void;
}

/** Keeps its own stack, since a chain of references can be as long as the document. */
export function depthFirst(starts: SchemaNode[], search: Search): void {
  const isOpen = new Map<SchemaNode, boolean>();
  const stack: { node: SchemaNode; next: SchemaNode[]; taken: number }[] = [];
  const enter = (node: SchemaNode): void => {
    isOpen.set(node, true);
    stack.push({ node, next: search.next(node), taken: 0 });
  };
  for (const start of starts) {
    if (!isOpen.has(start)) enter(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const node = top.next[top.taken++];
      if (!node) {
        stack.pop();
        isOpen.set(top.node, false);
        search.onDone?.(top.node, top.next);
      } else if (!isOpen.has(node)) enter(node);
      else if (isOpen.get(node)) search.onLoop?.(top.node);
    }
  }
}
