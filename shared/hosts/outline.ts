/** Where the members of a config stand in its text, so that an edit can leave all else as it was. */
import type { Node } from 'jsonc-parser';
import { parseJsoncTree } from '../json/jsonc.ts';

/** A member with its key, or an item of a list. */
export interface Piece {
  /** From the root. An item's last step is its index. */
  path: string[];
  start: number;
  valueStart: number;
  end: number;
  /** What its key has before the last name, such as `env.` in TOML. */
  prefix: string;
  /** All that stand between the same brackets. Absent for a line of TOML. */
  siblings?: Piece[];
  /** Present when its value has brackets. */
  children?: Piece[];
  /** A `[table]` line of TOML. */
  isHeader?: boolean;
}

export interface Syntax {
  /** Every piece at or under a path, in the order of the text. */
  outline(text: string, under: string[]): Piece[];
  member(key: string, value: string): string;
}

export const isUnder = (path: string[], under: string[]): boolean => under.every((step, at) => path[at] === step);

const TRIVIA = /(?:\s+|\/\/.*|#.*|\/\*[^]*?\*\/)*/y;

/** The first place from `at` that is neither blank nor a comment, in either syntax. */
export function skipTrivia(text: string, at: number): number {
  TRIVIA.lastIndex = at;
  return at + TRIVIA.exec(text)![0].length;
}

const valueOf = (node: Node): Node => (node.type === 'property' ? node.children![1]! : node);

function jsonPiece(node: Node, path: string[], siblings: Piece[], all: Piece[]): Piece {
  const value = valueOf(node);
  const end = value.offset + value.length;
  const piece: Piece = { path, start: node.offset, valueStart: value.offset, end, prefix: '', siblings };
  all.push(piece);
  if (!value.children) return piece;
  piece.children = [];
  for (const [index, child] of value.children.entries()) {
    const step = String(child.type === 'property' ? child.children![0]!.value : index);
    piece.children.push(jsonPiece(child, [...path, step], piece.children, all));
  }
  return piece;
}

export const JSON_SYNTAX: Syntax = {
  outline(text, under) {
    let node: Node | undefined = parseJsoncTree(text.replace(/^\ufeff/, ' '));
    // Of two members with one key, a host reads the last.
    for (const step of under)
      node = node && valueOf(node).children?.findLast(({ children }) => children?.[0]?.value === step);
    const all: Piece[] = [];
    if (node) jsonPiece(node, under, [], all);
    return all;
  },
  member: (key, value) => `${JSON.stringify(key)}: ${value}`,
};
