/** Appends what the user says about a capture to its file, beside any recorder that is still writing. */
import fs from 'node:fs';
import { isDamaged } from '../../../shared/capture/problems.ts';
import { CUT_MARK, eventLine, isFiller, parseRecord } from '../../../shared/capture/record.ts';
import { type OpenCapture, withCapture } from '../capture/header.ts';
import { reasonOf } from '../failure.ts';
import type { OpenViews } from '../view/open-views.ts';

/** What must come first for a new line to stand alone. After a write that was only under way, it reads as filler. */
function endOfLastLine({ file, offset: firstRecord }: OpenCapture): string {
  const { size } = file.stat();
  const offset = file.lastLineStart();
  if (offset >= size) return '';
  const line = file.read({ offset, length: size - offset }).toString();
  return offset < firstRecord || isFiller(line) || parseRecord(line) ? '\n' : ` ${CUT_MARK}\n`;
}

function append(path: string, lines: string): void {
  // The system lets an administrator write to it all the same.
  if ((fs.statSync(path).mode & 0o222) === 0) throw new Error('it is read-only');
  const text = withCapture(path, endOfLastLine) + lines;
  const descriptor = fs.openSync(path, fs.constants.O_WRONLY | fs.constants.O_APPEND);
  try {
    // One appending write, which the system keeps apart from a recorder's.
    fs.writeFileSync(descriptor, text);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function appendNote(views: OpenViews, path: string, row: number, text: string): void {
  const view = views.get(path);
  const { rows, notes } = view.reader.timeline;
  views.refresh(path);
  if (views.get(path) !== view) throw new Error('The file was replaced meanwhile. Choose the row again.');
  if (row >= rows.count) throw new Error('The capture has no such row.');
  if (isDamaged(rows, row)) throw new Error('A damaged line cannot take a note. Put it on a row nearby.');
  try {
    append(path, notes.linesFor(new Map([[row, text]])));
  } catch (error) {
    throw new Error(`Could not write to ${path}: ${reasonOf(error)}. Trim makes a copy that takes notes.`, {
      cause: error,
    });
  }
  views.refresh(path);
}

export const renameLine = (name: string): string => eventLine(0, 'rename', name);

export function appendName(path: string, name: string): void {
  try {
    append(path, renameLine(name));
  } catch {
    // The data folder has the name, so it only fails to travel with the file.
  }
}
