/** The outline of TOML that is known to be valid. The parser gives values, but not where they stand. */
import { parse } from 'smol-toml';
import { isUnder, type Piece, skipTrivia, type Syntax } from './outline.ts';

const KEY = /[ \t]*([\w-]+|'[^']*'|"(?:[^"\\]|\\.)*")[ \t]*(\.[ \t]*)?/y;
const SCALAR = /"""(?:[^\\]|\\[^])*?"{3,5}|'''[^]*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|[^\s,\]}#]+(?: \d[^\s,\]}#]*)?/y;

class Scanner {
  readonly pieces: Piece[] = [];
  private at = 0;

  constructor(private readonly text: string) {
    let table: string[] = [];
    while (this.skip() !== undefined) {
      if (text[this.at] === '[') table = this.header();
      else this.member(table);
    }
  }

  private skip(): string | undefined {
    return this.text[(this.at = skipTrivia(this.text, this.at))];
  }

  private take(pattern: RegExp): RegExpExecArray {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (!match) throw new Error('It is written in a form of TOML that Tapline cannot edit.');
    this.at = pattern.lastIndex;
    return match;
  }

  private key(): { steps: string[]; prefix: string } {
    const start = this.at;
    const steps: string[] = [];
    for (;;) {
      const prefix = this.text.slice(start, this.at);
      const [, name, dot] = this.take(KEY);
      steps.push(/^["']/.test(name!) ? String(parse(`key = ${name}`).key) : name!);
      if (!dot) return { steps, prefix };
    }
  }

  private header(): string[] {
    const start = this.take(/\[+/y).index;
    const { steps: path } = this.key();
    this.take(/\]+/y);
    this.pieces.push({ path, start, valueStart: this.at, end: this.at, prefix: '', isHeader: true });
    return path;
  }

  private member(table: string[], siblings?: Piece[]): Piece {
    const start = this.at;
    const { steps, prefix } = this.key();
    this.take(/=[ \t]*/y);
    return this.value({ path: [...table, ...steps], start, prefix, siblings });
  }

  private value(place: Omit<Piece, 'valueStart' | 'end'>): Piece {
    const piece: Piece = { ...place, valueStart: this.at, end: this.at };
    this.pieces.push(piece);
    const opening = this.text[this.at];
    if (opening === '[' || opening === '{') {
      const siblings: Piece[] = (piece.children = []);
      for (this.at++; !/[\]}]/.test(this.skip() ?? ']');) {
        const path = [...piece.path, String(siblings.length)];
        if (this.text[this.at] === ',') this.at++;
        else if (opening === '{') siblings.push(this.member(piece.path, siblings));
        else siblings.push(this.value({ path, start: this.at, prefix: '', siblings }));
      }
      this.at++;
    } else this.take(SCALAR);
    piece.end = this.at;
    return piece;
  }
}

export const TOML_SYNTAX: Syntax = {
  outline: (text, under) => new Scanner(text).pieces.filter(({ path }) => isUnder(path, under)),
  member: (key, value) => `${key} = ${value}`,
};
