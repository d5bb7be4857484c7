/** Edits one entry within a config's text. Removing what was added gives back the same bytes. */
import { type Piece, skipTrivia, type Syntax } from './outline.ts';

export class EntryText {
  private outline: Piece[] | undefined;

  constructor(
    public text: string,
    readonly syntax: Syntax,
    private readonly at: string[],
  ) {}

  /** By its path from the entry. */
  find(...steps: string[]): Piece | undefined {
    return this.under(steps).findLast(({ path }) => path.length === this.at.length + steps.length);
  }

  membersOf(key: string): Piece[] {
    return this.under([key]).filter(({ path }) => path.length === this.at.length + 2);
  }

  valueOf({ valueStart, end }: Piece): string {
    return this.text.slice(valueStart, end);
  }

  /** The blank before a piece: a line end with its indent, or what there is of it. */
  leadOf({ start }: Pick<Piece, 'start'>): string {
    return /(?:\r?\n)?[ \t]*$/.exec(this.text.slice(Math.max(0, start - 200), start))![0];
  }

  replace({ valueStart, end }: Piece, value: string): void {
    this.splice(valueStart, end, value);
  }

  /** As the first things between its brackets, laid out as those that are there. */
  prepend({ valueStart, children }: Piece, texts: string[]): void {
    const [first] = children!;
    const lead = first && this.leadOf(first);
    const added = first ? texts.map((text) => (lead ? `${lead}${text},` : `${text}, `)).join('') : texts.join(', ');
    this.splice(valueStart + 1, valueStart + 1, added);
  }

  insertAfter(piece: Piece, members: string[]): void {
    const lead = this.leadOf(piece);
    const lineEnd = /\r?\n/.exec(this.text)?.[0] ?? '\n';
    const joint = piece.siblings ? `,${lead || ' '}` : lineEnd + lead.replace(/\r?\n/, '');
    const at = piece.end + (piece.siblings ? 0 : this.text.slice(piece.end).search(/\r?\n|$/));
    this.splice(at, at, members.map((member) => joint + piece.prefix + member).join(''));
  }

  /** From `first` to `last`, with the comma that parts them from the rest. */
  remove(first: Piece, last: Piece = first): void {
    const { text } = this;
    const lead = this.leadOf(first);
    const from = first.start - lead.length;
    if (!first.siblings) return this.splice(from, last.end, '');
    const previous = first.siblings[first.siblings.indexOf(first) - 1];
    const before = previous && skipTrivia(text, previous.end);
    const after = skipTrivia(text, last.end);
    if (before !== from - 1 && text[after] === ',')
      return this.splice(from, after + (!lead && text[after + 1] === ' ' ? 2 : 1), text.slice(last.end, after));
    // A comment to the end of the line needs its line end.
    const between = before === undefined ? '' : text.slice(before + 1, from);
    this.splice(before ?? from, last.end, between.trim() && between + lead);
  }

  private under(steps: string[]): Piece[] {
    this.outline ??= this.syntax.outline(this.text, this.at);
    return this.outline.filter(({ path }) => steps.every((step, index) => path[this.at.length + index] === step));
  }

  private splice(from: number, to: number, added: string): void {
    this.text = this.text.slice(0, from) + added + this.text.slice(to);
    this.outline = undefined;
  }
}
