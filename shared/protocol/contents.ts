import type { JsonSpan } from '../json/span.ts';

/** What a read gave, as lines that can be compared. Binary contents stand as their base64. */
export function comparableContents(result: JsonSpan | undefined): string {
  const linesOf = (content: JsonSpan): string =>
    content.get('text')?.string ?? content.get('blob')?.string?.replace(/.{76}/g, '$&\n') ?? content.raw;
  return (result?.get('contents')?.items ?? []).map(linesOf).join('\n');
}
