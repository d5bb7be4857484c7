export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export const milliseconds = (value: number): string => `${Math.round(value).toLocaleString('en')} ms`;

export function printTable(headings: string[], rows: string[][]): void {
  const widths = headings.map((heading, column) => Math.max(heading.length, ...rows.map((row) => row[column]!.length)));
  const lines = [headings, widths.map((width) => '-'.repeat(width)), ...rows];
  console.log(
    `\n${lines.map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`).join('\n')}`,
  );
}
