/** Every result is a few lines of heading, a blank line, and one page of a body. A host may print it, so control characters are escaped. */
import { escapeControls, formatCount } from '../../../shared/format.ts';
import { UsageError } from '../failure.ts';

/** In UTF-8, which follows tokens more closely than characters do. */
export const MAX_RESULT_BYTES = 8000;
const MAX_HEADING_BYTES = 3000;
const MAX_ITEM_BYTES = 2000;
/** For the line that says where the page stands. */
const POSITION_BYTES = 500;

/** The longest start of the text that fits, with no character cut in two. */
function fitting(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text.slice(0, bytes + 1), new Uint8Array(bytes)).read);
}

export function clipBytes(text: string, bytes: number): string {
  return fitting(text, bytes).length === text.length ? text : `${fitting(text, bytes - Buffer.byteLength('…'))}…`;
}

/** A blank line would read as the start of the body. */
export const headingOf = (lines: string[]): string =>
  clipBytes(
    lines
      .filter(Boolean)
      .map(escapeControls)
      .join('\n')
      .replace(/\n{2,}/g, '\n'),
    MAX_HEADING_BYTES,
  );

const roomUnder = (heading: string): number => MAX_RESULT_BYTES - POSITION_BYTES - Buffer.byteLength(heading);

function checkCursor(cursor: number, total: number): void {
  if (cursor > 0 && cursor >= total)
    throw new UsageError(`The cursor ${cursor} is past the end, as the total is ${total}. Leave it out to start over.`);
}

function positionOf(nouns: string, from: number, to: number, total: number, how: string): string {
  if (total === 0) return `${nouns}: none.`;
  const range = `${nouns} ${formatCount(from + 1)} to ${formatCount(to)} of ${formatCount(total)}.`;
  return to < total ? `${range} For more, ${clipBytes(how, POSITION_BYTES - 100)} cursor ${to}.` : range;
}

const AGAIN = 'call again with';

export interface Items {
  /** Such as "Rows". */
  nouns: string;
  total: number;
  /** Asked only for those near the page. */
  at(index: number): string;
}

export const itemsOf = (nouns: string, all: string[]): Items => ({ nouns, total: all.length, at: (n) => all[n]! });

export function pageOfItems(lines: string[], { nouns, total, at }: Items, cursor: number = 0): string {
  checkCursor(cursor, total);
  const heading = headingOf(lines);
  const shown: string[] = [];
  for (let room = roomUnder(heading); cursor + shown.length < total;) {
    const item = clipBytes(escapeControls(at(cursor + shown.length)), MAX_ITEM_BYTES);
    if ((room -= Buffer.byteLength(item) + 1) < 0) break;
    shown.push(item);
  }
  const position = positionOf(nouns, cursor, cursor + shown.length, total, AGAIN);
  return `${heading}\n${position}\n\n${shown.join('\n')}`.trim();
}

export const fitsOnPage = (lines: string[], text: string): boolean =>
  Buffer.byteLength(escapeControls(text.slice(0, MAX_RESULT_BYTES))) <= roomUnder(headingOf(lines));

/** The bodies of the pages join to give the whole text. `how` says how to get the next, up to its cursor. */
export function pageOfText(lines: string[], raw: string, cursor: number = 0, how: string = AGAIN): string {
  const text = escapeControls(raw);
  checkCursor(cursor, text.length);
  const heading = headingOf(lines);
  const body = fitting(text.slice(cursor), roomUnder(heading));
  if (body.length === text.length) return `${heading}\n\n${body}`;
  return `${heading}\n${positionOf('Characters', cursor, cursor + body.length, text.length, how)}\n\n${body}`;
}
