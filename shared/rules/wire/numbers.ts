/** Finds integers that JSON.parse changes. It reads the text, as the parsed message has already lost them. */
import { clip } from '../../format.ts';
import { childPointer } from '../../json/pointer.ts';
import { endOfString } from '../../json/span.ts';
import { asString, tryParse } from '../../json/value.ts';
import { isRounded } from '../../schema/problems.ts';
import type { Observer } from '../rule.ts';
import { WIRE } from './rules.ts';

/** The limits of a 64-bit type are common in schemas, and rounding them does no harm. */
const SCHEMA_BOUND = /^"(?:minimum|maximum|exclusiveMinimum|exclusiveMaximum)"$/;

const pointerOf = (path: (string | number)[]): string =>
  path.map((step) => childPointer('', typeof step === 'number' ? step : (asString(tryParse(step)) ?? ''))).join('');

function firstRounded(text: string, isToolList: boolean): { literal: string; pointer: string } | undefined {
  const token = /["[\]{},]|[-\d][-+.\deE]*/g;
  /** An index, or a key as it is written; empty while an object's next key is awaited. */
  const path: (string | number)[] = [];
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [literal] = match;
    const last = path.length - 1;
    const step = path[last];
    if (literal === '"') {
      token.lastIndex = endOfString(text, match.index);
      if (step === '') path[last] = text.slice(match.index, token.lastIndex);
    } else if (literal === '{' || literal === '[') path.push(literal === '[' ? 0 : '');
    else if (literal === '}' || literal === ']') path.pop();
    else if (literal === ',') path[last] = typeof step === 'number' ? step + 1 : '';
    else if (isRounded(literal) && String(Number(literal)) !== literal) {
      const isEchoedId = last === 0 && step === '"id"';
      if (!isEchoedId && !(isToolList && SCHEMA_BOUND.test(String(step)))) return { literal, pointer: pointerOf(path) };
    }
  }
  return undefined;
}

export const watchNumbers: Observer =
  ({ report }) =>
  ({ record, text, message, request, tool }) => {
    if (record.from !== 'server' || !message || !/\d{16}/.test(text)) return;
    const found = firstRounded(text, request?.method === 'tools/list');
    if (found)
      report(WIRE['rounded-integer'], {
        message: `The server sent ${clip(found.literal, 40)}, which JavaScript reads as ${Number(found.literal)}.`,
        pointer: found.pointer,
        tool,
      });
  };
