/** JSON as people keep it in files: with comments and trailing commas. */
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

/** The library's parser recurses, and has no limit of its own. */
function withinStack<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw error instanceof RangeError ? new Error('it is nested too deeply to be read.', { cause: error }) : error;
  }
}

export function parseJsoncTree(text: string): Node {
  const errors: ParseError[] = [];
  const tree = withinStack(() => parseTree(text, errors, { allowTrailingComma: true }));
  const [first] = errors;
  if (!first) return tree!;
  const lines = text.slice(0, first.offset).split('\n');
  const problem = printParseErrorCode(first.error)
    .replace(/(?<=[a-z])[A-Z]/g, ' $&')
    .toLowerCase();
  throw new Error(`line ${lines.length}, column ${lines.at(-1)!.length + 1}: ${problem}.`);
}

function plain(node: Node, text: string): string {
  const children = node.children?.map((child) => plain(child, text));
  if (!children) return text.slice(node.offset, node.offset + node.length);
  if (node.type === 'property') return children.join(':');
  return node.type === 'object' ? `{${children.join(',')}}` : `[${children.join(',')}]`;
}

/** The same value as strict JSON, with its numbers as written. A fault is named by its line. */
export const strictJson = (text: string): string => withinStack(() => plain(parseJsoncTree(text), text));
