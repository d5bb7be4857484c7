export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export const milliseconds = (value: number): string =>
  `${value < 9.95 ? value.toFixed(1) : Math.round(value).toLocaleString('en')} ms`;
export const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6).toLocaleString('en')} MB`;
export const ratio = (larger: number, smaller: number): string => `${(larger / smaller).toFixed(1)}x`;

/** `ONLY=pattern` picks the work by its name, and `RUNS=n` sets how often each is timed. */
export const isWanted = (name: string): boolean => new RegExp(process.env.ONLY ?? '', 'i').test(name);

/** Runs each way once, and then each again, so that a slow minute of the machine falls on all alike. */
export async function inTurns<T>(runs: number, ways: (() => T | Promise<T>)[]): Promise<T[][]> {
  const samples = ways.map((): T[] => []);
  for (let run = 0; run < Number(process.env.RUNS ?? runs); run++)
    for (const [index, way] of ways.entries()) samples[index]!.push(await way());
  return samples;
}

export function printTable(headings: string[], rows: string[][]): void {
  if (rows.length === 0) return;
  const widths = headings.map((heading, column) =>
    Math.max(heading.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const lines = [headings, widths.map((width) => '-'.repeat(width)), ...rows];
  console.log(
    `\n${lines.map((cells) => `| ${widths.map((width, column) => (cells[column] ?? '').padEnd(width)).join(' | ')} |`).join('\n')}`,
  );
}
