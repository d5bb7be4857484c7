/** Finds the frames in a line of the protocol channel, even those glued to stray text. */
import type { Side } from '../capture/record.ts';
import { JsonSpan } from '../json/span.ts';
import { type Frame, parseFrame } from './message.ts';

/** Text with no `frame` is noise. The pieces of a line join up to the line. */
export interface LinePiece {
  text: string;
  frame?: Frame;
  /** How its bytes break the transport's rules, though they could be read. */
  quirks?: ('bom' | 'crlf' | 'encoding')[];
}

/** Each false start may cost a scan of the line, so their number is bounded. */
const MAX_FALSE_STARTS = 32;

const CLIENT_METHOD =
  /^(?:initialize$|notifications\/initialized$|(?:server|tools|resources|prompts|completion|logging|subscriptions)\/)/;

/** A server's debug print such as `got: {…}` quotes the client's request, and answering that would feed a loop. */
function isOwn(frame: Frame, from: Side): boolean {
  return frame.messages.every(
    ({ type, method = '' }) => type !== 'invalid' && (from === 'client' || !CLIENT_METHOD.test(method)),
  );
}

export function splitLine(line: string, from: Side = 'server'): LinePiece[] {
  const whole = parseFrame(line);
  if (whole || !line.includes('"jsonrpc"')) return [{ text: line, frame: whole }];

  const pieces: LinePiece[] = [];
  const opening = /\{\s*"/g;
  let taken = 0;
  let falseStarts = 0;
  for (let match = opening.exec(line); match && falseStarts < MAX_FALSE_STARTS; match = opening.exec(line)) {
    const { raw, start, end } = JsonSpan.of(line, match.index);
    const frame = parseFrame(raw);
    if (frame) opening.lastIndex = end;
    else falseStarts++;
    if (!frame || !raw.includes('"jsonrpc"') || !isOwn(frame, from)) continue;
    if (start > taken) pieces.push({ text: line.slice(taken, start) });
    pieces.push({ text: raw, frame });
    taken = end;
  }
  if (taken < line.length) pieces.push({ text: line.slice(taken) });
  return pieces;
}
