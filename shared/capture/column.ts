type Cells = Uint8Array | Uint16Array | Int32Array | Float64Array;

/** A growing list of numbers. A million rows as objects would cost ten times the memory. */
export class Column {
  private cells: Cells;

  constructor(private readonly Kind: new (length: number) => Cells) {
    this.cells = new Kind(256);
  }

  /** A cell never set holds zero. */
  get(index: number): number {
    return this.cells[index] ?? 0;
  }

  set(index: number, value: number): void {
    if (index >= this.cells.length) {
      const grown = new this.Kind(Math.ceil(index * 1.5));
      grown.set(this.cells);
      this.cells = grown;
    }
    this.cells[index] = value;
  }

  /** Inserts into a list of `length` cells. */
  insert(index: number, value: number, length: number): void {
    this.set(length, value);
    if (index === length) return;
    this.cells.copyWithin(index + 1, index, length);
    this.cells[index] = value;
  }
}

/** Gives each distinct name a small number. Zero stands for no name. */
export class Names {
  readonly all: string[] = [''];
  private readonly numbers = new Map<string, number>([['', 0]]);

  numberOf(name: string = ''): number {
    let number = this.numbers.get(name);
    if (number === undefined) this.numbers.set(name, (number = this.all.push(name) - 1));
    return number;
  }
}
