type Cells = Uint8Array | Uint16Array | Int32Array | Float64Array;

const PAGE_BITS = 12;
const PAGE_CELLS = 1 << PAGE_BITS;

/** A growing list of numbers. A million rows as objects would cost ten times the memory. It is in pages, so growing copies nothing, and zeros take no room. */
export class Column {
  private readonly pages: (Cells | undefined)[] = [];

  constructor(private readonly Kind: new (length: number) => Cells) {}

  /** A cell never set holds zero. */
  get(index: number): number {
    const page = index >>> PAGE_BITS;
    return (page < this.pages.length ? this.pages[page]?.[index & (PAGE_CELLS - 1)] : undefined) ?? 0;
  }

  set(index: number, value: number): void {
    const page = index >>> PAGE_BITS;
    while (page >= this.pages.length) this.pages.push(undefined);
    const cells = this.pages[page] ?? (value === 0 ? undefined : (this.pages[page] = new this.Kind(PAGE_CELLS)));
    if (cells) cells[index & (PAGE_CELLS - 1)] = value;
  }

  /** Inserts into a list of `length` cells. */
  insert(index: number, value: number, length: number): void {
    for (let at = length; at > index; at--) this.set(at, this.get(at - 1));
    this.set(index, value);
  }
}

/** Gives each distinct name a small number. Zero stands for no name. */
export class Names {
  readonly all: string[] = [''];
  private readonly numbers = new Map<string, number>();

  numberOf(name: string = ''): number {
    if (name === '') return 0;
    let number = this.numbers.get(name);
    if (number === undefined) this.numbers.set(name, (number = this.all.push(name) - 1));
    return number;
  }
}
