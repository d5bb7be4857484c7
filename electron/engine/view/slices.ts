/** Pieces of a payload, so that the window never holds more of it than it shows. */
import type { TextSlice } from '../../../shared/capture/view.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { tryParse } from '../../../shared/json/value.ts';

const endsInsidePair = (text: string): boolean => /[\ud800-\udbff]$/.test(text.slice(-1));

export function sliceText(text: string, from: number, length: number): TextSlice {
  let end = Math.min(text.length, from + length);
  if (end < text.length && endsInsidePair(text.slice(from, end))) end++;
  return { text: text.slice(from, end), next: end < text.length ? end : undefined };
}

/** Decodes part of a JSON string. `from` counts characters as written, so nothing before it is read. */
export function sliceString(string: JsonSpan, from: number, length: number): TextSlice {
  const body = string.raw.slice(1, -1);
  // The cut moves on until it is inside no escape and no pair. An escaped pair is twelve characters.
  for (let end = from + length; end <= from + length + 12; end++) {
    const text = tryParse(`"${body.slice(from, end)}"`);
    if (typeof text === 'string' && (end >= body.length || !endsInsidePair(text)))
      return { text, next: end < body.length ? end : undefined };
  }
  return sliceText(body, from, length);
}

export function sliceHex(bytes: Buffer, from: number, length: number): TextSlice {
  const end = Math.min(bytes.length, from + length);
  const lines: string[] = [];
  for (let at = from; at < end; at += 8) {
    const row = bytes.subarray(at, Math.min(end, at + 8));
    const hex = row.toString('hex').toUpperCase().replace(/../g, '$& ');
    lines.push(`${String(at).padStart(6)}  ${hex.padEnd(24)} ${row.toString('latin1').replace(/[^ -~]/g, '·')}`);
  }
  return { text: lines.join('\n'), next: end < bytes.length ? end : undefined };
}
